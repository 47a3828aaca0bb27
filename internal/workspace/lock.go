package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockRetry = 50 * time.Millisecond
	// engineGrace covers the moment between an engine's end and its launcher's.
	engineGrace = 250 * time.Millisecond
)

// Holder is who has a cluster's lock.
type Holder struct {
	User      string    `json:"user"`
	Host      string    `json:"host"`
	PID       int       `json:"pid"`
	Operation string    `json:"operation"`
	Since     time.Time `json:"since"`
}

// LockedError means that another run holds the cluster.
type LockedError struct {
	Cluster string
	// Holder is empty in the instant before a new holder has recorded itself.
	Holder Holder
	// Orphaned is set if the holder was killed, and its engine has yet to stop.
	Orphaned bool
}

func (e *LockedError) Error() string {
	who := "another run"
	if h := e.Holder; h.PID != 0 {
		who = fmt.Sprintf("%s@%s (process %d, %s, since %s)",
			h.User, h.Host, h.PID, h.Operation, h.Since.Format(time.RFC3339))
	}
	if e.Orphaned {
		who += ", which was killed but whose engine is still stopping"
	}
	return fmt.Sprintf("cluster %s is locked by %s; try again later, or wait for it with -lock-timeout=10m",
		e.Cluster, who)
}

// EngineLock is the file on which the engine of the lock's holder keeps a shared lock.
// It keeps the cluster locked when the holder is killed before its engine has ended.
func (c Cluster) EngineLock() string { return c.path("engine.lock") }

// Lock takes the cluster's lock, waiting up to timeout for it. The operating
// system frees the lock if the process dies.
func (c Cluster) Lock(ctx context.Context, operation string, timeout time.Duration) (unlock func(), err error) {
	if err := c.Prepare(); err != nil {
		return nil, fmt.Errorf("make the directory for the cluster's lock: %w", err)
	}
	if err := os.MkdirAll(c.path(""), 0o777); err != nil {
		return nil, fmt.Errorf("make the directory for the cluster's lock: %w", err)
	}
	deadline := time.Now().Add(timeout)
	lock, err := c.acquire(ctx, c.path("lock"), deadline)
	if err != nil {
		return nil, err
	}
	engine, err := c.acquire(ctx, c.EngineLock(), deadline.Add(engineGrace))
	if err != nil {
		lock.Close()
		return nil, err
	}
	engine.Close() // no earlier engine is left, and this run's own must be able to take it

	unlock = func() {
		// The next holder clears whatever this leaves.
		_ = errors.Join(os.RemoveAll(c.Scratch()), os.Remove(c.path("holder.json")), lock.Unlock())
	}
	if err := errors.Join(c.recordHolder(operation), c.resetScratch()); err != nil {
		unlock()
		return nil, fmt.Errorf("lock cluster %s: %w", c.Name, err)
	}
	c.sweep()
	return unlock, nil
}

// sweep removes what killed runs have left in the other clusters' scratch directories.
func (c Cluster) sweep() {
	entries, _ := os.ReadDir(filepath.Dir(c.path(""))) // whatever fails here, the next run tries again
	for _, entry := range entries {
		other := Cluster{Workspace: entry.Name(), root: c.root}
		if _, err := os.Stat(other.Scratch()); err != nil {
			continue
		}
		lock := flock.New(other.path("lock"), flock.SetPermissions(0o666))
		if locked, _ := lock.TryLock(); locked {
			_ = errors.Join(os.RemoveAll(other.Scratch()), lock.Unlock())
		}
	}
}

// LockPins takes the lock under which the directory's file of pins, which all its clusters share, is rewritten.
func (c Cluster) LockPins(ctx context.Context) (unlock func(), err error) {
	lock, err := c.acquire(ctx, filepath.Join(c.root, "pins.lock"), time.Now().Add(time.Minute))
	return func() { lock.Close() }, err
}

func (c Cluster) acquire(ctx context.Context, path string, deadline time.Time) (*flock.Flock, error) {
	lock := flock.New(path, flock.SetPermissions(0o666))
	for {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("lock cluster %s: %w", c.Name, err)
		}
		if locked {
			return lock, nil
		}
		if !time.Now().Before(deadline) {
			return nil, &LockedError{Cluster: c.Name, Holder: c.holder(), Orphaned: path == c.EngineLock()}
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(lockRetry):
		}
	}
}

// resetScratch removes what a killed run may have left: a plan, with its secrets.
func (c Cluster) resetScratch() error {
	if err := os.RemoveAll(c.Scratch()); err != nil {
		return err
	}
	return os.Mkdir(c.Scratch(), 0o700)
}

func (c Cluster) recordHolder(operation string) error {
	holder := Holder{User: fmt.Sprint("uid ", os.Getuid()), PID: os.Getpid(), Operation: operation, Since: time.Now()}
	if u, err := user.Current(); err == nil {
		holder.User = u.Username
	}
	holder.Host, _ = os.Hostname() // only shown
	data, err := json.Marshal(holder)
	if err != nil {
		return err
	}
	return os.WriteFile(c.path("holder.json"), data, 0o666)
}

func (c Cluster) holder() Holder {
	var holder Holder
	for range 5 {
		if data, err := os.ReadFile(c.path("holder.json")); err == nil && json.Unmarshal(data, &holder) == nil {
			break
		}
		time.Sleep(10 * time.Millisecond) // the holder records itself just after it locks
	}
	return holder
}
