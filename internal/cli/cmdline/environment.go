package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/engine/proc"
)

const initVariable = "TF_CLI_ARGS_init"

// The flags of init that the implicit init honours, and those that it has no use for since it asks nothing and
// writes no state. The latter must not reach the plan.
var (
	honouredInitFlags = []string{
		"backend-config", "plugin-dir", "upgrade", "lockfile", "reconfigure", "ignore-remote-version", "test-directory",
	}
	needlessInitFlags = []string{
		"input", "no-color", "lock", "lock-timeout", "compact-warnings", "consolidate-warnings", "consolidate-errors",
	}
)

// flagsFromEnvironment reads TF_CLI_ARGS* for a command that may run init. They may
// hold the engine's flags only: a fingerprint or a confirmation must be typed.
func flagsFromEnvironment(cmd *cobra.Command, env proc.Env) (all []Flag, err error) {
	if cmd.Flag("backend-config") == nil {
		return nil, nil
	}
	variables := []string{initVariable}
	if cmd.Flag("refresh") != nil {
		variables = append(variables, argsVariables(cmd.Name())...)
	}
	for _, variable := range variables {
		flags, err := flagsFromVariable(cmd, env, variable)
		if err != nil {
			return nil, err
		}
		all = append(all, flags...)
	}
	return all, nil
}

func flagsFromVariable(cmd *cobra.Command, env proc.Env, variable string) (kept []Flag, err error) {
	words, err := wordsOf(env, variable)
	if err == nil && variable == initVariable {
		words, err = checkInitFlags(words)
	}
	if err != nil {
		return nil, err
	}
	if variable == initVariable {
		cmd, _, _ = findCommand(cmd.Root(), []string{"plan"}) // which has all of init's flags, also the needless ones
	}
	flags, operands, err := splitFlags(cmd, words)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", variable, err)
	}
	if len(operands) > 0 {
		return nil, fmt.Errorf("%s may hold flags only", variable)
	}
	for _, flag := range flags {
		if !flag.OfEngine {
			return nil, fmt.Errorf("%s: --%s is tfguard's own flag, and is never read from there", variable, flag.Name)
		}
		if variable != initVariable || slices.Contains(honouredInitFlags, flag.Name) {
			flag.From = variable
			kept = append(kept, flag)
		}
	}
	return kept, nil
}

// checkInitFlags refuses what the implicit init cannot do, and leaves out what only repeats the engine's defaults.
func checkInitFlags(words []string) ([]string, error) {
	defaults := []string{"-get", "-get=true", "-backend", "-backend=true"}
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(defaults, word) })
	if err := CheckForbidden(words); err != nil {
		return nil, fmt.Errorf("%s: %w", initVariable, err)
	}
	for _, word := range words {
		if IsFlag(word) && !slices.Contains(slices.Concat(honouredInitFlags, needlessInitFlags), flagName(word)) {
			return nil, fmt.Errorf("%s: the implicit init cannot honour -%s, since it only prepares this run; "+
				"give that flag to `tfguard init` instead", initVariable, flagName(word))
		}
	}
	return words, nil
}

// EnvironmentArgs returns the arguments that TF_CLI_ARGS* add to an engine command.
func EnvironmentArgs(env proc.Env, command []string) (args []string, err error) {
	for _, variable := range argsVariables(command...) {
		words, err := wordsOf(env, variable)
		if err != nil {
			return nil, err
		}
		args = append(args, words...)
	}
	return args, nil
}

// argsVariables names the variables that add arguments to an engine command, in the order in which they do.
func argsVariables(command ...string) []string {
	return []string{"TF_CLI_ARGS_" + strings.ReplaceAll(strings.Join(command, "_"), "-", "_"), "TF_CLI_ARGS"}
}

func wordsOf(env proc.Env, variable string) ([]string, error) {
	value := env.Get(variable)
	if value == "" {
		return nil, nil
	}
	parser := shellwords.NewParser()
	words, err := parser.Parse(value)
	if err != nil || parser.Position >= 0 { // it stops at a shell's operator
		return nil, fmt.Errorf("%s cannot be split into arguments; check its quotes", variable)
	}
	return words, nil
}
