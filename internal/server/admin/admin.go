// Package admin has the operations that work on a database directly, without a running server or a token.
package admin

import (
	"context"
	"errors"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/service"
	"github.com/tfguard/tfguard/internal/server/storage"
	"github.com/tfguard/tfguard/internal/server/store"
	"github.com/tfguard/tfguard/internal/server/worker"
)

// User is the name under which these operations appear in the audit trail.
const User = "(tfguard admin)"

// Quarantine holds every cluster and ends every unfinished run, after a restore with other tools.
func Quarantine(ctx context.Context, s storage.Settings) error {
	return update(ctx, s, func(tx *store.Tx) error { return tx.Quarantine(ctx, User) })
}

// RotateKeys encrypts everything with the current key, so that the old ones are no longer needed.
func RotateKeys(ctx context.Context, s storage.Settings) (store.Rotation, error) {
	unlock, err := s.Lock()
	if err != nil {
		return store.Rotation{}, err
	}
	defer unlock()
	db, err := s.Open(ctx)
	if err != nil {
		return store.Rotation{}, err
	}
	defer func() { _ = db.Close() }()
	return db.RotateKeys(ctx, User)
}

func update(ctx context.Context, s storage.Settings, change func(*store.Tx) error) error {
	db, err := s.Connect(ctx)
	if err != nil {
		return err
	}
	err = worker.AttachQueue(db)
	if err == nil {
		err = db.Update(ctx, change)
	}
	return errors.Join(err, db.Close())
}

// NewToken makes an admin token for the user, and returns its secret.
func NewToken(ctx context.Context, s storage.Settings, user string) (secret string, err error) {
	db, err := s.Connect(ctx)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	local := api.Principal{User: User, Role: api.Admin}
	token, err := (&service.Service{Store: db}).CreateToken(ctx, local, api.NewToken{User: user, Role: api.Admin})
	return token.Token, err
}
