package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/run/outputs"
)

type outputOptions struct {
	format        outputs.Format
	showSensitive bool
	// names, if there are any, are the only outputs to write.
	names []string
}

func (a *app) outputCommand() *cobra.Command {
	var o outputOptions
	plain := passThrough{name: "output", summary: "Show the cluster's outputs, or hand them to another tool", access: readsState}
	cmd := a.passThroughCommand(plain)
	cmd.Use = "output [NAME...]"
	cmd.Long = `Show the cluster's outputs, or hand them to another tool.

Without --format this is the engine's own output, with its -json and -raw.
With it, sensitive outputs are left out unless --show-sensitive is given.`
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if hasFlag(args, "help") || hasFlag(args, "h") {
			return cmd.Help()
		}
		if a.remote() {
			return a.outputOnServer(cmd, plain, &o, args)
		}
		if !hasFlag(args, "format") {
			return a.passThrough(cmd, plain, args)
		}
		if err := o.parse(cmd, args); err != nil {
			return err
		}
		return a.output(cmd.Context(), plain, o)
	}

	flags := cmd.Flags()
	flags.Func("format", "write the outputs in `format`: "+strings.Join(outputs.Formats(), ", "), func(name string) (err error) {
		o.format, err = outputs.ParseFormat(name)
		return err
	})
	flags.BoolVar(&o.showSensitive, "show-sensitive", false, "include sensitive outputs, in any format but configmap")
	flags.Bool("no-color", false, "write no colour")
	completeWith(cmd, "format", outputs.Formats)
	return cmd
}

// parse reads the flags that cobra leaves alone, since without --format they are the engine's.
func (o *outputOptions) parse(cmd *cobra.Command, args []string) error {
	for _, name := range []string{"json", "raw"} {
		if hasFlag(args, name) && hasFlag(args, "format") {
			return fmt.Errorf("-%s is the engine's own format; give it or --format, not both", name)
		}
	}
	args, err := takeOwnFlags(cmd, args)
	if err != nil {
		return err
	}
	flags, names, err := splitFlags(cmd, args)
	if err != nil {
		return err
	}
	o.names = names
	return setAll(cmd.Flags(), flags)
}

func (a *app) output(ctx context.Context, plain passThrough, o outputOptions) error {
	if _, _, err := plain.vet(nil); err != nil { // TF_CLI_ARGS could name another state
		return err
	}
	t, err := a.target()
	if err != nil {
		return err
	}
	t.engine.Stdout = a.Err
	if err := a.findEngine(ctx, t); err != nil {
		return err
	}
	_, remove, err := plain.valuesFlags(ctx, t)
	if err != nil {
		return err
	}
	defer remove()
	if err := plain.aim(ctx, t); err != nil {
		return err
	}
	printed, err := t.engine.Output(ctx)
	if err != nil {
		return err
	}
	all, err := outputs.Parse(printed)
	if err != nil {
		return err
	}
	return a.writeOutputs(all, t.cluster.Name, o)
}

func checkOutputNames(all outputs.Outputs, cluster string, names []string) error {
	for _, name := range names {
		if _, ok := all[name]; !ok {
			return fmt.Errorf("cluster %s has no output %q", cluster, name)
		}
	}
	return nil
}

func (a *app) writeOutputs(all outputs.Outputs, cluster string, o outputOptions) error {
	if err := checkOutputNames(all, cluster, o.names); err != nil {
		return err
	}
	for name := range all {
		if len(o.names) > 0 && !slices.Contains(o.names, name) {
			delete(all, name)
		}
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
		a.complain(note)
	}
	data, err := o.format.Encode(all, options)
	if err == nil {
		err = a.writeData(data)
	}
	return err
}
