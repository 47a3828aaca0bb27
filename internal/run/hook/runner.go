package hook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"

	"github.com/tfguard/tfguard/internal/engine/proc"
	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/format"
)

// Ledger durably records the names of the hooks that one cluster is owed.
type Ledger interface {
	Owed(ctx context.Context) ([]string, error)
	SetOwed(ctx context.Context, names []string) error
}

// Runner runs a cluster's hooks. Its user holds the cluster's lock. With no Hooks, nothing else need be set.
type Runner struct {
	Hooks  []Hook
	Ledger Ledger
	Dir    string
	// Env is the hooks' whole environment, apart from the TFGUARD_ variables that describe the run.
	Env    []string
	Output io.Writer
}

// Debt is the hooks that a run owes: those that its plan calls for, and those left from earlier runs.
type Debt struct {
	runner        *Runner
	earlier, owed []string
}

// Incur records the hooks that the plans call for. It comes before the apply, so that a crash cannot lose them.
func (r *Runner) Incur(ctx context.Context, operation report.Operation, file *plan.File) (*Debt, error) {
	if len(r.Hooks) == 0 {
		return &Debt{runner: r}, nil
	}
	earlier, err := r.Ledger.Owed(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the owed hooks: %w", err)
	}
	debt := &Debt{runner: r, earlier: earlier, owed: slices.Clone(earlier)}
	for _, h := range r.Hooks {
		if !slices.Contains(earlier, h.Name) && h.due(operation, file) {
			debt.owed = append(debt.owed, h.Name)
		}
	}
	if len(debt.owed) == len(earlier) {
		return debt, nil
	}
	return debt, r.record(ctx, debt.owed)
}

// Cancel takes back what Incur added, for an apply that never began.
func (d *Debt) Cancel(ctx context.Context) error {
	if len(d.owed) == len(d.earlier) {
		return nil
	}
	return d.runner.record(ctx, d.earlier)
}

// Settle runs the owed hooks in the order of their blocks, and adds each outcome to the report.
func (d *Debt) Settle(ctx context.Context, r *report.Report) error {
	status := "failed"
	if r.Applied {
		status = "succeeded"
	}
	var errs []error
	for _, h := range d.runner.Hooks {
		if slices.Contains(d.owed, h.Name) {
			errs = append(errs, d.runner.pay(ctx, h, r, status))
		}
	}
	return errors.Join(errs...)
}

// RunNow runs one hook whether or not it is owed. The report goes to its standard input.
func (r *Runner) RunNow(ctx context.Context, name string, rep *report.Report) error {
	i := slices.IndexFunc(r.Hooks, func(h Hook) bool { return h.Name == name })
	if i < 0 {
		return fmt.Errorf("tfguard.hcl has no hook %q", name)
	}
	if err := r.mark(ctx, name, true); err != nil {
		return err
	}
	return r.pay(ctx, r.Hooks[i], rep, "succeeded")
}

// FailedError is a hook that did not succeed, and is still owed.
type FailedError struct{ report.Hook }

func (e *FailedError) Error() string {
	return fmt.Sprintf("hook %q did not succeed (%s) and is still owed: the cluster's next apply here runs it", e.Name, e.Hook.Error)
}

func (r *Runner) pay(ctx context.Context, h Hook, rep *report.Report, status string) error {
	outcome := r.execute(ctx, h, rep, status)
	rep.Hooks = append(rep.Hooks, outcome)
	if outcome.Status != report.HookSucceeded {
		return &FailedError{outcome}
	}
	return r.mark(ctx, h.Name, false)
}

func (r *Runner) execute(ctx context.Context, h Hook, rep *report.Report, status string) report.Hook {
	var input bytes.Buffer
	if err := format.JSON.Write(&input, format.Options{}, rep); err != nil {
		return report.Hook{Name: h.Name, Status: report.HookFailed, Error: err.Error()}
	}
	cmd := exec.Command(h.Command[0], h.Command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Dir, &input, r.Output, r.Output
	cmd.Env = slices.Concat(r.Env, []string{
		"TFGUARD_CLUSTER=" + rep.Cluster, "TFGUARD_OPERATION=" + string(rep.Operation), "TFGUARD_STATUS=" + status,
	})

	limited, cancel := context.WithTimeout(ctx, h.Timeout)
	defer cancel()
	switch err := proc.Run(limited, cmd, proc.AtOnce); {
	case err == nil:
		return report.Hook{Name: h.Name, Status: report.HookSucceeded}
	case ctx.Err() != nil:
		return report.Hook{Name: h.Name, Status: report.HookInterrupted, Error: "the run was interrupted"}
	case limited.Err() != nil:
		return report.Hook{Name: h.Name, Status: report.HookTimedOut, Error: fmt.Sprintf("timed out after %s", h.Timeout)}
	default:
		return report.Hook{Name: h.Name, Status: report.HookFailed, Error: err.Error()}
	}
}

func (r *Runner) mark(ctx context.Context, name string, owed bool) error {
	names, err := r.Ledger.Owed(context.WithoutCancel(ctx))
	if err != nil {
		return fmt.Errorf("read the owed hooks: %w", err)
	}
	names = slices.DeleteFunc(names, func(n string) bool { return n == name })
	if owed {
		names = append(names, name)
	}
	return r.record(ctx, names)
}

func (r *Runner) record(ctx context.Context, names []string) error {
	if err := r.Ledger.SetOwed(context.WithoutCancel(ctx), names); err != nil {
		return fmt.Errorf("record the owed hooks: %w", err)
	}
	return nil
}
