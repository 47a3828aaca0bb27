package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/run/outputs"
)

// outputOnServer prints what the engine would, or else what --format asks for.
func (a *app) outputOnServer(cmd *cobra.Command, plain passThrough, o *outputOptions, args []string) error {
	var asJSON, raw bool
	if !hasFlag(args, "format") {
		cmd.Flags().BoolVar(&asJSON, "json", false, "")
		cmd.Flags().BoolVar(&raw, "raw", false, "")
	}
	_, args, err := plain.vet(args)
	if err == nil {
		err = o.parse(cmd, args)
	}
	switch {
	case err != nil:
		return err
	case asJSON && raw:
		return errors.New("give -json or -raw, not both")
	case o.format == "" && len(o.names) > 1, raw && len(o.names) == 0:
		return errors.New("name one output; --format takes several")
	}
	// The engine shows a sensitive output that is asked for by name, or as JSON.
	reveal := o.showSensitive && o.format != outputs.ConfigMap || o.format == "" && (asJSON || len(o.names) > 0)
	cluster, all, err := a.fetchOutputs(cmd.Context(), o.names, reveal)
	switch {
	case err != nil:
		return err
	case o.format != "":
		return a.writeOutputs(all, cluster, *o)
	case asJSON && len(o.names) == 0:
		return a.writeJSON(all)
	case len(o.names) == 0:
		return a.listOutputs(cluster, all)
	}
	output := all[o.names[0]]
	spell, end := output.HCL, "\n"
	if raw {
		spell, end = output.Raw, ""
	} else if asJSON {
		spell = output.JSON
	}
	text, err := spell()
	if err != nil {
		return fmt.Errorf("the output %q: %w", o.names[0], err)
	}
	return a.writeData([]byte(text + end))
}

// fetchOutputs asks for secrets only if one is to be shown, since the server audits that.
func (a *app) fetchOutputs(ctx context.Context, names []string, reveal bool) (cluster string, all outputs.Outputs, err error) {
	c, t, err := a.remoteTarget()
	if err != nil {
		return "", nil, err
	}
	cluster = t.cluster.Name
	if all, err = c.Outputs(ctx, cluster, false); err != nil {
		return "", nil, err
	}
	withheld := func() []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool {
			return all[name].Value != nil || len(names) > 0 && !slices.Contains(names, name)
		})
	}
	if reveal && len(withheld()) > 0 {
		if all, err = c.Outputs(ctx, cluster, true); err != nil {
			return "", nil, err
		}
	}
	if denied := withheld(); reveal && len(denied) > 0 {
		note := fmt.Errorf("sensitive outputs are left out (%s): only an admin may read them", strings.Join(denied, ", "))
		if len(names) > 0 {
			return "", nil, note
		}
		a.complain(note)
		maps.DeleteFunc(all, func(_ string, o outputs.Output) bool { return o.Value == nil })
	}
	return cluster, all, checkOutputNames(all, cluster, names)
}

func (a *app) listOutputs(cluster string, all outputs.Outputs) error {
	if len(all) == 0 {
		a.say("Cluster %s has no outputs.", cluster)
	}
	var listing []byte
	for _, name := range slices.Sorted(maps.Keys(all)) {
		text := "<sensitive>"
		if output := all[name]; output.Value != nil {
			var err error
			if text, err = output.HCL(); err != nil {
				return fmt.Errorf("the output %q: %w", name, err)
			}
		}
		listing = fmt.Appendf(listing, "%s = %s\n", name, text)
	}
	return a.writeData(listing)
}

func (a *app) untaintOnServer(cmd *cobra.Command, p passThrough, args []string) error {
	args, err := takeOwnFlags(cmd, args)
	if err == nil {
		_, args, err = p.vet(args)
	}
	if err != nil {
		return err
	}
	if args = slices.DeleteFunc(args, func(arg string) bool { return arg == "-no-color" }); len(args) != 1 || isFlag(args[0]) {
		return errors.New("on a server, `tfguard untaint` takes one address and none of the engine's flags")
	}
	c, t, err := a.remoteTarget()
	if err != nil {
		return err
	}
	if _, err := c.Untaint(cmd.Context(), t.cluster.Name, args[0]); err != nil {
		return orUnsure(err)
	}
	return a.writeData(fmt.Appendf(nil, "%s is no longer tainted.\n", args[0]))
}
