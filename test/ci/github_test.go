package ci

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
)

type step struct {
	ID, Uses, Run string
	With, Env     map[string]string
}

type action struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

type workflow struct {
	Jobs map[string]struct{ Steps []step }
}

// expressions holds the values of the ${{ }} names in a job.
type expressions map[string]string

// expand knows names and ||, which is all that the steps use.
func (e expressions) expand(text string) string {
	return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(expression string) string {
		for name := range strings.SplitSeq(strings.Trim(expression, "${}"), "||") {
			if value := e[strings.TrimSpace(name)]; value != "" {
				return value
			}
		}
		return ""
	})
}

// runStep runs a shell step, adds its outputs to e, and returns its log and its summary.
func (c checkout) runStep(wantCode int, s step, e expressions, env ...string) string {
	c.Helper()
	temp := c.TempDir()
	testenv.WriteFile(c, filepath.Join(temp, "output"), "")
	testenv.WriteFile(c, filepath.Join(temp, "summary"), "")
	env = append(env, "GITHUB_ACTIONS=true", "GITHUB_WORKSPACE="+c.dir, "GITHUB_ACTION_PATH="+testenv.Root(), "RUNNER_TEMP="+temp,
		"GITHUB_OUTPUT="+filepath.Join(temp, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"))
	for name, value := range s.Env {
		env = append(env, name+"="+e.expand(value))
	}
	log := c.run(wantCode, exec.CommandContext(c.Context(), testenv.Tool(c, "bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", e.expand(s.Run)), env)
	for line := range strings.Lines(read(c, temp, "output")) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		e["steps."+s.ID+".outputs."+name] = value
	}
	return log + read(c, temp, "summary")
}

// runAction runs a step that uses the action, with the tests' binary.
func (c checkout) runAction(wantCode int, s step, e expressions) string {
	c.Helper()
	a := readYAML[action](c, "action.yml")
	inner := expressions{"inputs.binary": testenv.Binary(c)}
	for name, input := range a.Inputs {
		if input.Default != "" {
			inner["inputs."+name] = input.Default
		}
	}
	for name, value := range s.With {
		inner["inputs."+name] = e.expand(value)
	}
	log := c.runStep(wantCode, a.Runs.Steps[len(a.Runs.Steps)-1], inner)
	for name, output := range a.Outputs {
		e["steps."+s.ID+".outputs."+name] = inner.expand(output.Value)
	}
	return log
}

func TestGitHubReviewFlow(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	plan := readYAML[workflow](t, "examples/github-actions/plan.yml").Jobs["plan"].Steps
	apply := readYAML[workflow](t, "examples/github-actions/apply.yml").Jobs["apply"].Steps[1]
	wantText(t, c.runAction(0, apply, expressions{}), "## ✅ Applied")

	c.setNodes("2")
	e := expressions{"github.event.pull_request.html_url": "7"}
	wantText(t, c.runAction(3, plan[1], e), "\n::error file=infra/main.tf,line=2,title=", "## ⛔ Refused")
	c.write("bin/gh", "#!/bin/sh\necho \"$1 $2 $3\"; cat \"$5\"\n")
	c.shell(0, "chmod +x bin/gh")
	comment := c.runStep(0, plan[2], e)
	wantText(t, comment, "pr comment 7\n## ⛔ Refused", "`terraform_data.node[2]`")
	fingerprint := c.fingerprintIn(comment)
	if e["steps.tfguard.outputs.verdict"] != "refused" || e["steps.tfguard.outputs.fingerprint"] != fingerprint || strings.Contains(comment, "::error") {
		t.Errorf("outputs %v, comment:\n%s", e, comment)
	}

	c.runAction(3, apply, expressions{})
	c.wantNodes(3)
	c.runAction(0, apply, expressions{"inputs.fingerprint": fingerprint})
	c.wantNodes(2)

	destroy := step{With: map[string]string{"command": "destroy", "working-directory": "infra", "cluster": "prod"}}
	c.runAction(1, destroy, expressions{})
	destroy.With["confirm"] = "prod"
	c.runAction(0, destroy, expressions{})
	c.wantNodes(0)
}

func TestActionInputsStayText(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	const text = `a "b" $(echo c) * \d`
	c.write("main.tf", "variable \"v\" {}\noutput \"v\" { value = var.v }\n")
	c.runAction(0, step{With: map[string]string{"command": "apply", "args": "-refresh=false\n\n-var=v=" + text + "\n"}}, expressions{})
	if got := c.shell(0, "tfguard output -raw v"); got != text {
		t.Errorf("the variable is %q", got)
	}
	wantText(t, c.runAction(1, step{With: map[string]string{"command": "taint"}}, expressions{}), "must be plan")
}

func TestActionBuildsItsCheckout(t *testing.T) {
	t.Parallel()
	c, e := newCheckout(t), expressions{}
	c.env = os.Environ() // Go's caches
	build := readYAML[action](t, "action.yml").Runs.Steps[1]
	c.runStep(0, build, e)
	wantText(t, c.shell(0, `"$BINARY" help`, "BINARY="+e["steps.build.outputs.binary"]), "Guarded commands")
}

// With the action in place, actionlint also checks the inputs and outputs that the workflows use.
func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	files := map[string]string{"action.yml": ".github/actions/tfguard/action.yml"}
	for _, name := range []string{"plan.yml", "apply.yml"} {
		files["examples/github-actions/"+name] = ".github/workflows/" + name
	}
	for from, to := range files {
		c.write(to, read(t, testenv.Root(), from))
	}
	c.run(0, exec.CommandContext(t.Context(), testenv.Tool(t, "actionlint")), nil)
}
