package guard

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/run"
)

type planOptions struct {
	runOptions
	out                       cmdline.Optional
	destroy, detailedExitCode bool
}

func planCommand(a *app.App) *cobra.Command {
	var o planOptions
	cmd := &cobra.Command{
		Use:         "plan",
		Short:       "Plan, and say whether an apply would be allowed",
		GroupID:     app.GroupGuard,
		Annotations: map[string]string{app.UsesServer: ""},
		Args:        cmdline.FlagsOnly,
		RunE:        func(cmd *cobra.Command, _ []string) error { return runPlan(cmd.Context(), a, &o) },
	}
	o.register(cmd)
	o.registerServerFlags(cmd)
	cmdline.AddEngineFlags(cmd, func(flags *pflag.FlagSet) {
		flags.Var(&o.out, "out", "keep the engine's plan in `file`, whatever the verdict")
		flags.BoolVar(&o.destroy, "destroy", false, "preview a destroy")
		flags.BoolVar(&o.detailedExitCode, "detailed-exitcode", false,
			"exit with 2 if the plan is allowed and has changes")
	})
	return cmd
}

func runPlan(ctx context.Context, a *app.App, o *planOptions) error {
	c, err := newRun(ctx, a, &o.runOptions, run.Request{
		Operation: report.Plan, PreviewDestroy: o.destroy, Out: string(o.out),
	})
	if err != nil {
		return err
	}
	r, err := c.execute(ctx, nil)
	if err == nil && o.detailedExitCode && r.Changes {
		return app.ExitChanges
	}
	return err
}
