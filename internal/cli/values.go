package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/workspace/values"
)

type valuesOptions struct {
	explain bool
	format  string
}

func valuesFormats() []string { return []string{"text", "yaml", "json"} }

func (a *app) valuesCommand() *cobra.Command {
	var o valuesOptions
	cmd := &cobra.Command{
		Use:   "values",
		Short: "Print the cluster's merged values",
		Long: `Print the cluster's merged values, with sensitive ones masked.

They come from the files that 'values' lists in tfguard.hcl. Maps merge at every
depth, lists and scalars are replaced, and null removes a key.`,
		GroupID: groupGuard,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.printValues(cmd.Context(), o) },
	}
	cmd.Flags().BoolVar(&o.explain, "explain", false, "give the file and line that each key came from")
	cmd.Flags().StringVar(&o.format, "format", "text", "the `format`: json, or text, which is yaml")
	completeWith(cmd, "format", valuesFormats)
	return cmd
}

func (a *app) printValues(ctx context.Context, o valuesOptions) error {
	if !slices.Contains(valuesFormats(), o.format) {
		return fmt.Errorf("values has no format %q: use yaml or json", o.format)
	}
	t, err := a.target()
	if err != nil {
		return err
	}
	// The engine only decides whether .tofu files count, so none is installed.
	search := a.engineSearch(t.config.Engine)
	search.Offline, search.Version = true, ""
	if t.engine.Binary, err = engine.Find(ctx, search); err != nil {
		t.engine.Binary.Tofu = search.Name == "opentofu" || search.Name == "tofu"
	}
	if err := t.followCloudWorkspace(); err != nil {
		return err
	}
	merged, err := t.mergeValues()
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

// values returns the cluster's layered values, secrets included.
func (t *target) values() (map[string]json.RawMessage, error) {
	merged, err := t.mergeValues()
	if err != nil {
		return nil, err
	}
	return merged.Raw(), nil
}

func (t *target) mergeValues() (*values.Values, error) {
	paths, err := t.config.ValuesFiles(t.cluster.Name)
	if err != nil {
		return nil, err
	}
	declared, err := t.engine.Module()
	if len(paths) > 0 && err != nil {
		return nil, err // the file that failed may give a variable its type, or make it sensitive
	}
	for i, path := range paths {
		if short, err := filepath.Rel(t.engine.Dir, path); err == nil { // which is the working directory
			paths[i] = short
		}
	}
	return values.Load(declared.Variables, paths)
}
