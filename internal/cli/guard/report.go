package guard

import (
	"fmt"
	"io"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/format"
)

// logStream is where the engine and hooks write: a report for programs has standard output to itself.
func (f *judgeFlags) logStream(a *app.App) io.Writer {
	if f.format == format.Text {
		return a.Out
	}
	return a.Err
}

func (f *judgeFlags) writeReports(a *app.App, options format.Options, reports ...*report.Report) error {
	options.Color, options.Version = a.Colorful(a.Out) && !f.noColor, a.Version
	if err := f.format.Write(a.Out, options, reports...); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	if !inGitHubActions(a) {
		return nil
	}
	step := format.GitHubStep{
		Log:         f.logStream(a),
		SummaryFile: a.Path(a.Env.Get("GITHUB_STEP_SUMMARY")),
		OutputFile:  a.Path(a.Env.Get("GITHUB_OUTPUT")),
	}
	if err := step.Write(options, reports...); err != nil {
		a.PrintError(fmt.Errorf("report to GitHub Actions: %w", err)) // the exit code stays the verdict's
	}
	return nil
}

func inGitHubActions(a *app.App) bool { return a.Env.Get("GITHUB_ACTIONS") == "true" }
