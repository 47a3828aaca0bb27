package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"

	"github.com/tfguard/tfguard/internal/server/store"
)

// Suffixes of the files beside a SQLite database.
const (
	LockSuffix  = ".lock"  // locked by its server
	movedSuffix = ".moved" // exists once the data lives in PostgreSQL
)

// Lock keeps servers away from a SQLite database, and fails if one is using it. On PostgreSQL it does nothing.
func (s Settings) Lock() (unlock func(), err error) {
	location, err := s.Location()
	if err != nil || store.IsPostgres(location) {
		return func() {}, err
	}
	lock := flock.New(location + LockSuffix)
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("a server is using %s; stop it first", location)
	}
	return func() { lock.Close() }, nil
}

// MarkMoved stops any server from opening the SQLite database at location again.
func MarkMoved(location string) error {
	const note = "The database beside this file was moved to PostgreSQL.\n"
	return os.WriteFile(location+movedSuffix, []byte(note), 0o600)
}

func checkNotMoved(location string) error {
	if store.IsPostgres(location) {
		return nil
	}
	if _, err := os.Stat(location + movedSuffix); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fmt.Errorf("%s was moved to PostgreSQL, so give --database; "+
		"only if no server has used the new database, remove %[1]s%s to go back", location, movedSuffix)
}
