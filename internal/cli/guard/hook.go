package guard

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/workspace/config"
)

func hookCommand(a *app.App) *cobra.Command {
	var lockTimeout time.Duration
	cmd := &cobra.Command{
		Use:               "hook NAME",
		Short:             "Run one hook now, under the cluster's lock",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cmdline.Offer(func() []string { return hookNames(a.Dir) }),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := a.Root()
			if err != nil {
				return err
			}
			return root.RunHook(cmd.Context(), args[0], lockTimeout)
		},
	}
	cmd.Flags().DurationVar(&lockTimeout, "lock-timeout", 0, "wait this long for a locked cluster")
	return cmd
}

func hookNames(dir string) (names []string) {
	if settings, err := config.Load(dir); err == nil {
		for _, h := range settings.Hooks {
			names = append(names, h.Name)
		}
	}
	return names
}
