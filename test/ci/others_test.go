package ci

import (
	"strings"
	"testing"
)

func TestGitLabReviewFlow(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	jobs := readYAML[map[string]struct {
		Script      []string
		AfterScript []string `yaml:"after_script"`
		Cluster     string   `yaml:"TFGUARD_CLUSTER"`
	}](t, "examples/gitlab-ci/.gitlab-ci.yml")
	c.env = append(c.env, "TFGUARD_CLUSTER="+jobs["variables"].Cluster)
	script := func(lines []string) string { return "set -e\n" + strings.Join(lines, "\n") }

	c.shell(0, script(jobs["apply"].Script))
	c.setNodes("2")
	fingerprint := c.fingerprintIn(c.shell(3, script(jobs["plan"].Script)))
	c.shell(0, script(jobs["plan"].AfterScript))
	wantText(t, read(t, c.dir, "tfguard.xml"), `failures="1"`, `file="infra/main.tf" line="2"`, fingerprint)

	c.shell(3, script(jobs["apply"].Script))
	wantText(t, c.shell(0, "! ("+script(jobs["allow-destroy"].Script)+")"), "set it to the fingerprint")
	c.wantNodes(3)
	c.shell(0, script(jobs["allow-destroy"].Script), "FINGERPRINT="+fingerprint)
	c.wantNodes(2)
}

func TestAtlantisReviewFlow(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	stages := readYAML[struct {
		Workflows map[string]map[string]struct{ Steps []step }
	}](t, "examples/atlantis/repos.yaml").Workflows["tfguard"]
	comment := func(wantCode int, stage string, args ...string) string {
		t.Helper()
		for i, arg := range args {
			args[i] = `\` + strings.Join(strings.Split(arg, ""), `\`)
		}
		return c.shell(wantCode, "cd infra\n"+stages[stage].Steps[0].Run,
			"WORKSPACE=prod", "PLANFILE="+c.dir+"/infra/prod.tfplan", "COMMENT_ARGS="+strings.Join(args, ","))
	}

	comment(0, "plan")
	comment(0, "apply")
	c.setNodes("2")
	comment(1, "plan", "-destroy")
	fingerprint := c.fingerprintIn(comment(0, "plan"))
	comment(3, "apply")
	comment(1, "apply", "-lock=false")
	c.wantNodes(3)
	comment(0, "apply", "--allow-destroy", fingerprint)
	c.wantNodes(2)

	c.setNodes("oops")
	comment(1, "plan")
}
