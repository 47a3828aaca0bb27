package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/fileutil"
	"github.com/tfguard/tfguard/internal/server/store"
	"github.com/tfguard/tfguard/internal/server/worker"
)

// LocalAdmin is the audit trail's name for whoever works on the database directly.
const LocalAdmin = "(tfguard admin)"

// The files beside a SQLite database.
const (
	lockSuffix  = ".lock"  // locked by its server
	movedSuffix = ".moved" // there once its data lives in PostgreSQL
)

func sqliteAt(path string) Storage { return Storage{Database: "sqlite://" + path} }

// Backup writes a snapshot of either database, which may be in use, to a new SQLite file.
func (s Storage) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and a backup overwrites nothing; give another name", path)
	}
	source, err := s.openAsItIs(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	// The file gets its name only when it is whole.
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".tfguard-backup-")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)
	partial := filepath.Join(scratch, DatabaseFile)
	if err := sqliteAt(partial).fill(ctx, source, func(*store.Tx) error { return nil }); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// Restore fills an empty database from a backup, and then quarantines it, unless
// the caller knows that nothing has happened since the backup.
func (s Storage) Restore(ctx context.Context, path string, exact bool) error {
	if err := os.MkdirAll(s.DataDir, 0o700); err != nil {
		return err
	}
	unlock, err := s.lockOutServer()
	if err != nil {
		return err
	}
	defer unlock()
	scratch, err := os.MkdirTemp(s.DataDir, "restore-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	source, err := openCopy(ctx, path, filepath.Join(scratch, DatabaseFile))
	if err != nil {
		return fmt.Errorf("read the backup %s: %w", path, err)
	}
	defer func() { _ = source.Close() }()
	return s.fill(ctx, source, func(tx *store.Tx) error {
		if err := auditLocal(ctx, tx, "database.restore", "from "+filepath.Base(path)); err != nil {
			return err
		}
		if exact {
			return tx.Requeue(ctx)
		}
		return tx.Quarantine(ctx, LocalAdmin)
	})
}

// Quarantine does to a database that was restored by other means what Restore does.
func (s Storage) Quarantine(ctx context.Context) error {
	return s.update(ctx, func(tx *store.Tx) error { return tx.Quarantine(ctx, LocalAdmin) })
}

// MoveTo copies a SQLite database that no server is using into an empty
// PostgreSQL, and marks it so that no server carries out its runs a second time.
func (s Storage) MoveTo(ctx context.Context, postgres string) error {
	location, err := s.Location()
	if err != nil {
		return err
	}
	if store.IsPostgres(location) || !store.IsPostgres(postgres) {
		return errors.New("a move is from SQLite, given by --data-dir, to the postgres:// URL given by --to; unset TFGUARD_DATABASE if it names the target")
	}
	unlock, err := s.lockOutServer()
	if err != nil {
		return err
	}
	defer unlock()
	source, err := s.Connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return Storage{Database: postgres}.fill(ctx, source, func(tx *store.Tx) error {
		if err := errors.Join(tx.Requeue(ctx), auditLocal(ctx, tx, "database.move", "from SQLite")); err != nil {
			return err
		}
		// Before the commit, so that there is no moment at which both could serve.
		return os.WriteFile(location+movedSuffix, []byte("The database beside this file was moved to PostgreSQL.\n"), 0o600)
	})
}

// RotateKeys encrypts everything with the current key, so that the old ones are no longer needed.
func (s Storage) RotateKeys(ctx context.Context) (store.Rotation, error) {
	unlock, err := s.lockOutServer()
	if err != nil {
		return store.Rotation{}, err
	}
	defer unlock()
	db, err := s.Open(ctx)
	if err != nil {
		return store.Rotation{}, err
	}
	defer func() { _ = db.Close() }()
	return db.RotateKeys(ctx, LocalAdmin)
}

func auditLocal(ctx context.Context, tx *store.Tx, action, detail string) error {
	return tx.Audit(ctx, api.AuditEntry{User: LocalAdmin, Action: action, Outcome: api.OutcomeOK, Detail: detail})
}

// fill copies source into an empty database and calls finish, all in one transaction.
func (s Storage) fill(ctx context.Context, source *store.Store, finish func(*store.Tx) error) error {
	// Asked before the migrations too, which must not touch somebody else's database.
	untouched, err := s.openAsItIs(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(untouched.RequireEmpty(ctx), untouched.Close()); err != nil {
		return err
	}
	return s.update(ctx, func(tx *store.Tx) error {
		if err := tx.Import(ctx, source); err != nil {
			return err
		}
		return finish(tx)
	})
}

func (s Storage) update(ctx context.Context, change func(*store.Tx) error) error {
	db, err := s.Connect(ctx)
	if err != nil {
		return err
	}
	if err = worker.AttachQueue(db); err == nil {
		err = db.Update(ctx, change)
	}
	return errors.Join(err, db.Close())
}

// openCopy opens a copy of a backup, brought up to this version, so that the backup itself never changes.
func openCopy(ctx context.Context, path, copyPath string) (*store.Store, error) {
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		return nil, errors.New("it is a database with changes in its -wal file; `tfguard admin backup` makes a backup of it")
	}
	if err := fileutil.Copy(path, copyPath); err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, copyPath)
	if err != nil {
		return nil, fmt.Errorf("this is not a tfguard database, or it is damaged: %w", err)
	}
	if _, err = db.SchemaVersion(ctx); err == nil {
		err = db.Migrate(ctx, worker.Migrate)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// lockOutServer takes the lock that a server has on its SQLite file. PostgreSQL has none.
func (s Storage) lockOutServer() (unlock func(), err error) {
	location, err := s.Location()
	if err != nil || store.IsPostgres(location) {
		return func() {}, err
	}
	lock := flock.New(location + lockSuffix)
	if free, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !free {
		return nil, fmt.Errorf("a server is using %s; stop it first", location)
	}
	return func() { lock.Close() }, nil
}

func checkNotMoved(location string) error {
	if store.IsPostgres(location) {
		return nil
	}
	if _, err := os.Stat(location + movedSuffix); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fmt.Errorf("%s was moved to PostgreSQL, so give --database; only if no server has used the new database, remove %[1]s%s to go back", location, movedSuffix)
}
