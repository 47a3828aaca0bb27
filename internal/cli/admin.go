package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/server/admin"
	"github.com/tfguard/tfguard/internal/server/storage"
)

func (a *app) adminCommand() *cobra.Command {
	cmd := commandGroup("admin", "Work on a server's database directly, without a token",
		a.adminTokenCommand(), a.backupCommand(), a.restoreCommand(), a.quarantineCommand(), a.moveCommand(), a.rotateKeyCommand())
	cmd.GroupID = groupServer
	return cmd
}

func (a *app) adminTokenCommand() *cobra.Command {
	var user string
	cmd := a.databaseCommand(&cobra.Command{
		Use:   "token",
		Short: "Print a new admin token, for when the last one is lost",
		Args:  cobra.NoArgs,
	}, func(ctx context.Context, s storage.Settings, _ []string) (string, error) {
		return admin.NewToken(ctx, s, user)
	})
	cmd.Flags().StringVar(&user, "user", "admin", "the `name` of the token's user")
	return cmd
}
