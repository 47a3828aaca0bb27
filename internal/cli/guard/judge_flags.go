package guard

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report/format"
)

// judgeFlags are the flags of every command that judges a plan.
type judgeFlags struct {
	allowDestroy string
	strict       bool
	policies     []string
	format       format.Format
	noColor      bool
}

func (f *judgeFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.allowDestroy, "allow-destroy", "",
		"allow exactly the destruction that a refusal listed, by its `fingerprint`")
	flags.BoolVar(&f.strict, "strict", false,
		"ignore allow blocks, --allow-destroy and pack exclusions [TFGUARD_STRICT]")
	flags.StringArrayVar(&f.policies, "policy", nil,
		"add the policy at `path`, a file or a folder; repeatable [TFGUARD_POLICY]")
	f.format = format.Text
	cmdline.AddFormatFlag(cmd, &f.format, "the report's `format`", format.Names(), format.Parse)
	cmdline.AddEngineFlags(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.noColor, "no-color", false, "write no colour")
	})
}

// resolve checks the flags and adds the environment to them.
func (f *judgeFlags) resolve(a *app.App) (err error) {
	// In `--allow-destroy $EMPTY tfplan`, the plan file would become the flag's value.
	if _, err := os.Stat(a.Path(f.allowDestroy)); err == nil {
		return fmt.Errorf("--allow-destroy needs the fingerprint that a refusal gives, and %q is a file",
			f.allowDestroy)
	}
	f.strict, f.policies, err = a.PolicySettings(f.strict, f.policies)
	return err
}

func (f *judgeFlags) loadPolicy(ctx context.Context, a *app.App) (*policy.Policy, error) {
	if err := f.resolve(a); err != nil {
		return nil, err
	}
	// Compiling Rego can take long, and cannot be cancelled.
	return app.Interruptible(ctx, func() (*policy.Policy, error) { return policy.Load(a.Dir, f.policies...) })
}
