package ops

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	st "github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/testenv"
)

// checkQuarantined checks that nothing from before a restore happens again by itself.
func (e *estate) checkQuarantined(t *testing.T, admin *st.Client, state string) {
	t.Helper()
	for _, run := range []api.Run{e.waiting, e.behind, e.queued} {
		admin.Get("/v1/runs/"+run.ID).Want(http.StatusOK, `"status":"canceled"`, "restored from a backup")
	}
	equal(t, "the state", admin.Get("/v1/clusters/prod/state").Body, state)
	admin.Post("/v1/clusters/lab/apply", nil).Want(http.StatusConflict, "restored from a backup")
	equal(t, "changes", admin.Run("prod", report.Plan, nil, api.Succeeded).Report.Changes, false)
	admin.Post("/v1/clusters/lab/recover", nil).Want(http.StatusOK)
	admin.Run("lab", report.Apply, nil, api.Succeeded)
}

func TestABackupOfARunningServerRestoresIntoEitherDatabase(t *testing.T) {
	t.Parallel()
	testenv.EachDatabase(t, func(t *testing.T, database string) {
		e, sh := newEstate(t, database), newShell(t)
		before := e.view(e.Client)
		sh.at(e.Config).run(documented(t, backUp))
		sh.at(e.Config).refuses(documented(t, backUp), "overwrites nothing")
		backup := read(t, sh.dir, "tfguard.backup")
		if strings.Contains(backup, "hunter2") {
			t.Error("the backup holds a secret in clear")
		}
		equal(t, "the files written", sh.run("ls -A; find . -type f ! -perm 600"), "tfguard.backup\n")
		e.Stop()
		sh.at(e.Config).refuses(documented(t, restore), "not empty")

		onSQLite := st.Config(t, "")
		sh.at(onSQLite).run(documented(t, restore))
		e.checkQuarantined(t, st.StartWith(t, onSQLite).Client, before["/v1/clusters/prod/state"])
		sh.at(onSQLite).refuses(documented(t, restore), "stop it first")

		onPostgres := st.Config(t, testenv.StartPostgres(t).URL())
		sh.at(onPostgres).run("tfguard admin restore --exact tfguard.backup")
		equal(t, "the restored estate", e.view(st.Start(t, onPostgres.Database, noWorkers).Client), before)
		e.finish(t, st.StartWith(t, onPostgres).Client)
		equal(t, "whether the backup is unchanged", read(t, sh.dir, "tfguard.backup") == backup, true)
	})
}

func TestPostgresToolsRestoreIt(t *testing.T) {
	t.Parallel()
	target := testenv.StartPostgres(t)
	e := newEstate(t, testenv.StartPostgres(t).URL())
	newShell(t).at(e.Config).with("NEW_DATABASE=" + target.URL()).run("PATH=" + target.Tool("") + ":$PATH\n" + documented(t, restoreWithPostgresTools))
	e.checkQuarantined(t, st.Start(t, target.URL()).Client, e.Get("/v1/clusters/prod/state").Body)
}

func TestABadBackupRestoresNothing(t *testing.T) {
	t.Parallel()
	source, sh := st.Start(t, ""), newShell(t)
	sh.at(source.Config).run(documented(t, backUp))
	whole := read(t, sh.dir, "tfguard.backup")
	sh = sh.at(st.Config(t, ""))
	sh.refuses("tfguard admin backup other", "there is no database")
	sh.refuses("tfguard admin restore absent", "no such file")
	sh.refuses("tfguard admin restore "+filepath.Join(source.Config.DataDir, "tfguard.db"), "-wal")
	for _, content := range []string{"", "PGDMP and so on, but no SQLite", whole[:len(whole)/2]} {
		if err := os.WriteFile(filepath.Join(sh.dir, "bad"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		sh.refuses("tfguard admin restore bad", "not a tfguard database, or it is damaged")
	}
	sh.run(documented(t, restore))
}

func TestAMoveCarriesEverythingAndCannotBeServedTwice(t *testing.T) {
	t.Parallel()
	e, target := newEstate(t, ""), testenv.StartPostgres(t)
	sh := newShell(t).at(e.Config).with("NEW_DATABASE=" + target.URL())
	psql := func(statement string) string {
		return sh.run(target.Tool("psql") + ` -At "$NEW_DATABASE" -c "` + statement + `"`)
	}
	before, trail := e.view(e.Client), auditTrail(e.Client)
	sh.refuses(documented(t, move), "stop it first")
	e.Stop()

	sh.refuses("tfguard admin move", "--to")
	psql("CREATE TABLE invoices AS SELECT 1 AS id")
	sh.refuses(documented(t, move), "its table invoices has rows")
	equal(t, "tables in a target that was refused", psql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"), "invoices\n")
	psql("DROP TABLE invoices")

	sh.run(documented(t, move))
	sh.refuses("tfguard serve --listen 127.0.0.1:0", "was moved to PostgreSQL")
	sh.refuses(documented(t, move), "was moved to PostgreSQL")
	still := st.Start(t, target.URL(), noWorkers)
	equal(t, "the audit trail before the move's own entry", auditTrail(still.Client)[1:], trail)
	equal(t, "the estate", e.view(still.Client), before)

	admin := st.Start(t, target.URL())
	e.finish(t, admin.Client)
	admin.CreateCluster("new", "nodes", "")
	admin.As("ci", "operator").Run("new", report.Apply, nil, api.Succeeded)
}
