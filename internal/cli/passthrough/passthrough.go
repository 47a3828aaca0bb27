// Package passthrough has the engine's commands that cannot destroy anything, and so reach it unchanged.
package passthrough

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/run/local"
)

// engineCommand is one of the engine's top-level commands.
type engineCommand struct {
	name, summary string
	access        local.Access
	// subcommands, if there are any, are the only ones that pass.
	subcommands []string
	// evaluates is set if the command always needs the cluster's values.
	evaluates bool
}

var engineCommands = []engineCommand{
	{name: "init", summary: "Prepare the directory", evaluates: true},
	{name: "validate", summary: "Check the configuration"},
	{name: "fmt", summary: "Format the configuration"},
	{name: "get", summary: "Install modules"},
	{name: "modules", summary: "List the modules"},
	{name: "metadata", summary: "Describe the engine's functions", subcommands: []string{"functions"}},
	{name: "login", summary: "Get credentials for a host"},
	{name: "logout", summary: "Remove the credentials for a host"},
	{
		name: "workspace", summary: "List, show, select or make workspaces",
		subcommands: []string{"list", "show", "select", "new"},
	},
	{name: "providers", summary: "Show the providers", access: local.ReadsState},
	{name: "graph", summary: "Draw the dependency graph", access: local.ReadsState},
	{name: "show", summary: "Show the state or a saved plan", access: local.ReadsState},
	{
		name: "state", summary: "List, show or pull the state", access: local.ReadsState,
		subcommands: []string{"list", "show", "pull", "identities"},
	},
	{name: "console", summary: "Try expressions", access: local.ReadsState, evaluates: true},
	{name: "query", summary: "Search for existing objects", access: local.ReadsState, evaluates: true},
	{name: "import", summary: "Adopt an existing object", access: local.WritesState, evaluates: true},
	{name: "taint", summary: "Mark an object for replacement", access: local.WritesState},
	{name: "force-unlock", summary: "Release a stuck backend lock", access: local.WritesState},
	// These exist only to say why they are refused.
	{name: "refresh"},
	{name: "stacks"},
}

// forbidden are the engine's commands that could lose objects without a policy check, with what to do instead.
var forbidden = map[string]string{
	"refresh": "it drops vanished objects from state without a policy check; run `tfguard apply -refresh-only`",
	"stacks": "a stack is planned and applied remotely, where tfguard cannot read the plan; " +
		"run the engine itself for this",
	"state rm": "it removes resources from state without a policy check; " +
		"write a `removed` block with `destroy = false` and run `tfguard apply`",
	"state mv": "it moves resources without a policy check; " +
		"write a `moved` block, or let `tfguard fix` write it, and run `tfguard apply`",
	"state push": "it overwrites the state without a policy check; " +
		"use `import` and `removed` blocks and run `tfguard apply`",
	"state replace-provider": "it rewrites the state without a policy check; run the engine itself for this",
	"workspace delete": "it can drop the state of a whole cluster; " +
		"the engine itself deletes a workspace that is empty",
}

// Commands returns the group's commands.
func Commands(a *app.App) []*cobra.Command {
	commands := []*cobra.Command{outputCommand(a), untaintCommand(a), versionCommand(a)}
	for _, e := range engineCommands {
		commands = append(commands, e.command(a))
	}
	return commands
}

func (e engineCommand) command(a *app.App) *cobra.Command {
	return &cobra.Command{
		Use:                e.name,
		Short:              e.summary,
		Hidden:             e.summary == "",
		GroupID:            app.GroupEngine,
		ValidArgs:          e.subcommands,
		Args:               cobra.ArbitraryArgs,
		DisableFlagParsing: true,
		RunE:               func(cmd *cobra.Command, args []string) error { return e.run(a, cmd, args) },
	}
}

func (e engineCommand) run(a *app.App, cmd *cobra.Command, args []string) error {
	c, err := e.parse(a, cmd, args)
	if err != nil {
		return err
	}
	root, err := a.Root()
	if err != nil {
		return err
	}
	err = root.PassThrough(cmd.Context(), c, a.In, a.Interactive())
	if status, failed := errors.AsType[engine.ExitStatus](err); failed {
		return app.ExitCode(status)
	}
	return err
}

// parse takes tfguard's own flags out of args, adds those of TF_CLI_ARGS*, and refuses what is forbidden.
func (e engineCommand) parse(a *app.App, cmd *cobra.Command, args []string) (c local.Command, err error) {
	args, err = cmdline.Extract(cmd.Root().PersistentFlags(), args)
	if err != nil {
		return c, err
	}
	c = local.Command{Verb: []string{e.name}, Access: e.access, Evaluates: e.evaluates}
	if (e.subcommands != nil || e.name == "providers") && len(args) > 0 && !cmdline.IsFlag(args[0]) {
		c.Verb, args = append(c.Verb, args[0]), args[1:]
	}
	if verb := strings.Join(c.Verb, " "); forbidden[verb] != "" {
		return c, cmdline.Forbidden(verb, forbidden[verb])
	}
	if e.subcommands != nil && !slices.Contains(e.subcommands, c.Verb[len(c.Verb)-1]) {
		return c, fmt.Errorf("`tfguard %s` must be followed by one of: %s", e.name, strings.Join(e.subcommands, ", "))
	}
	inherited, err := cmdline.EnvironmentArgs(a.Env, c.Verb)
	if err != nil {
		return c, err
	}
	args = append(inherited, args...)
	if err := cmdline.CheckForbidden(args); err != nil {
		return c, err
	}
	c.Help, c.MigratesState = cmdline.Has(args, "help"), cmdline.Has(args, "migrate-state")
	c.LockTimeout = lockTimeoutIn(args)

	// The checks before the command may open the backend too, and then need the same variables.
	variables := pflag.NewFlagSet("", pflag.ContinueOnError)
	cmdline.AddVariableFlags(variables, &c.Variables)
	c.Args, err = cmdline.Extract(variables, args)
	if err != nil {
		return c, err
	}
	return c, a.ReadStreamedVariables(cmd.Context(), c.Variables)
}

func lockTimeoutIn(args []string) time.Duration {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	timeout := flags.Duration("lock-timeout", 0, "")
	_, _ = cmdline.Extract(flags, args) // the engine objects to a bad one
	return *timeout
}
