package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/format"
	"github.com/tfguard/tfguard/internal/run"
)

func (a *app) checkCommand() *cobra.Command {
	var f judgeFlags
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Judge saved plans, and run nothing",
		Long: `Judge saved plans, and run nothing.

A FILE is the output of 'show -json', - for standard input, or a binary plan,
which is read through the engine.`,
		GroupID: groupGuard,
		RunE:    func(cmd *cobra.Command, args []string) error { return a.check(cmd.Context(), &f, args) },
	}
	f.register(cmd)
	return cmd
}

func (a *app) check(ctx context.Context, f *judgeFlags, sources []string) error {
	if len(sources) == 0 {
		return errors.New("check needs a plan: the output of `terraform show -json tfplan`, or - for standard input")
	}
	t, err := a.target()
	if err != nil {
		return err
	}
	rules, err := f.loadPolicy(a.dir)
	if err != nil {
		return err
	}

	// Streaming leaves so small a heap that the collector would run all the time. This is never touched, so it takes no memory itself.
	defer runtime.KeepAlive(make([]byte, 16<<20))

	var reports []*report.Report
	var unread []string
	for _, source := range sources {
		r, err := a.checkOne(ctx, *t, rules, f, source)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			err = fmt.Errorf("%s: %w", source, err)
			a.complain(err)
			unread = append(unread, err.Error())
			continue
		}
		reports = append(reports, r)
	}
	if len(reports) == 0 {
		return exitError
	}
	options := format.Options{Retry: a.repeatCommand(report.Check, false, reports[0].Cluster, nil, ""), Unread: unread}
	switch err := a.writeReportsWith(f, options, reports); {
	case err != nil:
		return err
	case len(reports) < len(sources):
		return exitError
	case slices.ContainsFunc(reports, (*report.Report).Refused):
		return exitRefused
	default:
		return nil
	}
}

// checkOne has the target by value, since a binary plan can name its own cluster.
func (a *app) checkOne(ctx context.Context, t target, rules *policy.Policy, f *judgeFlags, source string) (*report.Report, error) {
	file, err := a.openPlan(ctx, &t, rules, source)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := run.Check(ctx, rules, run.Request{
		Operation: report.Check, Cluster: t.cluster.Name, AllowDestroy: f.allowDestroy, Strict: f.strict,
		Source: source, PlanFile: source, ConfigDir: a.dir,
	}, file)
	if err == nil {
		a.addPlaces(f, &t, r, file)
	}
	return r, err
}

// openPlan reads a plan in any form: JSON or binary, from a file or from standard input.
func (a *app) openPlan(ctx context.Context, t *target, rules *policy.Policy, source string) (*plan.File, error) {
	if source == "-" {
		return a.openPipedPlan(ctx, t, rules)
	}
	file, err := abandonable(ctx, func() (*plan.File, error) { return plan.Open(source) })
	if errors.Is(err, plan.ErrBinary) {
		return a.showPlan(ctx, t, rules, source)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == source {
		return nil, failed.Err // the caller names the file
	}
	return file, err
}

func (a *app) openPipedPlan(ctx context.Context, t *target, rules *policy.Policy) (*plan.File, error) {
	input := bufio.NewReader(a.In)
	file, err := abandonable(ctx, func() (*plan.File, error) {
		if start, _ := input.Peek(4); plan.IsBinary(start) {
			return nil, plan.ErrBinary
		}
		return plan.Decode(input)
	})
	if !errors.Is(err, plan.ErrBinary) {
		return file, err
	}
	saved, err := os.CreateTemp("", "tfguard-plan-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(saved.Name())
	_, err = abandonable(ctx, func() (int64, error) { return io.Copy(saved, input) })
	if err := errors.Join(err, saved.Close()); err != nil {
		return nil, err
	}
	return a.showPlan(ctx, t, rules, saved.Name())
}

// showPlan reads a binary plan through the engine, and makes the plan's cluster the target.
func (a *app) showPlan(ctx context.Context, t *target, rules *policy.Policy, path string) (*plan.File, error) {
	if err := a.findEngine(ctx, t); err != nil {
		return nil, err
	}
	if made, ok := engine.WorkspaceOf(path); ok && made != t.cluster.Workspace {
		if t.named {
			return nil, fmt.Errorf("this plan was made for cluster %q, not for %q", made, t.cluster.Name)
		}
		if err := t.open(made); err != nil {
			return nil, err
		}
	}
	t.engine.Setup.Never = true
	file, err := t.engine.Show(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("a binary plan can be read only by its engine, in its initialised directory: %w", err)
	}
	_ = rules.RecoverDrift(file, path) // an encrypted plan is judged by its JSON alone, as apply judges it
	return file, nil
}
