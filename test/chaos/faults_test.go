//go:build unix

package chaos

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/tfguard/tfguard/internal/api"
	st "github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/testenv"
)

// A fault happens to a replica or to the database. It calls struck once the harm is done, and returns when it is mended.
type fault struct {
	name string
	// midApply makes it wait for a provisioner to be running, and take that replica, however slow the machine is.
	midApply bool
	strike   func(replica *st.Process, struck func())
}

// faults lists the kinds, the chief ones first.
func (w *world) faults() (all []fault, chief int) {
	kill := func(replica *st.Process, struck func()) {
		replica.Kill()
		struck()
		w.rest(lease / 3)
		replica.Start()
	}
	drain := func(replica *st.Process, struck func()) {
		replica.Signal(syscall.SIGTERM)
		struck()
		defer time.AfterFunc(*limit, replica.Kill).Stop()
		if code := replica.Wait(); code != 0 {
			w.t.Errorf("a drained replica exited with %d", code)
		}
		replica.Start()
	}
	pause := func(meanwhile func()) func(*st.Process, func()) {
		return func(replica *st.Process, struck func()) {
			replica.Signal(syscall.SIGSTOP)
			struck()
			meanwhile()
			replica.Signal(syscall.SIGCONT)
		}
	}
	outage := func(stop func(), length time.Duration) func(*st.Process, func()) {
		return func(_ *st.Process, struck func()) {
			stop()
			struck()
			w.rest(length)
			w.postgres.Start()
		}
	}
	return []fault{
		{"kill mid-apply", true, kill},
		{"pause mid-apply until overtaken", true, pause(w.awaitOvertaking)},
		{"crash PostgreSQL mid-apply", true, outage(w.postgres.Crash, 0)},
		{"drain mid-apply", true, drain},

		{"kill", false, kill},
		{"pause briefly", false, pause(func() { w.rest(lease / 3) })},
		{"pause past the lease", false, pause(func() { w.rest(2 * lease) })},
		{"restart PostgreSQL", false, outage(w.postgres.Stop, 0)},
		{"stop PostgreSQL mid-apply past the lease", true, outage(w.postgres.Stop, 2*lease)},
	}, 4
}

// disturb spreads the faults over the runs, one at a time, and counts them.
func (w *world) disturb(random *rand.Rand) map[string]int {
	kinds, chief := w.faults()
	schedule := kinds[:chief]
	if *rounds > 0 {
		schedule = slices.Repeat(kinds, *rounds)
	}
	random.Shuffle(len(schedule), func(i, j int) { schedule[i], schedule[j] = schedule[j], schedule[i] })
	counts := map[string]int{}
	for i, f := range schedule {
		w.await("it is time for the next fault", func() bool { return w.accepted() > i**minRuns/len(schedule) })
		w.rest(time.Duration(random.Int64N(int64(time.Second))))
		victim, struck := random.IntN(len(w.replicas)), func() {}
		if f.midApply {
			victim, struck = w.trap()
		}
		if w.ctx.Err() != nil {
			break
		}
		w.journal.note("fault", fmt.Sprintf("replica-%d", victim), fmt.Sprintf("%d/%d", i+1, len(schedule)))
		w.t.Logf("after %d runs: %s (replica %d)", w.accepted(), f.name, victim)
		f.strike(w.replicas[victim], struck)
		counts[f.name]++
	}
	return counts
}

// trap holds the next provisioner that runs, and returns its replica.
func (w *world) trap() (replica int, release func()) {
	testenv.WriteFile(w.t, filepath.Join(w.journal.dir, "trap"), "")
	var sprung string
	w.await("a provisioner runs", func() bool {
		for replica = range w.replicas {
			sprung = filepath.Join(w.journal.dir, fmt.Sprint("trapped.", replica))
			if _, err := os.Stat(sprung); err == nil {
				return true
			}
		}
		return false
	})
	return replica, func() { os.Remove(sprung) }
}

// awaitOvertaking waits until a run whose write has gone unanswered has been
// interrupted, and a later run has written the same cluster's state.
func (w *world) awaitOvertaking() {
	for deadline := time.Now().Add(15 * lease); time.Now().Before(deadline) && w.rest(500*time.Millisecond); {
		unanswered := map[string]bool{}
		for _, e := range w.journal.read() {
			unanswered[e.run] = e.kind == sent || e.kind == wanted
		}
		for _, run := range get[api.List[api.Run]](w, "/v1/runs?status=interrupted&limit=3").Items {
			if !unanswered[run.ID] {
				continue
			}
			versions := get[api.List[api.StateVersion]](w, "/v1/clusters/"+run.Cluster+"/state-versions").Items
			arrived := slices.ContainsFunc(versions, func(v api.StateVersion) bool { return v.Run == run.ID })
			if !arrived && len(versions) > 0 && versions[0].CreatedAt.After(*run.FinishedAt) {
				return
			}
		}
	}
}
