package store

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/testenv"
)

// A hook or provisioner has the run's credential, and may start an engine of its own.
func TestAStateThatDidNotGrowOutOfTheCurrentOneIsKeptAside(t *testing.T) {
	t.Parallel()
	b := newBench(t, "", "prod")
	lease := b.start("prod", report.Apply)
	b.must(lease.StartApplying(t.Context(), nil, nil))
	for _, c := range []struct {
		lineage string
		serial  int
		want    error
	}{{"ours", 5, nil}, {"ours", 5, nil}, {"another", 9, ErrKeptAside}, {"ours", 4, ErrKeptAside}, {"ours", 6, nil}} {
		state := fmt.Appendf(nil, `{"version": 4, "lineage": %q, "serial": %d}`, c.lineage, c.serial)
		if err := lease.WriteState(t.Context(), b.SealState(lease.Cluster.ID, state)); !errors.Is(err, c.want) {
			t.Errorf("writing %s: %v, want %v", state, err, c.want)
		}
	}
}

func TestALockedClusterDoesNotKeepOthersFromBeingReaped(t *testing.T) {
	t.Parallel()
	b := newBench(t, testenv.StartPostgres(t).URL(), "first", "other", "last")
	b.start("first", report.Apply)
	dead := b.start("other", report.Apply)
	b.start("last", report.Apply)
	b.must(b.Update(t.Context(), func(stuck *Tx) error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		b.must(stuck.disableTimeouts(ctx))
		b.must(stuck.exec(ctx, `SELECT FROM clusters WHERE name <> 'other' FOR UPDATE`))
		if err := b.Reap(ctx, Timeouts{}); !errors.Is(err, ErrUnavailable) || ctx.Err() != nil {
			t.Errorf("Reap returned %v, want it to give up on the locked clusters", err)
		}
		return nil
	}))
	if run, err := b.Run(t.Context(), dead.Run.ID); err != nil || run.Status != api.Queued {
		t.Errorf("the run is %s (%v), want it queued again", run.Status, err)
	}
}

// Under another isolation, a run that is added while the one before it ends never gets the turn.
func TestADatabasesDefaultsDoNotWeakenTransactions(t *testing.T) {
	t.Parallel()
	database := testenv.StartPostgres(t).URL()
	emptyBench(t, database).sql(`ALTER DATABASE postgres SET default_transaction_isolation = 'repeatable read'; ALTER DATABASE postgres SET synchronous_commit = off`)
	b := emptyBench(t, database)
	got, err := scanOne[string](b.get(t.Context(), `SELECT current_setting('transaction_isolation') || ', ' || current_setting('synchronous_commit')`))
	if want := "read committed, on"; err != nil || got != want {
		t.Errorf("the settings are %q (%v), want %q", got, err, want)
	}
}
