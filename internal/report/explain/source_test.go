package explain_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report/explain"
	"github.com/tfguard/tfguard/internal/testenv"
)

// The reference goes through a local, so only the installed module's source shows it.
const installedModule = `
resource "x" "net" {}
locals { id = x.net.id }
resource "x" "node" { net = local.id }
`

const installedModulePlan = `{"format_version": "1.2", "resource_changes": [
  {"address": "module.m.x.net", "mode": "managed", "type": "x", "action_reason": "replace_by_request", "change": {
    "actions": ["delete", "create"], "before": {"id": "n1"}, "after": {}, "after_unknown": {"id": true}}},
  {"address": "module.m.x.node", "mode": "managed", "type": "x", "change": {"actions": ["delete", "create"],
    "before": {"net": "n1"}, "after": {}, "after_unknown": {"net": true}, "replace_paths": [["net"]]}},
  {"address": "module.m.x.other", "mode": "managed", "type": "x", "change": {
    "actions": ["delete", "create"], "before": {"id": "n1"}, "after": {}, "after_unknown": {"id": true}}}],
"prior_state": {"values": {"root_module": {"child_modules": [{"address": "module.m", "resources": [
  {"address": "module.m.x.node", "depends_on": ["module.m.x.net", "module.m.x.other"]}]}]}}},
"configuration": {"root_module": {"module_calls": {"m": {"source": "example/m/x", "module": {"resources": [
  {"address": "x.net"}, {"address": "x.other"},
  {"address": "x.node", "expressions": {"net": {"references": ["local.id"]}}}]}}}}}}`

func TestCausesAreFoundUnderTheDataDirectory(t *testing.T) {
	t.Parallel()
	elsewhere := t.TempDir()
	for _, c := range []struct{ installedIn, dataDir, root string }{
		{".terraform", "", "module.m.x.net"},
		{"data", "data", "module.m.x.net"},
		{elsewhere, elsewhere, "module.m.x.net"},
		{"data", "", ""},
	} {
		dir := t.TempDir()
		modules := filepath.Join(c.installedIn, "modules")
		manifest := fmt.Sprintf(`{"Modules": [{"Key": "m", "Dir": %q}]}`, filepath.Join(modules, "m"))
		if !filepath.IsAbs(modules) {
			modules = filepath.Join(dir, modules)
		}
		testenv.WriteFile(t, filepath.Join(modules, "modules.json"), manifest)
		testenv.WriteFile(t, filepath.Join(modules, "m", "main.tf"), installedModule+`resource "x" "other" {}`)
		testenv.WriteFile(t, filepath.Join(dir, "main.tf"), `module "m" { source = "example/m/x" }`)
		testenv.WriteFile(t, filepath.Join(dir, "plan.json"), installedModulePlan)
		file, err := plan.Open(filepath.Join(dir, "plan.json"))
		if err != nil {
			t.Fatal(err)
		}
		changes := file.Plans[0].Changes
		cause := explain.Changes(changes, explain.Source{Dir: dir, DataDir: c.dataDir}).Causes[changes[1]]
		if cause.Root != c.root {
			t.Errorf("%+v: got %+v", c, cause)
		}
		file.Close()
	}
}
