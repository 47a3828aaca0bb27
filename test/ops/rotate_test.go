//go:build unix

package ops

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server"
	"github.com/tfguard/tfguard/internal/server/seal"
	st "github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/testenv"
)

func withKeys(current string, old ...string) func(*server.Config) {
	return func(c *server.Config) { c.EncryptionKey, c.OldKeys = current, old }
}

func TestAKeyIsRotatedWhileAnApplyRuns(t *testing.T) {
	t.Parallel()
	database, oldKey, newKey := testenv.StartPostgres(t).URL(), st.EncryptionKey, seal.NewKey()
	e := newEstate(t, database)
	sh := newShell(t).at(e.Config).with("OLD_KEY="+oldKey, "NEW_KEY="+newKey)
	state := e.Get("/v1/clusters/prod/state").Body
	sh.refuses(documented(t, rotateKey), "first restart every replica with it in TFGUARD_OLD_ENCRYPTION_KEYS")
	sh.refuses("TFGUARD_ENCRYPTION_KEY=$NEW_KEY TFGUARD_OLD_ENCRYPTION_KEYS=$OLD_KEY tfguard serve --data-dir other --listen 127.0.0.1:0", "could not read what it encrypts")

	stepOne := st.Start(t, database, noWorkers, withKeys(oldKey, newKey))
	e.Stop()
	stepTwo := st.Start(t, database, withKeys(newKey, oldKey))
	stepTwo.Await(e.queued.ID, api.Succeeded)
	stepOne.Get("/v1/clusters/lab/state").Want(http.StatusOK, "node-0")
	sh.refuses(documented(t, rotateKey), "replicas that encrypt with the old key")
	stepOne.Stop()

	gate := st.NewGate(t)
	stepTwo.Publish("gated", gate.Template())
	stepTwo.CreateCluster("busy", "gated", "")
	busy := stepTwo.Submit("busy", report.Apply, nil)
	gate.Await()
	sh.run(documented(t, rotateKey))
	gate.Open()
	stepTwo.Await(busy.ID, api.Succeeded)
	if out := sh.run(documented(t, rotateKey)); !strings.Contains(out, "already") {
		t.Errorf("a second rotation says %q", out)
	}
	before := e.view(stepTwo.Client)
	stepTwo.Stop()

	sh.refuses("TFGUARD_ENCRYPTION_KEY=$OLD_KEY tfguard serve --listen 127.0.0.1:0", "wrong encryption key")
	admin := st.Start(t, database, withKeys(newKey))
	equal(t, "the estate without the old key", e.view(admin.Client), before)
	equal(t, "the state", admin.Get("/v1/clusters/prod/state").Body, state)
	e.finish(t, admin.Client)
}

func TestAReplicaThatMissedARotationWritesNothing(t *testing.T) {
	t.Parallel()
	postgres, newKey := testenv.StartPostgres(t), seal.NewKey()
	stale := st.NewProcess(t, postgres.URL()).Start()
	stale.Publish("nodes", st.Nodes())
	stale.Signal(syscall.SIGSTOP)
	postgres.Stop()
	postgres.Start()
	newShell(t).with("TFGUARD_DATABASE="+postgres.URL(), "OLD_KEY="+st.EncryptionKey, "NEW_KEY="+newKey).run(documented(t, rotateKey))
	stale.Signal(syscall.SIGCONT)
	st.Eventually(t, "it says why it cannot work", func() bool {
		stale.Post("/v1/clusters", `{"name": "prod", "template": "nodes"}`).Want(http.StatusServiceUnavailable)
		return strings.Contains(stale.Output.String(), "encryption keys have changed")
	})
	st.Start(t, postgres.URL(), withKeys(newKey)).CreateCluster("prod", "nodes", "")
}

func TestAKeyFileIsRotated(t *testing.T) {
	t.Parallel()
	e := newEstate(t, "", withKeys(""))
	sh, before := newShell(t).at(e.Config), e.view(e.Client)
	sh.refuses("tfguard admin rotate-key", "stop it first")
	e.Stop()
	sh.run(documented(t, rotateKeyFile))
	sh.refuses(documented(t, rotateKeyFile), "") // which would overwrite old.key

	still := st.StartWith(t, e.Config)
	equal(t, "the estate without the old key", e.view(still.Client), before)
	still.Stop()
	e.Config.Workers = 2
	e.finish(t, st.StartWith(t, e.Config).Client)
}
