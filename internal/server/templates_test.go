package server_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server"
	st "github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/testenv"
)

func nodesWith(name, content string) st.Files {
	files := st.Nodes()
	files[name] = content
	return files
}

func TestPublishingChecksTheTemplate(t *testing.T) {
	t.Parallel()
	admin := st.Start(t, "", noWorkers)
	for cause, files := range map[string]st.Files{
		"no .tf file at the top":              {"dir/main.tf": ""},
		"on main.tf line 1":                   {"main.tf": `resource "a" {`},
		"more.tf line 1: Reference to undecl": nodesWith("more.tf", `output "x" { value = var.none }`),
		"hashicorp/none":                      nodesWith("more.tf", `resource "none_thing" "x" {}`),
		"on tfguard.hcl line 1":               nodesWith("tfguard.hcl", `hok "x" {}`),
		"reason":                              nodesWith("tfguard.hcl", `allow "x" { types = ["a"] }`),
		"Missing values file":                 nodesWith("tfguard.hcl", `values = ["none.yaml"]`),
		"the server holds the state":          nodesWith("zzzzz_override.tf", "terraform {\n backend \"local\" {}\n}"),
		"sets a backend":                      nodesWith("zzzzz_override.tf", "terraform {\n backend \"http\" { retry_max = 1 }\n}"),
	} {
		got := admin.Do(http.MethodPut, "/v1/templates/bad", files.Pack(t)).Want(http.StatusUnprocessableEntity, cause)
		if strings.Contains(got.Body, admin.Config.DataDir) {
			t.Errorf("the answer names a path of the server: %s", got.Body)
		}
	}
	admin.Get("/v1/templates").Want(http.StatusOK, `"items":[]`)
	if left, _ := filepath.Glob(filepath.Join(admin.Config.DataDir, "cache", "*", "*")); len(left) > 0 {
		t.Errorf("bad templates left %v behind", left)
	}
	admin.Publish("odd", nodesWith("zzzz_tfguard_override.tf/notes", "a directory where the server puts a file"))
}

func TestATemplateCannotEncryptWhatTheServerMustRead(t *testing.T) {
	t.Parallel()
	admin := st.Start(t, "", noWorkers, func(c *server.Config) { c.Engine.Name = testenv.Tool(t, "tofu") })
	encrypting := func(target string) st.Files {
		return nodesWith("encryption.tofu", `terraform {
		  encryption {
		    key_provider "pbkdf2" "k" { passphrase = "sixteen characters or more" }
		    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
		    `+target+`
		  }
		}`)
	}
	for _, target := range []string{"state", "plan"} {
		admin.Do(http.MethodPut, "/v1/templates/bad", encrypting(target+" { method = method.aes_gcm.m }").Pack(t)).
			Want(http.StatusUnprocessableEntity, "encryption.tofu line 5", "remove this "+target+" block")
	}
	admin.Publish("reader", encrypting("remote_state_data_sources {\n default { method = method.aes_gcm.m }\n}"))
}

func TestTheServerHoldsTheStateWhateverTheTemplateSays(t *testing.T) {
	t.Parallel()
	admin := st.Start(t, "")
	for name, block := range map[string]string{"local": `backend "local" { path = "x.tfstate" }`, "cloud": `cloud { hostname = "localhost" }`} {
		admin.Publish(name, nodesWith("backend.tf", "terraform {\n"+block+"\n}"))
		admin.CreateCluster(name, name, "")
		admin.Run(name, report.Apply, nil, api.Succeeded)
		equal(t, "objects", admin.Cluster(name).Objects, 2)
	}
}

func TestAHookAndLayeredValuesComeFromTheTemplate(t *testing.T) {
	t.Parallel()
	testenv.EachDatabase(t, func(t *testing.T, database string) {
		marks := t.TempDir()
		admin := st.Start(t, database)
		admin.Publish("web", st.Files{
			"main.tf":          `variable "node" { type = map(string) }` + "\n" + `module "m" { source = "./m" }` + "\n" + `output "node" { value = var.node }`,
			"m/main.tf":        `resource "terraform_data" "here" { triggers_replace = abspath(path.module) }`,
			"values/base.yaml": "node: {disk: small, image: stable, zone: a}",
			"values/prod.yaml": "node: {disk: large}",
			"sync.sh":          fmt.Sprintf("cd %q; test -e works && echo $TFGUARD_CLUSTER $TFGUARD_STATUS >> synced", marks),
			"tfguard.hcl": `values = ["values/base.yaml", "values/${cluster}.yaml"]
				hook "sync" {
				  after   = ["apply"]
				  command = ["sh", "sync.sh"]
				}`,
		})
		admin.CreateCluster("prod", "web", `{"node": {"zone": "b"}}`)
		failed := admin.Run("prod", report.Apply, nil, api.Failed)
		if !failed.Report.Applied || !strings.Contains(failed.Error, "still owed") {
			t.Errorf("a failed hook ends the run as %+v", failed)
		}
		equal(t, "the layered value", st.Decode[map[string]map[string]string](admin.Get("/v1/clusters/prod/outputs"), http.StatusOK)["node"],
			map[string]string{"disk": "large", "image": "stable", "zone": "b"})

		testenv.WriteFile(t, filepath.Join(marks, "works"), "")
		for range 2 { // the first pays the debt
			equal(t, "changes", admin.Run("prod", report.Apply, nil, api.Succeeded).Report.Changes, false)
		}
		equal(t, "runs of the hook", readFile(t, marks, "synced"), "prod succeeded\n")
	})
}

const protectNodes = `protect "nodes" {
  types  = ["terraform_data"]
  reason = "They hold data."
}`

func TestANewVersionCannotDropProtectionAndWhatItProtects(t *testing.T) {
	t.Parallel()
	admin := st.Start(t, "")
	owner := admin.As("owner", api.Destroyer)
	admin.Publish("nodes", nodesWith("tfguard.hcl", protectNodes))
	owner.CreateCluster("prod", "nodes", `{"size": 2}`)
	owner.Run("prod", report.Apply, nil, api.Succeeded)
	owner.Run("prod", report.Destroy, `{"confirm": "prod"}`, api.Refused)

	admin.Publish("nodes", nodesWith("tfguard.hcl", `allow "all" {
	  types  = ["terraform_data"]
	  reason = "They are cattle now."
	}`))
	refused := owner.Run("prod", report.Apply, `{"template_version": 2, "variables": {"size": 1}}`, api.Refused)
	if !strings.Contains(fmt.Sprint(refused.Report.Findings), "protect.nodes") {
		t.Errorf("the findings are %+v", refused.Report.Findings)
	}
	equal(t, "the version after a refusal", owner.Cluster("prod").TemplateVersion, 1)

	// The second is fine when it is asked for, and a step back when its turn comes.
	up, back := owner.Submit("prod", report.Apply, `{"template_version": 2}`), owner.Post("/v1/clusters/prod/apply", `{"template_version": 1}`)
	owner.Await(up.ID, api.Succeeded)
	if back.Status != http.StatusForbidden {
		owner.Await(st.Decode[api.Run](back, http.StatusAccepted).ID, api.Failed)
	}
	owner.Run("prod", report.Apply, `{"variables": {"size": 1}}`, api.Succeeded)
	owner.Post("/v1/clusters/prod/plan", `{"template_version": 1}`).Want(http.StatusForbidden)
	owner.Post("/v1/clusters", `{"name": "old", "template": "nodes", "template_version": 1}`).Want(http.StatusForbidden)
	admin.Run("prod", report.Apply, `{"template_version": 1}`, api.Succeeded)
}

func TestAnApprovedPlanIsJudgedUnderTodaysPolicy(t *testing.T) {
	t.Parallel()
	policies := t.TempDir()
	testenv.WriteFile(t, filepath.Join(policies, "server.hcl"), "packs {}")
	admin := st.Start(t, "", func(c *server.Config) { c.PolicyPaths = []string{policies} })
	admin.Publish("nodes", st.Nodes())
	admin.Post("/v1/clusters", `{"name": "prod", "template": "nodes", "require_approval": true}`).Want(http.StatusCreated)
	admin.Run("prod", report.Apply, nil, api.Succeeded)
	waiting := admin.Run("prod", report.Destroy, `{"confirm": "prod"}`, api.AwaitingApproval)
	testenv.WriteFile(t, filepath.Join(policies, "server.hcl"), protectNodes)
	admin.As("reviewer", api.Destroyer).Post("/v1/runs/"+waiting.ID+"/approve", api.Approval{Fingerprint: waiting.Report.Fingerprint}).Want(http.StatusOK)
	admin.Await(waiting.ID, api.Refused)
	equal(t, "objects", admin.Cluster("prod").Objects, 2)
}

func TestTemplatesShareOneProviderAndRunsNeedNoInit(t *testing.T) {
	t.Parallel()
	gate := st.NewGate(t)
	gate.Open()
	admin := st.Start(t, "", func(c *server.Config) {
		c.Engine.Name = gate.Engine()
		// From a packed mirror the engine unpacks a copy, as it does from a registry.
		settings := filepath.Join(t.TempDir(), "terraformrc")
		testenv.WriteFile(t, settings, fmt.Sprintf("provider_installation {\n filesystem_mirror { path = %q }\n}", packedMirror(t)))
		c.Environ = append(c.Environ, "TF_CLI_CONFIG_FILE="+settings)
	})
	for _, name := range []string{"one", "two"} {
		admin.Publish(name, st.Files{"note.txt": "from the template", "main.tf": `
			resource "local_file" "` + name + `" {
			  filename = "note.txt"
			  content  = "from the run"
			}`})
	}
	admin.CreateCluster("prod", "two", "")
	before := len(gate.Calls())
	admin.Run("prod", report.Apply, nil, api.Succeeded)
	equal(t, "the engine's calls in a run", gate.Calls()[before:], []string{"plan", "show", "apply"})

	var providers int
	walkFiles(t, admin.Config.DataDir, func(path string) {
		if strings.HasPrefix(filepath.Base(path), "terraform-provider-local") {
			providers++
		}
		if filepath.Base(path) == "note.txt" {
			equal(t, path, readFile(t, path), "from the template")
		}
	})
	equal(t, "copies of the provider", providers, 1)

	if err := os.RemoveAll(filepath.Join(admin.Config.DataDir, "cache", "providers")); err != nil {
		t.Fatal(err)
	}
	admin.Run("prod", report.Plan, nil, api.Succeeded) // it was only a cache
}

func walkFiles(t *testing.T, dir string, visit func(path string)) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			visit(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// packedMirror returns a mirror with the local provider as a zip.
func packedMirror(t *testing.T) string {
	t.Helper()
	const source = "registry.terraform.io/hashicorp/local"
	packages, _ := filepath.Glob(filepath.Join(testenv.Plugins(t), source, "*", "*", "terraform-provider-local*"))
	if len(packages) == 0 {
		testenv.Missing(t, "terraform-provider-local")
	}
	platform, mirror := filepath.Dir(packages[0]), t.TempDir()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	header := &zip.FileHeader{Name: filepath.Base(packages[0])}
	header.SetMode(0o755)
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.WriteString(entry, readFile(t, packages[0]))
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	name := fmt.Sprintf("terraform-provider-local_%s_%s.zip", filepath.Base(filepath.Dir(platform)), filepath.Base(platform))
	testenv.WriteFile(t, filepath.Join(mirror, source, name), packed.String())
	return mirror
}
