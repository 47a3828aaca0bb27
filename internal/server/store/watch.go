package store

import (
	"context"
	"sync"
	"time"
)

// A notification can be lost with its connection, so watchers also wake this often.
const watchFallback = time.Second

// watchers wakes those in this process who wait for a run to change.
type watchers struct {
	mu    sync.Mutex
	byRun map[string]map[chan struct{}]bool
}

func (w *watchers) wake(runID string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for changed := range w.byRun[runID] {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}

func (w *watchers) add(runID string) (changed chan struct{}, remove func()) {
	changed = make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byRun == nil {
		w.byRun = map[string]map[chan struct{}]bool{}
	}
	if w.byRun[runID] == nil {
		w.byRun[runID] = map[chan struct{}]bool{}
	}
	w.byRun[runID][changed] = true
	return changed, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.byRun[runID], changed)
		if len(w.byRun[runID]) == 0 {
			delete(w.byRun, runID)
		}
	}
}

// Watch calls check now, and again whenever the run or its log may have changed on any replica, until check is done
// or fails, or ctx ends.
func (s *Store) Watch(ctx context.Context, runID string, check func() (done bool, err error)) error {
	changed, remove := s.watchers.add(runID)
	defer remove()
	for {
		if done, err := check(); done || err != nil {
			return err
		}
		select {
		case <-changed:
		case <-time.After(watchFallback):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// notifyWatchers wakes the run's watchers once the transaction is committed.
func (tx *Tx) notifyWatchers(ctx context.Context, runID string) error {
	tx.committed = append(tx.committed, func() { tx.store.watchers.wake(runID) })
	if !tx.postgres {
		return nil
	}
	return tx.exec(ctx, `SELECT pg_notify('tfguard_runs', $1)`, runID)
}

// Listen wakes this process's watchers when another replica changes a run, until ctx ends.
func (s *Store) Listen(ctx context.Context) {
	for s.postgres && ctx.Err() == nil {
		s.listenOnce(ctx)
		select {
		case <-time.After(watchFallback):
		case <-ctx.Done():
		}
	}
}

// listenOnce returns when the connection fails. Watchers poll until it is back.
func (s *Store) listenOnce(ctx context.Context) {
	pooled, err := s.listeners.Acquire(ctx)
	if err != nil {
		return
	}
	session := pooled.Hijack()
	defer func() { _ = session.Close(context.WithoutCancel(ctx)) }()
	if _, err := session.Exec(ctx, `LISTEN tfguard_runs`); err != nil {
		return
	}
	for {
		notification, err := session.WaitForNotification(ctx)
		if err != nil {
			return
		}
		s.watchers.wake(notification.Payload)
	}
}
