package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/workspace/config"
)

func (a *app) hookCommand() *cobra.Command {
	var lockTimeout time.Duration
	cmd := &cobra.Command{
		Use:               "hook NAME",
		Short:             "Run one hook now, under the cluster's lock",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: offer(a.hookNames),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.hook(cmd.Context(), args[0], lockTimeout) },
	}
	cmd.Flags().DurationVar(&lockTimeout, "lock-timeout", 0, "wait this long for a locked cluster")
	return cmd
}

func (a *app) hook(ctx context.Context, name string, lockTimeout time.Duration) error {
	t, err := a.target()
	if err != nil {
		return err
	}
	unlock, err := t.cluster.Lock(ctx, string(report.RunHook), lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	hooks := t.hooks(a.Out)
	empty := (&policy.Judgement{Verdict: report.Allowed}).Report(report.RunHook, policy.Intent{Cluster: t.cluster.Name}, &plan.File{})
	return hooks.RunNow(ctx, name, empty)
}

func (a *app) hookNames() (names []string) {
	if settings, err := config.Load(a.dir); err == nil {
		for _, h := range settings.Hooks {
			names = append(names, h.Name)
		}
	}
	return names
}
