package serve

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/server/admin"
	"github.com/tfguard/tfguard/internal/server/storage"
)

func adminCommand(a *app.App) *cobra.Command {
	cmd := cmdline.Group("admin", "Work on a server's database directly, without a token",
		adminTokenCommand(a), backupCommand(a), restoreCommand(a), quarantineCommand(a), moveCommand(a), rotateKeyCommand(a))
	cmd.GroupID = app.GroupServer
	return cmd
}

func adminTokenCommand(a *app.App) *cobra.Command {
	var user string
	cmd := databaseCommand(a, &cobra.Command{
		Use:   "token",
		Short: "Print a new admin token, for when the last one is lost",
		Args:  cobra.NoArgs,
	}, func(ctx context.Context, s storage.Settings, _ []string) (string, error) {
		return admin.NewToken(ctx, s, user)
	})
	cmd.Flags().StringVar(&user, "user", "admin", "the `name` of the token's user")
	return cmd
}

const quarantined = "Every cluster is held, and every unfinished run has ended. Plan each cluster, " +
	"check that its state fits what exists, and then recover it."

// databaseCommand completes a command that works on a database which exists, and prints what work returns.
func databaseCommand(
	a *app.App, cmd *cobra.Command, work func(context.Context, storage.Settings, []string) (string, error),
) *cobra.Command {
	var settings storage.Settings
	addStorageFlags(cmd, &settings)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := readEnvironment(a, cmd, &settings, "to", "user"); err != nil {
			return err
		}
		if err := settings.RequireDatabase(); err != nil {
			return err
		}
		result, err := work(cmd.Context(), settings, args)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(a.Out, result)
		return err
	}
	return cmd
}

func backupCommand(a *app.App) *cobra.Command {
	return databaseCommand(a, &cobra.Command{
		Use:   "backup FILE",
		Short: "Write a snapshot of the database to a new file, while servers run",
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, s storage.Settings, args []string) (string, error) {
		return "Wrote " + args[0] + ". It does not hold the encryption key, and is of no use without it.",
			admin.Backup(ctx, s, a.Abs(args[0]))
	})
}

func restoreCommand(a *app.App) *cobra.Command {
	var (
		settings storage.Settings
		exact    bool
	)
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill an empty database from a backup",
		Long: `Fill an empty database, of either kind, from a backup.

Runs may have been carried out since the backup, so every cluster is held and
every unfinished run is ended, unless you pass --exact.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := readEnvironment(a, cmd, &settings, "exact"); err != nil {
				return err
			}
			if err := admin.Restore(cmd.Context(), settings, a.Abs(args[0]), exact); err != nil {
				return err
			}
			fmt.Fprintln(a.Out, "Restored. Start the server with the encryption key that it had at the backup.")
			if !exact {
				fmt.Fprintln(a.Out, quarantined)
			}
			return nil
		},
	}
	addStorageFlags(cmd, &settings)
	cmd.Flags().BoolVar(&exact, "exact", false,
		"hold nothing and keep the queue; only if no server has run since the backup")
	return cmd
}

func quarantineCommand(a *app.App) *cobra.Command {
	return databaseCommand(a, &cobra.Command{
		Use:   "quarantine",
		Short: "Hold every cluster and end every unfinished run, after a restore by other tools",
		Args:  cobra.NoArgs,
	}, func(ctx context.Context, s storage.Settings, _ []string) (string, error) {
		return quarantined, admin.Quarantine(ctx, s)
	})
}

func moveCommand(a *app.App) *cobra.Command {
	var target string
	cmd := databaseCommand(a, &cobra.Command{
		Use:   "move --to URL",
		Short: "Move a stopped server from SQLite to an empty PostgreSQL database",
		Args:  cobra.NoArgs,
	}, func(ctx context.Context, s storage.Settings, _ []string) (string, error) {
		return "Moved. Start each replica with --database and TFGUARD_ENCRYPTION_KEY; " +
				"a key that the server made itself is in its data directory, as " + storage.KeyFile + ".",
			admin.MoveTo(ctx, s, target)
	})
	cmd.Flags().StringVar(&target, "to", "", "the new database's postgres:// `URL`")
	return cmd
}

func rotateKeyCommand(a *app.App) *cobra.Command {
	return databaseCommand(a, &cobra.Command{
		Use:   "rotate-key",
		Short: "Encrypt everything with the current key, so that the old ones can go",
		Long: `Encrypt everything with TFGUARD_ENCRYPTION_KEY, so that the keys in
TFGUARD_OLD_ENCRYPTION_KEYS are no longer needed.

Replicas on PostgreSQL go on running, once they all encrypt with the new key.
A server on SQLite must be stopped. It is safe to interrupt, and to run again.`,
		Args: cobra.NoArgs,
	}, func(ctx context.Context, s storage.Settings, _ []string) (string, error) {
		r, err := admin.RotateKeys(ctx, s)
		if len(r.Retired) == 0 {
			return "Everything is already encrypted with the current key.", err
		}
		return fmt.Sprintf("Encrypted %d values again. Only earlier backups still need the key %s.",
			r.Values, strings.Join(r.Retired, " or ")), err
	})
}
