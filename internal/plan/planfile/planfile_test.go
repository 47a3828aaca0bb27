package planfile_test

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tfguard/tfguard/internal/plan/planfile"
	"github.com/tfguard/tfguard/internal/testenv"
)

func TestReadsWhatTheEnginesWrite(t *testing.T) {
	const source = "variable \"size\" { type = number }\n"
	for _, engine := range testenv.Engines() {
		t.Run(engine, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "tfplan")
			testenv.WriteFile(t, filepath.Join(dir, "main.tf"), source)
			cmd := exec.Command(testenv.Tool(t, engine), "plan", "-var=size=3", "-out=tfplan")
			cmd.Dir, cmd.Env = dir, testenv.Environ(t)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			p, err := planfile.Read(path)
			if err != nil || p.Version() == "" || p.Errored() || string(p.Variables()["size"]) != `"3"` {
				t.Errorf("version %q, variables %s, %v", p.Version(), p.Variables(), err)
			}
			if origin, err := p.Origin(); err != nil || origin.BackendType != "local" || origin.Workspace != "default" {
				t.Errorf("origin %+v, %v", origin, err)
			}
			if files, err := planfile.ModuleFiles(path, ""); err != nil || len(files) != 1 || string(files["main.tf"]) != source {
				t.Errorf("files %q, %v", files, err)
			}
		})
	}
}

// archive writes a zip file from pairs of name and content.
func archive(t *testing.T, entries ...string) string {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for i := 0; i < len(entries); i += 2 {
		entry, _ := w.Create(entries[i])
		_, _ = entry.Write([]byte(entries[i+1]))
	}
	_ = w.Close()
	path := filepath.Join(t.TempDir(), "tfplan")
	if err := os.WriteFile(path, data.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const emptyState = `{"version": 4}`

func TestStates(t *testing.T) {
	const kept = `{"mode": "managed", "type": "a", "name": "kept", "instances": [{}]}`
	stored, refreshed, err := planfile.States(archive(t,
		"tfstate", `{"version": 4, "lineage": "l-1", "resources": [`+kept+`]}`,
		"tfstate-prev", `{"version": 4, "resources": [`+kept+`,
		  {"mode": "data", "type": "a", "name": "read", "instances": [{}]},
		  {"mode": "managed", "module": "module.m[0]", "type": "a", "name": "gone", "instances": [
		    {"index_key": "${\u003c", "attributes": {"id": "i-1"}}, {"index_key": "old", "deposed": "00"}]}]}`))
	if err != nil || stored.Lineage != "l-1" || len(stored.Objects) != 2 || len(refreshed.Objects) != 1 ||
		string(stored.Objects[`module.m[0].a.gone["$${<"]`].ID) != `"i-1"` {
		t.Errorf("got %s, %s, %v", stored, refreshed, err)
	}
}

func TestADuplicateEntryIsAnError(t *testing.T) {
	path := archive(t, "tfplan", "", "tfplan", "", "tfconfig/m-/a.tf", "", "tfconfig/m-/a.tf", "",
		"tfstate-prev", emptyState, "tfstate", emptyState, "tfstate", emptyState)
	_, errPlan := planfile.Read(path)
	_, errFiles := planfile.ModuleFiles(path, "")
	_, _, errState := planfile.States(path)
	if errPlan == nil || errFiles == nil || errState == nil {
		t.Errorf("got %v, %v and %v", errPlan, errFiles, errState)
	}
}
