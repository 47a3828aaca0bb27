package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
)

type valuesOptions struct {
	explain bool
	format  string
}

func valuesFormats() []string { return []string{"text", "yaml", "json"} }

func valuesCommand(a *app.App) *cobra.Command {
	var o valuesOptions
	cmd := &cobra.Command{
		Use:   "values",
		Short: "Print the cluster's merged values",
		Long: `Print the cluster's merged values, with sensitive ones masked.

They come from the files that 'values' lists in tfguard.hcl. Maps merge at every
depth, lists and scalars are replaced, and null removes a key.`,
		GroupID: app.GroupGuard,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return printValues(cmd.Context(), a, o) },
	}
	cmd.Flags().BoolVar(&o.explain, "explain", false, "give the file and line that each key came from")
	cmd.Flags().StringVar(&o.format, "format", "text", "the `format`: json, or text, which is yaml")
	cmdline.CompleteWith(cmd, "format", valuesFormats)
	return cmd
}

func printValues(ctx context.Context, a *app.App, o valuesOptions) error {
	if !slices.Contains(valuesFormats(), o.format) {
		return fmt.Errorf("values has no format %q: use yaml or json", o.format)
	}
	root, err := a.Root()
	if err != nil {
		return err
	}
	if err := root.GuessEngine(ctx); err != nil {
		return err
	}
	merged, err := root.Values()
	if err != nil {
		return err
	}

	encoder := json.NewEncoder(a.Out)
	encoder.SetIndent("", "  ")
	switch {
	case o.format == "json" && o.explain:
		return encoder.Encode(merged.Entries())
	case o.format == "json":
		return encoder.Encode(merged.Masked())
	}
	text, err := merged.YAML(o.explain)
	if err == nil {
		_, err = a.Out.Write(text)
	}
	return err
}
