package admin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tfguard/tfguard/internal/fileutil"
	"github.com/tfguard/tfguard/internal/server/storage"
	"github.com/tfguard/tfguard/internal/server/store"
	"github.com/tfguard/tfguard/internal/server/worker"
)

// Backup writes a snapshot of either database, which may be in use, to a new SQLite file.
func Backup(ctx context.Context, s storage.Settings, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and a backup overwrites nothing; give another name", path)
	}
	source, err := s.OpenUnmigrated(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	// Written under a temporary name, so that a failure leaves no partial backup.
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".tfguard-backup-")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)
	partial := filepath.Join(scratch, storage.DatabaseFile)
	if err := importInto(ctx, sqliteAt(partial), source, func(*store.Tx) error { return nil }); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// Restore fills an empty database from a backup, and then quarantines it, unless
// the caller knows that nothing has happened since the backup.
func Restore(ctx context.Context, s storage.Settings, path string, exact bool) error {
	if err := os.MkdirAll(s.DataDir, 0o700); err != nil {
		return err
	}
	unlock, err := s.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	scratch, err := os.MkdirTemp(s.DataDir, "restore-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	source, err := openCopy(ctx, path, filepath.Join(scratch, storage.DatabaseFile))
	if err != nil {
		return fmt.Errorf("read the backup %s: %w", path, err)
	}
	defer func() { _ = source.Close() }()
	return importInto(ctx, s, source, func(tx *store.Tx) error {
		if err := tx.AuditOK(ctx, User, "database.restore", "from "+filepath.Base(path)); err != nil {
			return err
		}
		if exact {
			return tx.Requeue(ctx)
		}
		return tx.Quarantine(ctx, User)
	})
}

// MoveTo copies a SQLite database that no server is using into an empty
// PostgreSQL, and marks it so that no server carries out its runs a second time.
func MoveTo(ctx context.Context, s storage.Settings, postgres string) error {
	location, err := s.Location()
	if err != nil {
		return err
	}
	if store.IsPostgres(location) || !store.IsPostgres(postgres) {
		return errors.New("a move is from SQLite, given by --data-dir, to the postgres:// URL given by --to; " +
			"unset TFGUARD_DATABASE if it names the target")
	}
	unlock, err := s.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	source, err := s.Connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return importInto(ctx, storage.Settings{Database: postgres}, source, func(tx *store.Tx) error {
		if err := tx.Requeue(ctx); err != nil {
			return err
		}
		if err := tx.AuditOK(ctx, User, "database.move", "from SQLite"); err != nil {
			return err
		}
		// Before the commit, so that there is no moment at which both could serve.
		return storage.MarkMoved(location)
	})
}

// importInto copies source into an empty database and calls finish, all in one transaction.
func importInto(ctx context.Context, s storage.Settings, source *store.Store, finish func(*store.Tx) error) error {
	// Import checks this too, but the migrations before it must not touch somebody else's database.
	target, err := s.OpenUnmigrated(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(target.RequireEmpty(ctx), target.Close()); err != nil {
		return err
	}
	return update(ctx, s, func(tx *store.Tx) error {
		if err := tx.Import(ctx, source); err != nil {
			return err
		}
		return finish(tx)
	})
}

// openCopy copies a backup and migrates the copy, so that the backup itself never changes.
func openCopy(ctx context.Context, path, copyPath string) (*store.Store, error) {
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		return nil, errors.New("it is a database with changes in its -wal file; " +
			"`tfguard admin backup` makes a backup of it")
	}
	if err := fileutil.Copy(path, copyPath); err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, copyPath)
	if err != nil {
		return nil, fmt.Errorf("this is not a tfguard database, or it is damaged: %w", err)
	}
	_, err = db.SchemaVersion(ctx)
	if err == nil {
		err = db.Migrate(ctx, worker.Migrate)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func sqliteAt(path string) storage.Settings { return storage.Settings{Database: "sqlite://" + path} }
