package cli

import (
	"fmt"
	"os"

	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/format"
)

// writeReports writes a command's reports. retry is the command that a fingerprint would be added to.
func (a *app) writeReports(f *judgeFlags, retry string, reports ...*report.Report) error {
	return a.writeReportsWith(f, format.Options{Retry: retry}, reports)
}

func (a *app) writeReportsWith(f *judgeFlags, options format.Options, reports []*report.Report) error {
	options.Color, options.Version = colorful(a.Out) && !f.noColor, ownVersion()
	if len(reports) > 0 && options.Commands == nil {
		options.Commands = a.adviceCommands(reports[0].Cluster)
	}
	if err := f.format.Write(a.Out, options, reports...); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	if inGitHubActions() {
		step := format.GitHubStep{Log: a.logStream(f.format), SummaryFile: os.Getenv("GITHUB_STEP_SUMMARY"), OutputFile: os.Getenv("GITHUB_OUTPUT")}
		if err := step.Write(options, reports...); err != nil {
			a.complain(fmt.Errorf("report to GitHub Actions: %w", err)) // the exit code stays the verdict's
		}
	}
	return nil
}

func inGitHubActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }
