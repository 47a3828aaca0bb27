package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/fileutil"
	"github.com/tfguard/tfguard/internal/server/keylock"
	"github.com/tfguard/tfguard/internal/server/store"
	"github.com/tfguard/tfguard/internal/tfstate"
)

// orphanTimeout is how long an engine that outlived its server has to write errored.tfstate.
const orphanTimeout = time.Hour

// runDirs hands out working directories. A cluster's runs all get the same
// path, so that path.cwd and abspath() do not change from one plan to the next.
type runDirs struct {
	root  string
	store *store.Store
	inUse keylock.Set // by cluster name
}

// A runDir contains the configuration, private files, and the id of the run that they belong to.
type runDir struct {
	*runDirs
	path   string
	unlock func()
}

func (d *runDir) config() string    { return filepath.Join(d.path, "config") }
func (d *runDir) scratch() string   { return filepath.Join(d.path, "scratch") }
func (d *runDir) runIDFile() string { return filepath.Join(d.path, "run") }

func (r *runDirs) active() string  { return filepath.Join(r.root, "runs") }
func (r *runDirs) orphans() string { return filepath.Join(r.root, "orphans") }

// acquire creates the run's directory. It waits while the engine of a run that lost its lease is still stopping
// there.
func (r *runDirs) acquire(ctx context.Context, run store.Run) (*runDir, error) {
	unlock, err := r.inUse.Lock(ctx, run.Cluster)
	if err != nil {
		return nil, err
	}
	d := &runDir{r, filepath.Join(r.active(), run.Cluster), unlock}
	if err := d.create(run.ID); err != nil {
		d.unlock()
		return nil, err
	}
	return d, nil
}

// create first moves away an earlier run's files, whose unsaved state must not be taken for this run's.
func (d *runDir) create(runID string) error {
	if err := d.orphan(d.path); err != nil {
		return err
	}
	if err := os.MkdirAll(d.scratch(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(d.runIDFile(), []byte(runID), 0o600)
}

// release removes the directory, and reports whether the engine had left a state in it.
func (d *runDir) release(ctx context.Context) (left bool, err error) {
	defer d.unlock()
	left, err = d.recoverState(ctx, true)
	if err == nil {
		err = os.RemoveAll(d.path)
	}
	if err != nil {
		err = errors.Join(err, d.orphan(d.path))
	}
	return left, err
}

// recoverState stores errored.tfstate as a kept-aside state, if it is there. While the engine may still be writing,
// it takes only a complete file.
func (d *runDir) recoverState(ctx context.Context, engineEnded bool) (found bool, err error) {
	path := filepath.Join(d.config(), engine.UnsavedState)
	state, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return true, err
	}
	if _, partial := tfstate.Parse(state); partial != nil && !engineEnded {
		return false, nil
	}
	runID, err := os.ReadFile(d.runIDFile())
	if err != nil {
		return true, err
	}
	err = retryOutage(ctx, func(ctx context.Context) error { return d.store.KeepAside(ctx, string(runID), state) })
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%s is a state that %s could not save, and the database no longer has that run; "+
			"give the file to a cluster or remove it", path, runID)
	}
	return true, err
}

// orphan moves a directory out of the way, if it is there. An engine that is still running in it goes on
// writing at the new path.
func (r *runDirs) orphan(path string) error {
	if fileutil.Absent(path) {
		return nil
	}
	now, target := time.Now(), filepath.Join(r.orphans(), rand.Text())
	_ = os.Chtimes(filepath.Join(path, "run"), now, now) // without this file, no engine ever ran there
	if err := os.MkdirAll(r.orphans(), 0o700); err != nil {
		return err
	}
	return os.Rename(path, target)
}

// orphanAll is called at the start, when any run directory was left by a server that died.
func (r *runDirs) orphanAll() error {
	entries, err := os.ReadDir(r.active())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		err = errors.Join(err, r.orphan(filepath.Join(r.active(), entry.Name())))
	}
	return err
}

// sweep recovers the states in orphaned directories, and removes the rest of their files.
func (r *runDirs) sweep(ctx context.Context) error {
	entries, _ := os.ReadDir(r.orphans()) // absent until a run has died here
	var err error
	for _, entry := range entries {
		err = errors.Join(err, (&runDir{runDirs: r, path: filepath.Join(r.orphans(), entry.Name())}).sweep(ctx))
	}
	return err
}

func (d *runDir) sweep(ctx context.Context) error {
	files, _ := os.ReadDir(d.config()) // absent if the run died early
	err := os.RemoveAll(d.scratch())
	for _, file := range files {
		if file.Name() != engine.UnsavedState {
			err = errors.Join(err, os.RemoveAll(filepath.Join(d.config(), file.Name())))
		}
	}
	info, statErr := os.Stat(d.runIDFile())
	expired := statErr != nil || time.Since(info.ModTime()) > orphanTimeout
	found, failure := d.recoverState(ctx, expired)
	if failure == nil && (found || expired) {
		return os.RemoveAll(d.path)
	}
	return errors.Join(err, failure)
}
