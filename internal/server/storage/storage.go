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

	"github.com/tfguard/tfguard/internal/server/store"
	"github.com/tfguard/tfguard/internal/server/worker"
)

// The files that a server on SQLite keeps in its data directory, besides caches.
const (
	DatabaseFile = "tfguard.db"
	KeyFile      = "encryption.key"
)

// Settings say where a server's data is, and how it is encrypted. Callers make the paths absolute.
type Settings struct {
	DataDir string
	// Database is a postgres:// URL, or sqlite://PATH, or empty for SQLite in DataDir.
	Database string
	// EncryptionKey seals new values; OldKeys can only open.
	EncryptionKey string
	OldKeys       []string
}

// Location returns the PostgreSQL URL, or the path of the SQLite file.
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

// Connect opens and migrates the database. It loads no keys, so encrypted values cannot be read or written.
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
		return nil, errors.New("PostgreSQL needs TFGUARD_ENCRYPTION_KEY, the same on every replica; " +
			"`openssl rand -base64 32` makes one")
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

// RequireDatabase keeps a mistyped --data-dir from becoming a new, empty database.
func (s Settings) RequireDatabase() error {
	location, err := s.Location()
	if err != nil || store.IsPostgres(location) {
		return err
	}
	if _, err := os.Stat(location); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s; give the --data-dir or --database that the server has",
			location)
	}
	return nil
}
