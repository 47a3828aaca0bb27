package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server"
	"github.com/tfguard/tfguard/internal/server/service"
	"github.com/tfguard/tfguard/internal/server/store"
)

func (a *app) adminCommand() *cobra.Command {
	cmd := commandGroup("admin", "Work on a server's database directly, without a token",
		a.adminTokenCommand(), a.backupCommand(), a.restoreCommand(), a.quarantineCommand(), a.moveCommand(), a.rotateKeyCommand())
	cmd.GroupID = groupServer
	return cmd
}

func (a *app) adminTokenCommand() *cobra.Command {
	var (
		storage server.Storage
		user    string
	)
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Print a new admin token, for when the last one is lost",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := readServerEnvironment(cmd, &storage, "user"); err != nil {
				return err
			}
			return a.adminToken(cmd.Context(), storage, user)
		},
	}
	addStorageFlags(cmd, &storage)
	cmd.Flags().StringVar(&user, "user", "admin", "the `name` of the token's user")
	return cmd
}

func (a *app) adminToken(ctx context.Context, storage server.Storage, user string) (err error) {
	if err := requireDatabase(storage); err != nil {
		return err
	}
	db, err := storage.Connect(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	local := api.Principal{User: server.LocalAdmin, Role: api.Admin}
	token, err := (&service.Service{Store: db}).CreateToken(ctx, local, api.NewToken{User: user, Role: api.Admin})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(a.Out, token.Token)
	return err
}

// requireDatabase keeps a mistyped --data-dir from becoming a new, empty database.
func requireDatabase(storage server.Storage) error {
	location, err := storage.Location()
	if err != nil || store.IsPostgres(location) {
		return err
	}
	if _, err := os.Stat(location); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s; give the --data-dir or --database that the server has", location)
	}
	return nil
}
