// Package storage finds, locks and opens a server's database, and loads its encryption keys.
package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/tfguard/tfguard/internal/server/seal"
	"github.com/tfguard/tfguard/internal/server/store"
	"github.com/tfguard/tfguard/internal/server/worker"
)

// The files of the data directory that are not caches. They exist only with SQLite.
const (
	DatabaseFile = "tfguard.db"
	KeyFile      = "encryption.key"
)

// Settings say where a server's data is, and how it is encrypted.
type Settings struct {
	DataDir string
	// Database is a postgres:// URL, or sqlite://PATH, or empty for SQLite in DataDir.
	Database string
	// EncryptionKey seals new values; OldKeys can only open.
	EncryptionKey string
	OldKeys       []string
}

// Location returns what store.Open takes.
func (s Settings) Location() (string, error) {
	path, isSQLite := strings.CutPrefix(s.Database, "sqlite://")
	switch {
	case s.Database == "":
		return filepath.Join(s.DataDir, DatabaseFile), nil
	case store.IsPostgres(s.Database), isSQLite && path != "":
		return path, nil
	default:
		return "", errors.New("--database must be postgres://USER:PASSWORD@HOST/NAME or sqlite://PATH")
	}
}

// OpenUnmigrated opens the database and changes nothing in it.
func (s Settings) OpenUnmigrated(ctx context.Context) (*store.Store, error) {
	location, err := s.Location()
	if err != nil {
		return nil, err
	}
	if err := checkNotMoved(location); err != nil {
		return nil, err
	}
	return store.Open(ctx, location)
}

// Connect opens and migrates the database. Until it is given keys, it can read and write nothing sealed.
func (s Settings) Connect(ctx context.Context) (*store.Store, error) {
	db, err := s.OpenUnmigrated(ctx)
	if err != nil {
		return nil, err
	}
	if err := db.Migrate(ctx, worker.Migrate); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Open is Connect, with the keys checked against the database and set.
func (s Settings) Open(ctx context.Context) (*store.Store, error) {
	if store.IsPostgres(s.Database) && s.EncryptionKey == "" {
		return nil, errors.New("PostgreSQL needs TFGUARD_ENCRYPTION_KEY, the same on every replica; `openssl rand -base64 32` makes one")
	}
	db, err := s.Connect(ctx)
	if err != nil {
		return nil, err
	}
	keys, err := s.keyring(ctx, db)
	if err == nil {
		err = db.UseKeys(ctx, keys)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (s Settings) keyring(ctx context.Context, db *store.Store) (*seal.Keyring, error) {
	key, source := s.EncryptionKey, "TFGUARD_ENCRYPTION_KEY"
	if key == "" {
		source = filepath.Join(s.DataDir, KeyFile)
		var err error
		if key, err = keyFromFile(ctx, db, source); err != nil {
			return nil, err
		}
	}
	if _, err := seal.NewKeyring(key); err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	keys, err := seal.NewKeyring(key, s.OldKeys...)
	if err != nil {
		return nil, fmt.Errorf("TFGUARD_OLD_ENCRYPTION_KEYS: %w", err)
	}
	return keys, nil
}

// keyFromFile makes the key at the first start, and never for a database that has had one.
func keyFromFile(ctx context.Context, db *store.Store, path string) (string, error) {
	if key, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		return string(key), err
	}
	ids, err := db.KeyIDs(ctx)
	if err != nil {
		return "", err
	}
	if len(ids) > 0 {
		return "", fmt.Errorf("the database is encrypted, but its encryption key is missing: set TFGUARD_ENCRYPTION_KEY, or restore %s", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	key := seal.NewKey()
	_, err = file.WriteString(key + "\n")
	return key, errors.Join(err, file.Sync(), file.Close())
}

// The files beside a SQLite database.
const (
	LockSuffix  = ".lock"  // locked by its server
	MovedSuffix = ".moved" // there once its data lives in PostgreSQL
)

// Lock takes the lock that a server has on its SQLite file. PostgreSQL has none.
func (s Settings) Lock() (unlock func(), err error) {
	location, err := s.Location()
	if err != nil || store.IsPostgres(location) {
		return func() {}, err
	}
	lock := flock.New(location + LockSuffix)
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
	if _, err := os.Stat(location + MovedSuffix); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fmt.Errorf("%s was moved to PostgreSQL, so give --database; only if no server has used the new database, remove %[1]s%s to go back", location, MovedSuffix)
}

// RequireDatabase keeps a mistyped --data-dir from becoming a new, empty database.
func (s Settings) RequireDatabase() error {
	location, err := s.Location()
	if err != nil || store.IsPostgres(location) {
		return err
	}
	if _, err := os.Stat(location); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s; give the --data-dir or --database that the server has", location)
	}
	return nil
}
