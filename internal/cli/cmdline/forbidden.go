package cmdline

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// forbiddenFlags are the engine's flags that could lose objects without a policy check, with what to do instead.
var forbiddenFlags = map[string]string{
	"state":     "it uses another state than the cluster's; use --cluster, or set `path` in a local backend block",
	"state-out": "it leaves the cluster's own state behind; use --cluster, or set `path` in a local backend block",
	"force-copy": "it overwrites the new backend's state without asking; " +
		"run `tfguard init -migrate-state` and answer its questions",
}

// Forbidden is the error for a command or flag of the engine's that tfguard refuses.
func Forbidden(what, why string) error { return fmt.Errorf("tfguard does not run `%s`: %s", what, why) }

// CheckForbidden refuses arguments that hold a forbidden flag.
func CheckForbidden(args []string) error {
	for _, arg := range args {
		if IsFlag(arg) && forbiddenFlags[flagName(arg)] != "" {
			return Forbidden("-"+flagName(arg), forbiddenFlags[flagName(arg)])
		}
	}
	return nil
}

// UnknownFlag explains a flag that the command lacks.
func UnknownFlag(cmd *cobra.Command, name string) error {
	plans := cmd.Flag("refresh") != nil
	switch {
	case forbiddenFlags[name] != "":
		return Forbidden("-"+name, forbiddenFlags[name])
	case name == "destroy" && cmd.Name() == "apply":
		return Forbidden("apply -destroy", "a destroy is confirmed by name; give the same flags to `tfguard destroy`")
	case (name == "json" || name == "json-into") && cmd.Flag("format") != nil:
		return fmt.Errorf("the engine's -%s is not supported here; use --format json", name)
	case name == "show-sensitive" && plans:
		return Forbidden("-show-sensitive", "it writes secrets to the run's log; "+
			"keep the plan with -out, and read it with `tfguard show -show-sensitive FILE`")
	case name == "chdir":
		return errors.New("-chdir goes before the command")
	}
	if plan, _, _ := findCommand(cmd.Root(), []string{"plan"}); plans && plan.Flags().Lookup(name) != nil {
		return fmt.Errorf("-%s has no meaning for `%s`; it is a flag of `tfguard plan`", name, cmd.CommandPath())
	}
	return fmt.Errorf("unknown flag -%s for `%s`; see `%[2]s --help`", name, cmd.CommandPath())
}
