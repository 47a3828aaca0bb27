package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report/format"
)

// optionalString is a flag that may be left out, but not left empty: an unset
// variable in a script must not fall back on some default cluster.
type optionalString string

func (s *optionalString) String() string { return string(*s) }
func (*optionalString) Type() string     { return "string" }

func (s *optionalString) Set(value string) error {
	if value == "" {
		return errors.New("it is empty")
	}
	*s = optionalString(value)
	return nil
}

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
	flags.StringVar(&f.allowDestroy, "allow-destroy", "", "allow exactly the destruction that a refusal listed, by its `fingerprint`")
	flags.BoolVar(&f.strict, "strict", false, "ignore allow blocks, --allow-destroy and pack exclusions [TFGUARD_STRICT]")
	flags.StringArrayVar(&f.policies, "policy", nil, "add the policy at `path`, a file or a folder; repeatable [TFGUARD_POLICY]")
	f.format = format.Text
	flags.Func("format", "the report's `format`: "+strings.Join(format.Names(), ", "), func(name string) (err error) {
		f.format, err = format.Parse(name)
		return err
	})
	completeWith(cmd, "format", format.Names)
	addEngineFlags(cmd, func(flags *pflag.FlagSet) { flags.BoolVar(&f.noColor, "no-color", false, "write no colour") })
}

// settle checks the flags and adds the environment to them. A flag can only tighten what that sets.
func (f *judgeFlags) settle() error {
	// After a script's empty variable, the flag takes the plan file for its value.
	if _, err := os.Stat(f.allowDestroy); err == nil {
		return fmt.Errorf("--allow-destroy needs the fingerprint that a refusal gives, and %q is a file", f.allowDestroy)
	}
	if text := os.Getenv("TFGUARD_STRICT"); text != "" {
		strict, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("TFGUARD_STRICT is %q; set it to true or false", text)
		}
		f.strict = f.strict || strict
	}
	f.policies = slices.Concat(filepath.SplitList(os.Getenv("TFGUARD_POLICY")), f.policies)
	return nil
}

func (f *judgeFlags) loadPolicy(dir string) (*policy.Policy, error) {
	if err := f.settle(); err != nil {
		return nil, err
	}
	return policy.Load(dir, f.policies...)
}

// planFlags are the engine's flags for a plan, and for the init that may come before it.
type planFlags struct {
	options              engine.Options
	setup                engine.InitOptions
	refresh, lock, input bool
}

func (f *planFlags) register(cmd *cobra.Command) {
	addEngineFlags(cmd, func(flags *pflag.FlagSet) {
		o := &f.options
		addVariableFlags(flags, &o.Variables)
		flags.StringArrayVar(&o.Targets, "target", nil, "limit the plan to `address`; repeatable")
		if cmd.Name() != "destroy" {
			flags.StringArrayVar(&o.Replace, "replace", nil, "plan to replace `address`, which the guard then judges; repeatable")
			flags.BoolVar(&o.RefreshOnly, "refresh-only", false, "only bring the state up to date")
		}
		flags.BoolVar(&f.refresh, "refresh", true, "look for changes made outside the engine")
		flags.IntVar(&o.Parallelism, "parallelism", 10, "run at most `n` operations at once")
		flags.BoolVar(&f.lock, "lock", true, "take the backend's lock; tfguard's own is always taken")
		flags.DurationVar(&o.LockTimeout, "lock-timeout", 0, "wait this long for a locked cluster")
		flags.BoolVar(&f.input, "input", true, "ask for approval at a terminal; variables are never asked for")
		flags.BoolVar(&o.CompactWarnings, "compact-warnings", false, "shorten the engine's warnings")

		flags.StringArrayVar(&f.setup.BackendConfig, "backend-config", nil, "for init: a backend's `key=value`, or a file of them; repeatable")
		flags.StringArrayVar(&f.setup.PluginDirs, "plugin-dir", nil, "for init: take providers from `dir` only; repeatable")
		flags.BoolVar(&f.setup.Upgrade, "upgrade", false, "for init: upgrade modules and providers")
		flags.StringVar(&f.setup.Lockfile, "lockfile", "", "for init: the dependency lock file's `mode`, readonly")
	})
}

func addVariableFlags(flags *pflag.FlagSet, given *[]engine.Variable) {
	flags.Func("var", "set a variable, as `name=value`; repeatable", func(assignment string) error {
		*given = append(*given, engine.Variable{Assignment: assignment})
		return nil // checked later, since pflag would quote the value
	})
	flags.Func("var-file", "read variables from `file`; repeatable", func(path string) error {
		*given = append(*given, engine.Variable{File: path})
		return nil
	})
}

func (f *planFlags) resolve() (engine.Options, error) {
	o := f.options
	o.NoRefresh, o.NoLock = !f.refresh, !f.lock
	if o.Parallelism < 1 {
		return o, errors.New("-parallelism must be at least 1")
	}
	for _, v := range o.Variables {
		if v.File == "" && !strings.Contains(v.Assignment, "=") {
			return o, errors.New("-var takes name=value, and -var-file a file's path")
		}
	}
	for _, setting := range f.setup.BackendConfig {
		if ownDescriptor().MatchString(setting) {
			return o, fmt.Errorf("the engine cannot read -backend-config=%s through tfguard; give it a file, or <(COMMAND)", setting)
		}
	}
	return o, nil
}

// ownDescriptor matches the descriptors that the engine does not inherit. Its
// standard input is empty, which for a backend's settings would mean another state.
var ownDescriptor = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^/(dev/stdin|(dev|proc/self)/fd/[0-4])$`) })

const engineFlagAnnotation = "engine"

// addEngineFlags adds flags that the engine has too, which TF_CLI_ARGS may therefore hold.
func addEngineFlags(cmd *cobra.Command, define func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	define(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{engineFlagAnnotation: nil} })
	cmd.Flags().AddFlagSet(flags)
}

func isEngineFlag(flag *pflag.Flag) bool {
	_, ok := flag.Annotations[engineFlagAnnotation]
	return ok
}
