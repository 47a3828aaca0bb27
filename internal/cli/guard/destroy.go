package guard

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/run"
)

type destroyOptions struct {
	runOptions
	confirm cmdline.Optional
}

func destroyCommand(a *app.App) *cobra.Command {
	var o destroyOptions
	cmd := &cobra.Command{
		Use:   "destroy",
		Short: "Destroy a cluster, confirmed by its name",
		Long: "Destroy a cluster, or its -targets, confirmed by its name. " +
			"Protect blocks and deny rules still hold.",
		GroupID:     app.GroupGuard,
		Annotations: map[string]string{app.UsesServer: ""},
		Args:        cmdline.FlagsOnly,
		RunE:        func(cmd *cobra.Command, _ []string) error { return runDestroy(cmd.Context(), a, &o) },
	}
	o.register(cmd)
	cmd.Flags().Var(&o.confirm, "confirm", "confirm the destroy with the cluster's `name`")
	cmdline.AddEngineFlags(cmd, func(flags *pflag.FlagSet) {
		flags.Bool("auto-approve", false, "accepted for the engine's sake; it never confirms a destroy")
	})
	return cmd
}

func runDestroy(ctx context.Context, a *app.App, o *destroyOptions) error {
	c, err := newRun(ctx, a, &o.runOptions, run.Request{Operation: report.Destroy, Confirm: string(o.confirm)})
	if err != nil {
		return err
	}
	var approve run.Approver
	if a.Interactive() && o.input && o.confirm == "" {
		approve = c.approveDestroy
	}
	_, err = c.execute(ctx, approve)
	return err
}

func (c *runCommand) approveDestroy(ctx context.Context, r *report.Report) error {
	question := fmt.Sprintf("This cannot be undone. To destroy cluster %s, type its name:", r.Cluster)
	return c.confirm(ctx, r, question, r.Cluster)
}
