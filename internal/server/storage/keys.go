package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tfguard/tfguard/internal/server/seal"
	"github.com/tfguard/tfguard/internal/server/store"
)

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

// keyFromFile reads the key file. It generates a missing one only for a database that never had a key.
func keyFromFile(ctx context.Context, db *store.Store, path string) (string, error) {
	if key, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		return string(key), err
	}
	ids, err := db.KeyIDs(ctx)
	if err != nil {
		return "", err
	}
	if len(ids) > 0 {
		return "", fmt.Errorf("the database is encrypted, but its encryption key is missing: "+
			"set TFGUARD_ENCRYPTION_KEY, or restore %s", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	key := seal.NewKey()
	_, err = file.WriteString(key + "\n")
	return key, errors.Join(err, file.Sync(), file.Close())
}
