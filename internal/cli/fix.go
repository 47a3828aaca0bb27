package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/format"
	"github.com/tfguard/tfguard/internal/run/fix"
	"github.com/tfguard/tfguard/internal/text/printable"
	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace"
)

type fixOptions struct {
	runOptions
	dryRun bool
}

func (a *app) fixCommand() *cobra.Command {
	var o fixOptions
	cmd := &cobra.Command{
		Use:   "fix",
		Short: "Write the moved blocks that clear a refusal",
		Long: `Write the moved blocks that clear a refusal.

fix plans, adds a block to moved.tf for each object that is destroyed only
because its address changed, and plans again. It keeps the blocks if that plan
destroys less and nothing new. It applies nothing, and exits with 3 if the plan
is still refused.`,
		GroupID: groupGuard,
		Args:    flagsOnly,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.fix(cmd.Context(), &o) },
	}
	o.register(cmd)
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "print the blocks, and write nothing")
	return cmd
}

func (a *app) fix(ctx context.Context, o *fixOptions) error {
	l, err := a.prepareRun(ctx, &o.runOptions, report.Plan)
	if err != nil {
		return err
	}
	// No run may apply a block that is still being tested, so the lock spans all the plans.
	unlock, err := l.lock(ctx, "fix")
	if err != nil {
		return err
	}
	defer unlock()
	l.pipeline.Lock, l.engine.Stdout = nil, io.Discard
	fixer := fix.Fixer{Dir: a.dir, Plan: func(ctx context.Context) (*report.Report, error) {
		fmt.Fprintf(a.Err, "Planning cluster %s...\n", l.request.Cluster)
		return l.pipeline.Run(ctx, l.request)
	}}
	r, err := fixer.Plan(ctx)
	if err != nil {
		return err
	}
	if o.dryRun && len(r.Fixes) > 0 {
		if o.format == format.Text {
			return printBlocks(a.Out, r.Fixes)
		}
		return a.writeReports(&o.judgeFlags, l.retryCommand(), r)
	}

	outcome, err := fixer.Run(ctx, r)
	log := a.logStream(o.format)
	if err := errors.Join(err, tellOutcome(log, outcome)); err != nil {
		return err
	}
	if len(r.Fixes) == 0 {
		fmt.Fprint(log, "The plan shows no renamed object, so nothing was written.\n\n")
	}
	r = outcome.Report
	if o.format == format.JSON {
		r.Fixes = append(r.Fixes, outcome.Kept...)
	}
	if err := a.writeReports(&o.judgeFlags, l.retryCommand(), r); err != nil || !r.Refused() {
		return err
	}
	return exitRefused
}

func printBlocks(w io.Writer, fixes []report.Fix) error {
	blocks, err := fix.Blocks(fixes)
	if err == nil {
		_, err = w.Write(blocks)
	}
	return err
}

func tellOutcome(w io.Writer, o fix.Outcome) error {
	const shown = 10
	for _, why := range o.Rejections {
		fmt.Fprintf(w, "Some moved blocks were not kept: %s.\n\n", printable.String(why))
	}
	if len(o.Kept) == 0 {
		return nil
	}
	fmt.Fprintf(w, "Added to %s, and proved by a second plan:\n\n", fix.FileName)
	err := printBlocks(w, o.Kept[:min(len(o.Kept), shown)])
	if len(o.Kept) > shown {
		fmt.Fprintf(w, "\n… and %d more\n", len(o.Kept)-shown)
	}
	fmt.Fprintln(w)
	return err
}

// adviceCommands spells the commands that a refusal's advice names, so that they act on the same cluster in the same way.
func (a *app) adviceCommands(cluster string) map[string]string {
	declared := sync.OnceValue(func() map[string]tfconfig.Variable {
		m, _ := tfconfig.Load(a.dir, true) // a variable that cannot be read counts as secret
		return m.Variables
	})
	var common, planning []string
	if cluster != workspace.Default || a.cluster != "" {
		common = []string{"--cluster", cluster}
	}
	for _, flag := range a.flags {
		switch {
		case flag.name == "engine", flag.name == "engine-version":
			common = append(common, flag.spell(nil))
		case flag.name == "var":
			planning = append(planning, flag.spell(declared()))
		case slices.Contains([]string{"var-file", "target", "refresh", "policy", "backend-config", "plugin-dir"}, flag.name):
			planning = append(planning, flag.spell(nil))
		}
	}
	return map[string]string{
		"fix":     a.commandLine(slices.Concat([]string{"fix"}, common, planning)...),
		"untaint": a.commandLine(append([]string{"untaint"}, common...)...),
	}
}
