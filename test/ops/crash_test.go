//go:build unix

package ops

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server"
	st "github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/server/storage"
	"github.com/tfguard/tfguard/internal/testenv"
)

func TestStateThatIsSavedNowhereHoldsTheCluster(t *testing.T) {
	t.Parallel()
	admin := st.Start(t, "")
	// As on a full disk, neither the database nor errored.tfstate takes the state.
	admin.Publish("full", st.Files{"main.tf": `
resource "terraform_data" "node" {
  provisioner "local-exec" { command = "ln -s absent/file errored.tfstate" }
}`})
	admin.CreateCluster("prod", "full", "")
	db, err := sql.Open("sqlite", filepath.Join(admin.Config.DataDir, storage.DatabaseFile)+"?_pragma=busy_timeout(60000)")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if _, err := db.Exec(`CREATE TRIGGER no_room BEFORE INSERT ON state_versions BEGIN SELECT RAISE(ABORT, 'no room'); END`); err != nil {
		t.Fatal(err)
	}
	run := admin.Run("prod", report.Apply, nil, api.Interrupted)

	// A request that was delayed, or made from an old page, must not lift a later hold.
	admin.Post("/v1/clusters/prod/recover", `{"held_by": "run-earlier"}`).Want(http.StatusConflict, run.ID)
	admin.Post("/v1/clusters/prod/recover", `{"held_by": "`+run.ID+`"}`).Want(http.StatusOK, `"held":false`)
}

func TestAFirstApplyNeverTradesItsObjectsForAStateThatAppearsMeanwhile(t *testing.T) {
	t.Parallel()
	database, gate := testenv.StartPostgres(t).URL(), st.NewGate(t)
	paused := st.NewProcess(t, database, "--lease", "6s").Start()
	paused.Publish("gated", gate.Template())
	paused.CreateCluster("prod", "gated", "")
	run := paused.Submit("prod", report.Apply, nil)
	gate.Await()
	paused.Signal(syscall.SIGSTOP)
	gate.Open()

	admin := st.Start(t, database, func(c *server.Config) { c.Timeouts.Lease = 6 * time.Second })
	admin.Await(run.ID, api.Interrupted)
	admin.Do(http.MethodPut, "/v1/clusters/prod/state", `{"version": 4, "serial": 1, "lineage": "newer"}`).Want(http.StatusOK)
	paused.Signal(syscall.SIGCONT)
	paused.Signal(syscall.SIGTERM)
	paused.Wait()
	versions := st.Decode[api.List[api.StateVersion]](admin.Get("/v1/clusters/prod/state-versions"), http.StatusOK).Items
	if len(versions) < 2 {
		t.Fatalf("nothing was kept aside: %+v", versions)
	}
	for _, v := range versions {
		if v.KeptAside && (v.Objects != 2 || v.Lineage == "newer") {
			t.Errorf("the engine took another state for its own: %+v", v)
		}
	}
}

func TestATalkativeEngineThatOutlivesItsServerSavesItsState(t *testing.T) {
	t.Parallel()
	admin, dir := st.NewProcess(t, "").Start(), t.TempDir()
	admin.Publish("talkative", st.Files{"main.tf": fmt.Sprintf(`
resource "terraform_data" "node" {
  provisioner "local-exec" {
    working_dir = %q
    command     = "touch started; while [ -e started ]; do seq 1000; done"
  }
}`, dir)})
	admin.CreateCluster("prod", "talkative", "")
	run := admin.Submit("prod", report.Apply, nil)
	st.Eventually(t, "the provisioner has started", func() bool {
		_, err := os.Stat(filepath.Join(dir, "started"))
		return err == nil && strings.Contains(admin.Get("/v1/runs/"+run.ID+"/logs").Body, "1000")
	})
	admin.Kill()
	admin.Start().Await(run.ID, api.Interrupted)
	st.Eventually(t, "its state is kept aside", func() bool { return admin.Cluster("prod").KeptAside == 1 })
}

func TestTwoServersCannotShareASQLiteFile(t *testing.T) {
	t.Parallel()
	file := filepath.Join(st.Start(t, "").Config.DataDir, storage.DatabaseFile)
	_, err := server.New(t.Context(), st.Config(t, "sqlite://"+file))
	if err == nil || !strings.Contains(err.Error(), "another tfguard server") {
		t.Errorf("a second server got %v", err)
	}
}
