package guard

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/run"
)

type applyOptions struct {
	runOptions
	autoApprove bool
}

func applyCommand(a *app.App) *cobra.Command {
	var o applyOptions
	cmd := &cobra.Command{
		Use:   "apply [PLANFILE]",
		Short: "Plan, judge, and apply the very plan that was judged",
		Long: `Plan, judge, and apply the very plan that was judged.

A plan that deletes or replaces anything is refused, and the refusal gives the
command that allows exactly that. A PLANFILE from 'plan -out' is judged again.`,
		GroupID:     app.GroupGuard,
		Annotations: map[string]string{app.UsesServer: ""},
		Args:        cobra.MaximumNArgs(1),
		RunE:        func(cmd *cobra.Command, args []string) error { return runApply(cmd.Context(), a, &o, args) },
	}
	o.register(cmd)
	o.registerServerFlags(cmd)
	cmdline.AddEngineFlags(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.autoApprove, "auto-approve", false,
			"do not ask for approval at a terminal; it never allows destruction")
	})
	return cmd
}

func runApply(ctx context.Context, a *app.App, o *applyOptions, args []string) error {
	req := run.Request{Operation: report.Apply}
	if len(args) > 0 {
		if args[0] == "" {
			return errors.New("the plan file's name is empty")
		}
		req.PlanFile = args[0]
	}
	c, err := newRun(ctx, a, &o.runOptions, req)
	if err != nil {
		return err
	}
	var approve run.Approver
	if a.Interactive() && !o.autoApprove && req.PlanFile == "" {
		approve = c.approveApply
	}
	_, err = c.execute(ctx, approve)
	return err
}

func (c *runCommand) approveApply(ctx context.Context, r *report.Report) error {
	if !r.Changes {
		return nil
	}
	if !c.options.input {
		return errors.New("-input=false leaves no way to ask for approval, so nothing was changed; add -auto-approve")
	}
	return c.confirm(ctx, r, fmt.Sprintf("Apply this plan to cluster %s? Only 'yes' will do:", r.Cluster), "yes")
}
