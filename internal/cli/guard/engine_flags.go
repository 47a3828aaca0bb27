package guard

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/text/hclfile"
)

// engineFlags are the engine's flags for a plan, for its apply, and for the init that may come before it.
type engineFlags struct {
	variables                 []engine.Variable
	options                   engine.Options
	setup                     engine.InitOptions
	targetFiles, excludeFiles []string
	refresh, lock, input      bool
}

func (f *engineFlags) register(cmd *cobra.Command) {
	cmdline.AddEngineFlags(cmd, func(flags *pflag.FlagSet) {
		f.registerPlanning(flags, cmd.Name())
		f.registerRunning(flags, cmd.Name())
		f.registerInit(flags)
	})
}

func (f *engineFlags) registerPlanning(flags *pflag.FlagSet, command string) {
	o := &f.options
	cmdline.AddVariableFlags(flags, &f.variables)
	flags.StringArrayVar(&o.Targets, "target", nil, "limit the plan to `address`; repeatable")
	flags.StringArrayVar(&f.targetFiles, "target-file", nil, "limit the plan to the addresses in `file`; repeatable")
	forward(flags, &o.PlanFlags, "exclude", "OpenTofu: leave out `address` and its dependants; repeatable")
	flags.StringArrayVar(&f.excludeFiles, "exclude-file", nil,
		"OpenTofu: leave out the addresses in `file`; repeatable")
	flags.BoolVar(&f.refresh, "refresh", true, "look for changes made outside the engine")
	if command == "destroy" {
		return
	}
	flags.StringArrayVar(&o.Replace, "replace", nil,
		"plan to replace `address`, which the guard then judges; repeatable")
	flags.BoolVar(&o.RefreshOnly, "refresh-only", false, "only bring the state up to date")
	forward(flags, &o.PlanFlags, "invoke", "Terraform: plan only to invoke the action at `address`")
	if command == "plan" {
		forward(flags, &o.PlanFlags, "generate-config-out", "write configuration for import blocks to the new `file`")
	}
}

func (f *engineFlags) registerRunning(flags *pflag.FlagSet, command string) {
	o := &f.options
	flags.IntVar(&o.Parallelism, "parallelism", 10, "run at most `n` operations at once")
	flags.BoolVar(&f.lock, "lock", true, "take the backend's lock; tfguard's own is always taken")
	f.registerLocking(flags)
	flags.BoolVar(&f.input, "input", true, "ask for approval at a terminal; variables are never asked for")
	forwardBool(flags, &o.SharedFlags, "compact-warnings", false, "shorten the engine's warnings")
	forwardBool(flags, &o.SharedFlags, "concise", false, "OpenTofu: print no progress")
	forwardBool(flags, &o.SharedFlags, "consolidate-warnings", true, "OpenTofu: merge similar warnings")
	forwardBool(flags, &o.SharedFlags, "consolidate-errors", false, "OpenTofu: merge similar errors")
	forward(flags, &o.SharedFlags, "deprecation", "OpenTofu: the `scope` of deprecation warnings, such as module:local")
	if command == "apply" || command == "destroy" {
		forward(flags, &o.ApplyFlags, "backup", "keep a local state's previous version in `file`")
		forwardBool(flags, &o.ApplyFlags, "suppress-forget-errors", false,
			"OpenTofu: do not fail a destroy that forgets objects")
	}
}

func (f *engineFlags) registerLocking(flags *pflag.FlagSet) {
	flags.DurationVar(&f.options.LockTimeout, "lock-timeout", 0, "wait this long for a locked cluster")
}

func (f *engineFlags) registerInit(flags *pflag.FlagSet) {
	s := &f.setup
	flags.StringArrayVar(&s.BackendConfig, "backend-config", nil,
		"for init: a backend's `key=value`, or a file of them; repeatable")
	flags.StringArrayVar(&s.PluginDirs, "plugin-dir", nil, "for init: take providers from `dir` only; repeatable")
	flags.BoolVar(&s.Upgrade, "upgrade", false, "for init: upgrade modules and providers")
	flags.BoolVar(&s.Reconfigure, "reconfigure", false, "for init: take a changed backend as it is, and move no state")
	forward(flags, &s.Flags, "lockfile", "for init: the dependency lock file's `mode`, readonly")
	forward(flags, &s.Flags, "test-directory", "for init: the `dir` of the engine's tests")
	forwardBool(flags, &s.Flags, "ignore-remote-version", false, "for init: accept a remote workspace's other version")
}

// forward defines a flag that reaches the engine as it is.
func forward(flags *pflag.FlagSet, to *[]string, name, usage string) {
	flags.Func(name, usage, func(value string) error {
		*to = append(*to, "-"+name+"="+value)
		return nil
	})
}

// forwardBool passes a switch on only if it differs from the default: the engine rejects some in the form -name=false.
func forwardBool(flags *pflag.FlagSet, to *[]string, name string, byDefault bool, usage string) {
	changed := "-" + name
	if byDefault {
		changed += "=false"
	}
	flags.BoolFunc(name, usage, func(text string) error {
		value, err := strconv.ParseBool(text)
		*to = slices.DeleteFunc(*to, func(flag string) bool { return flag == changed })
		if value != byDefault {
			*to = append(*to, changed)
		}
		return err
	})
}

// resolve checks the flags, and reads the files of addresses that they name.
func (f *engineFlags) resolve(ctx context.Context, a *app.App) (engine.Options, error) {
	o := f.options
	o.NoRefresh, o.NoLock = !f.refresh, !f.lock
	if o.Parallelism < 1 {
		return o, errors.New("-parallelism must be at least 1")
	}
	if err := f.checkInputs(); err != nil {
		return o, err
	}
	targets, err := readAddresses(ctx, a, f.targetFiles)
	if err != nil {
		return o, fmt.Errorf("-target-file: %w", err)
	}
	o.Targets = append(o.Targets, targets...)
	excluded, err := readAddresses(ctx, a, f.excludeFiles)
	if err != nil {
		return o, fmt.Errorf("-exclude-file: %w", err)
	}
	for _, address := range excluded {
		o.PlanFlags = append(o.PlanFlags, "-exclude="+address)
	}
	return o, nil
}

// checkInputs checks the variables and the backend's settings.
func (f *engineFlags) checkInputs() error {
	for _, v := range f.variables {
		if v.File == "" && !strings.Contains(v.Assignment, "=") {
			return errors.New("-var takes name=value, and -var-file a file's path")
		}
	}
	for _, setting := range f.setup.BackendConfig {
		if ownDescriptor().MatchString(setting) {
			return fmt.Errorf("the engine cannot read -backend-config=%s through tfguard; give it a file, "+
				"or <(COMMAND)", setting)
		}
	}
	return nil
}

// readAddresses reads files of one address a line, with # comments. tfguard reads them because the engine
// may run twice, and a pipe would be empty the second time.
func readAddresses(ctx context.Context, a *app.App, files []string) (addresses []string, err error) {
	for _, file := range files {
		text, err := app.Interruptible(ctx, func() ([]byte, error) { return hclfile.ReadText(a.Path(file)) })
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			if line != "" && !strings.HasPrefix(line, "#") {
				addresses = append(addresses, line)
			}
		}
	}
	if len(files) > 0 && len(addresses) == 0 {
		return nil, errors.New("the file holds no address, so the engine would act on the whole cluster")
	}
	return addresses, nil
}

// ownDescriptor matches the descriptors that the engine does not inherit. Its
// standard input is empty, which for a backend's settings would mean another state.
var ownDescriptor = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^/(dev/stdin|(dev|proc/self)/fd/[0-4])$`)
})
