package passthrough

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/engine"
)

func versionCommand(a *app.App) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Show the engine's version, then tfguard's",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return printVersion(cmd.Context(), a, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the engine's JSON, with tfguard_version added")
	cmd.Flags().Bool("no-color", false, "accepted for the engine's sake")
	return cmd
}

func printVersion(ctx context.Context, a *app.App, asJSON bool) error {
	text, err := engineVersionText(ctx, a, asJSON)
	if errors.Is(err, engine.ErrNotFound) {
		a.PrintError(err)
	} else if err != nil {
		return err
	}
	if !asJSON {
		// Terragrunt reads the first line to learn which engine it has.
		_, err := fmt.Fprintf(a.Out, "%stfguard %s\n", text, a.Version)
		return err
	}
	fields := map[string]json.RawMessage{}
	if len(text) > 0 && json.Unmarshal(text, &fields) != nil {
		return errors.New("the engine's `version -json` did not print JSON")
	}
	fields["tfguard_version"] = json.RawMessage(strconv.Quote(a.Version))
	return a.WriteJSON(fields)
}

func engineVersionText(ctx context.Context, a *app.App, asJSON bool) ([]byte, error) {
	root, err := a.Root()
	if err != nil {
		return nil, err
	}
	search := root.Search
	search.Offline = search.Version == ""
	root.Engine.Binary, err = engine.Find(ctx, search)
	if err != nil {
		return nil, err
	}
	var args []string
	if asJSON {
		args = append(args, "-json")
	}
	var text bytes.Buffer
	root.Engine.Stdout = &text
	err = root.Engine.PassThrough(ctx, []string{"version"}, args, nil, false)
	if _, failed := errors.AsType[engine.ExitStatus](err); failed {
		return nil, app.ExitError
	}
	return text.Bytes(), err
}
