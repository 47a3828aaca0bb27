package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server/store"
)

// An attempt is one worker's work on one run, from claiming the lease to releasing it.
type attempt struct {
	*Pool
	lease  *store.Lease
	log    *slog.Logger
	output *runLog
	stop   context.CancelCauseFunc

	// mu keeps a drain from racing with the start of the apply: a drain stops a run only while it plans.
	mu       sync.Mutex
	applying bool

	plan            []byte // the file that awaits approval
	stateIncomplete bool   // the server may lack some of what the engine knew
	stateOutage     bool   // the engine asked for state during a database outage

	drifted []api.DriftedObject
	digest  []byte // of the plan, for a preview and for the run that repeats one
}

func (p *Pool) work(ctx context.Context, runID string) error {
	if p.draining.Err() != nil {
		return errDraining
	}
	p.busy.Add(1)
	defer p.busy.Add(-1)
	var (
		lease   *store.Lease
		claimed time.Time
	)
	err := retryOutage(p.draining, func(ctx context.Context) (err error) {
		claimed = time.Now()
		lease, err = p.Store.Claim(ctx, runID)
		return err
	})
	if errors.Is(err, store.ErrLeaseLost) {
		return nil // it was canceled, or another job has started it
	}
	if err != nil {
		p.Log.Error("cannot start a run", "run_id", runID, "error", err)
		return err
	}
	a := &attempt{
		Pool: p, lease: lease,
		log: p.Log.With("run_id", runID, "cluster", lease.Run.Cluster, "attempt", lease.Run.Attempt),
	}
	a.run(ctx, claimed)
	return nil
}

func (a *attempt) run(ctx context.Context, claimed time.Time) {
	engineCtx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	a.stop = stop
	defer context.AfterFunc(a.aborted, func() { stop(errAborted) })()
	defer context.AfterFunc(a.draining, a.stopIfPlanning)()

	// The lease is kept to the very end, also while a stopped engine saves its state.
	leaseCtx, done := context.WithCancel(ctx)
	var watchers sync.WaitGroup
	defer watchers.Wait()
	defer done()
	watchers.Go(func() { a.heartbeat(leaseCtx, claimed) })
	watchers.Go(func() { a.watch(leaseCtx) })

	a.output = newRunLog(a.lease.Run.LogSize, func(offset int64, lines []byte) {
		err := retryOutage(a.aborted, func(ctx context.Context) error { return a.lease.AppendLog(ctx, offset, lines) })
		if err != nil {
			a.log.Warn("part of the run's log is lost", "error", err)
		}
	})
	verdict, err := a.execute(engineCtx)
	outcome := a.outcome(verdict, err, context.Cause(engineCtx))
	a.output.Close()
	err = retryOutage(a.aborted, func(ctx context.Context) error { return a.lease.Release(ctx, outcome) })
	if err != nil {
		a.log.Warn("the run's outcome was not recorded", "outcome", outcome.Status, "error", err)
	}
}

func (a *attempt) stopIfPlanning() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.applying {
		a.stop(errDraining)
	}
}

// heartbeat renews the lease, and stops the engine if it cannot for too long.
func (a *attempt) heartbeat(ctx context.Context, claimed time.Time) {
	deadline := time.AfterFunc(a.outageLimit()-time.Since(claimed), func() { a.stop(errNoDatabase) })
	defer deadline.Stop()
	for sleep(ctx, a.heartbeatInterval()) {
		asked := time.Now()
		bounded, cancel := context.WithTimeout(ctx, 2*a.heartbeatInterval())
		err := a.lease.Renew(bounded)
		cancel()
		switch {
		case err == nil:
			deadline.Reset(a.outageLimit() - time.Since(asked))
		case errors.Is(err, store.ErrLeaseLost):
			a.stop(err)
			return
		case ctx.Err() == nil:
			a.log.Warn("cannot renew the run's lease", "error", err)
		}
	}
}

// watch stops the engine as soon as the run is canceled or taken away, on any replica.
func (a *attempt) watch(ctx context.Context) {
	_ = a.Store.Watch(ctx, a.lease.Run.ID, func() (bool, error) { // it ends with ctx
		err := a.lease.Check(ctx)
		if errors.Is(err, store.ErrCanceled) || errors.Is(err, store.ErrLeaseLost) {
			a.stop(err)
			return true, nil
		}
		return false, nil // the heartbeat handles outages
	})
}

// startApplying records that the apply starts, after which a drain lets it finish.
func (a *attempt) startApplying(ctx context.Context, verdict *report.Report, variables api.Variables) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	err := retryOutage(ctx, func(ctx context.Context) error { return a.lease.StartApplying(ctx, verdict, variables) })
	a.applying = err == nil
	return err
}

// outcome picks the run's next status. verdict and err are the pipeline's; stopped is why it was stopped, or nil.
func (a *attempt) outcome(verdict *report.Report, err, stopped error) store.Outcome {
	o := store.Outcome{Status: api.Failed, Report: verdict, Drifted: a.drifted, Digest: a.digest}
	is := func(target error) bool { return errors.Is(err, target) || errors.Is(stopped, target) }
	switch {
	case a.applying && a.stateIncomplete:
		o.Status = api.Interrupted
		o.Error = "the engine ended without saving all of its state; an admin must recover the cluster"
	case err == nil && verdict.Refused():
		o.Status = api.Refused
	case err == nil && a.plan != nil:
		o.Status, o.Plan = api.AwaitingApproval, a.plan
	case err == nil:
		o.Status = api.Succeeded
	case a.applying && is(store.ErrCanceled):
		o.Error = "canceled while it was applying; what was done until then is in the state"
	case a.applying && stopped != nil:
		o.Status = api.Interrupted
		o.Error = fmt.Sprintf("the apply was stopped because %v; an admin must recover the cluster", stopped)
	case is(store.ErrCanceled):
		o.Status = api.Canceled
	case !a.applying && (stopped != nil || a.stateOutage || is(store.ErrUnavailable)):
		o.Status, o.Report = api.Queued, nil
	default:
		o.Error = a.output.explain(err)
	}
	if verdict != nil {
		verdict.Error = a.output.mask(verdict.Error)
	}
	return o
}
