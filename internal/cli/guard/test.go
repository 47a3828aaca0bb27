package guard

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/policy/suite"
)

type summaryWriter func(*suite.Summary, io.Writer) error

func testCommand(a *app.App) *cobra.Command {
	writers := map[string]summaryWriter{
		"text": (*suite.Summary).WriteText, "json": (*suite.Summary).WriteJSON, "junit": (*suite.Summary).WriteJUnit,
	}
	formats := slices.Sorted(maps.Keys(writers))
	write := writers["text"]
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Test a policy against saved plans",
		Long: `Test a policy against saved plans. No engine is needed.

Runs the test blocks of every *_test.hcl at or below each PATH (default: .).
This is not the engine's test command, and it does not read *.tftest.hcl.`,
		GroupID: app.GroupGuard,
		RunE:    func(cmd *cobra.Command, paths []string) error { return runTests(cmd.Context(), a, write, paths) },
	}
	cmdline.AddFormatFlag(cmd, &write, "the summary's `format`", formats, func(name string) (summaryWriter, error) {
		if writers[name] == nil {
			return nil, fmt.Errorf("tests have no format %q: use %s", name, strings.Join(formats, ", "))
		}
		return writers[name], nil
	})
	cmd.Flags().Bool("no-color", false, "accepted as by the other commands; the summary has no colour")
	return cmd
}

func runTests(ctx context.Context, a *app.App, write summaryWriter, paths []string) error {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	typedAbsolute := slices.ContainsFunc(paths, filepath.IsAbs)
	for i, path := range paths {
		paths[i] = a.Path(path)
	}
	summary, err := suite.Run(ctx, paths...)
	if err != nil {
		return err
	}
	if a.CallerDir != "" && !typedAbsolute {
		summary.RelativeTo(a.Dir)
	}
	if err := write(summary, a.Out); err != nil {
		return fmt.Errorf("write the summary: %w", err)
	}
	if summary.Failed > 0 {
		return app.ExitError
	}
	return nil
}
