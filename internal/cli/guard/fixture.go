package guard

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/policy/fixture"
	"github.com/tfguard/tfguard/internal/run"
)

type fixtureFlags struct {
	judgeFlags
	full bool
}

func fixtureCommand(a *app.App) *cobra.Command {
	var f fixtureFlags
	cmd := &cobra.Command{
		Use:   "fixture FILE",
		Short: "Print a plan without its secrets, for a policy test",
		Long: `Print a plan without its secrets, for a policy test.

FILE is what check takes. The fixture keeps the plan's changes, and each secret
gets a stand-in, so that equal values stay equal and different ones different.
A secret that neither the provider nor the configuration calls sensitive cannot
be recognised: read the fixture before you commit it.`,
		GroupID: app.GroupGuard,
		RunE:    func(cmd *cobra.Command, args []string) error { return runFixture(cmd.Context(), a, &f, args) },
	}
	cmd.Flags().StringArrayVar(&f.policies, "policy", nil,
		"the fixture must keep its findings under the policy at `path` too; repeatable [TFGUARD_POLICY]")
	cmd.Flags().BoolVar(&f.full, "full", false,
		"keep the configuration, variables and states too; on if the policy has Rego")
	return cmd
}

func runFixture(ctx context.Context, a *app.App, f *fixtureFlags, args []string) error {
	if len(args) != 1 {
		return errors.New("fixture needs one plan: the output of `terraform show -json tfplan`, " +
			"or - for standard input")
	}
	root, err := a.Root()
	if err != nil {
		return err
	}
	rules, err := f.loadPolicy(ctx, a, root)
	if err != nil {
		return err
	}
	file, err := openPlan(ctx, a, root, args[0])
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	defer file.Close()

	masked, err := fixture.Make(file, f.full || rules.HasRego())
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	intent := root.Target().Intent(run.Request{Strict: f.strict})
	if err := fixture.Verify(ctx, rules, intent, file, masked); err != nil {
		a.PrintError(fmt.Errorf("warning: %w", err))
	}
	_, err = a.Out.Write(masked)
	return err
}
