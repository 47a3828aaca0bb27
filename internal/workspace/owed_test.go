package workspace_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
	"github.com/tfguard/tfguard/internal/workspace"
)

func TestOwedHooksFileFormat(t *testing.T) {
	for content, want := range map[string][]string{
		`{"version":1,"hooks":["sync"]}`: {"sync"},
		`{"version":2,"hooks":["sync"]}`: nil,
		`{"version":1,"ho`:               nil,
	} {
		dir := t.TempDir()
		testenv.WriteFile(t, filepath.Join(dir, ".tfguard", "clusters", "default", "owed-hooks.json"), content)
		cluster, err := workspace.Open(dir, "prod", "prod")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := cluster.PendingHooks(t.Context()); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: got %v, %v", content, got, err)
		}
	}
}
