package worker

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/store"
	"github.com/tfguard/tfguard/internal/testenv"
)

// With the new run's id in it, the earlier run's unsaved state would be stored as the new run's.
func TestADirectoryThatCannotBeMovedAwayKeepsItsRunID(t *testing.T) {
	dirs := &runDirs{root: t.TempDir()}
	idFile := filepath.Join(dirs.active(), "prod", "run")
	testenv.WriteFile(t, idFile, "run-earlier")
	testenv.WriteFile(t, dirs.orphans(), "a file where the directory belongs")
	run := store.Run{Run: api.Run{RunSummary: api.RunSummary{ID: "run-new"}, Cluster: "prod"}}

	if _, err := dirs.acquire(t.Context(), run); err == nil {
		t.Error("the new run got a directory")
	}
	if id, err := os.ReadFile(idFile); err != nil || string(id) != "run-earlier" {
		t.Errorf("the directory has the id %q (%v), want run-earlier", id, err)
	}
}
