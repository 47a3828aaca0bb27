package passthrough

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/run/local"
	"github.com/tfguard/tfguard/internal/run/outputs"
)

var output = engineCommand{
	name: "output", summary: "Show the cluster's outputs, or hand them to another tool", access: local.ReadsState,
}

type outputOptions struct {
	format        outputs.Format
	showSensitive bool
	// names, if there are any, are the only outputs to write.
	names []string
}

func outputCommand(a *app.App) *cobra.Command {
	var o outputOptions
	cmd := output.command(a)
	cmd.Annotations = map[string]string{app.UsesServer: ""}
	cmd.Use = "output [NAME...]"
	cmd.Long = `Show the cluster's outputs, or hand them to another tool.

Without --format this is the engine's own output, with its -json and -raw.
With it, sensitive outputs are left out unless --show-sensitive is given.`
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmdline.Has(args, "help") || cmdline.Has(args, "h") {
			return cmd.Help()
		}
		if a.Remote() {
			return outputOnServer(a, cmd, &o, args)
		}
		if !cmdline.Has(args, "format") {
			return output.run(a, cmd, args)
		}
		return formatOutputs(a, cmd, &o, args)
	}

	cmdline.AddFormatFlag(cmd, &o.format, "write the outputs in `format`", outputs.Formats(), outputs.ParseFormat)
	flags := cmd.Flags()
	flags.BoolVar(&o.showSensitive, "show-sensitive", false, "include sensitive outputs, in any format but configmap")
	flags.Bool("no-color", false, "write no colour")
	return cmd
}

// parse reads the flags that cobra leaves alone, since without --format they are the engine's.
func (o *outputOptions) parse(cmd *cobra.Command, args []string) (err error) {
	for _, name := range []string{"json", "raw"} {
		if cmdline.Has(args, name) && cmdline.Has(args, "format") {
			return fmt.Errorf("-%s is the engine's own format; give it or --format, not both", name)
		}
	}
	o.names, err = cmdline.ParseFlags(cmd, args)
	return err
}

func formatOutputs(a *app.App, cmd *cobra.Command, o *outputOptions, args []string) error {
	c, err := output.parse(a, cmd, args)
	if err != nil {
		return err
	}
	// TF_CLI_ARGS_output is about the engine's own formats, so only what was typed counts here.
	handled := pflag.NewFlagSet("", pflag.ContinueOnError)
	handled.AddFlagSet(cmd.Root().PersistentFlags())
	cmdline.AddVariableFlags(handled, new([]engine.Variable))
	typed, err := cmdline.Extract(handled, args)
	if err != nil {
		return err
	}
	if err := o.parse(cmd, typed); err != nil {
		return err
	}
	root, err := a.Root()
	if err != nil {
		return err
	}
	root.Engine.Stdout = a.Err
	all, err := root.Outputs(cmd.Context(), c.Variables)
	if err != nil {
		return err
	}
	return writeOutputs(a, all, root.Cluster.Name, *o)
}

func checkOutputNames(all outputs.Outputs, cluster string, names []string) error {
	for _, name := range names {
		if _, ok := all[name]; !ok {
			return fmt.Errorf("cluster %s has no output %q", cluster, name)
		}
	}
	return nil
}

func writeOutputs(a *app.App, all outputs.Outputs, cluster string, o outputOptions) error {
	if err := checkOutputNames(all, cluster, o.names); err != nil {
		return err
	}
	if len(o.names) > 0 {
		maps.DeleteFunc(all, func(name string, _ outputs.Output) bool { return !slices.Contains(o.names, name) })
	}
	options := outputs.Options{Cluster: cluster, Sensitive: o.showSensitive}
	if withheld := o.format.Withheld(all, options); len(withheld) > 0 {
		remedy := "--show-sensitive includes them"
		if o.format == outputs.ConfigMap {
			remedy = "a ConfigMap never holds them"
		}
		note := fmt.Errorf("sensitive outputs are left out (%s): %s", strings.Join(withheld, ", "), remedy)
		if len(o.names) > 0 {
			return note
		}
		a.PrintError(note)
	}
	data, err := o.format.Encode(all, options)
	if err == nil {
		err = a.WriteData(data)
	}
	return err
}
