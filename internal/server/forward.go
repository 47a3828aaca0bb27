package server

import (
	"context"

	"github.com/tfguard/tfguard/internal/server/admin"
)

// Quarantine is admin.Quarantine.
func (c Config) Quarantine(ctx context.Context) error { return admin.Quarantine(ctx, c.Settings) } // FORWARD: use admin.Quarantine
