// Package run is the one pipeline behind the command line and the server:
//
//	lock → init → plan to a file → read → judge → apply that file → hooks → unlock
package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/run/hook"
)

// Pipeline runs requests on one cluster.
type Pipeline struct {
	Engine *engine.Engine
	Policy *policy.Policy
	Hooks  hook.Runner
	// Lock takes the cluster for the run. It is nil if the caller already has the cluster to itself.
	Lock func(ctx context.Context, operation report.Operation) (unlock func(), err error)
	// Vet, if set, may question the engine before the plan, under the lock and with the run's variables. Its error ends the run.
	Vet func(ctx context.Context) error
	// Scratch is the absolute path under which the run makes, and removes, its
	// private directory. If it is empty, that is the system's temporary directory.
	Scratch string
}

// Run plans, judges and, if that was asked and is allowed, applies.
//
// A refusal is a report, not an error. From the verdict on there is a report
// beside any error. When ctx ends, the engine gets one interrupt and Run waits for it.
func (p *Pipeline) Run(ctx context.Context, req Request) (*report.Report, error) {
	if p.Lock != nil {
		unlock, err := p.Lock(ctx, req.Operation)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	// Plans and values hold secrets, and the engine writes its files for all to read.
	private, err := os.MkdirTemp(p.Scratch, "tfguard-run-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(private)

	req.ConfigDir = p.Engine.Dir
	planFile := filepath.Join(private, "tfplan")
	if err := p.prepare(ctx, &req, planFile); err != nil {
		return nil, err
	}
	changes, err := p.obtainPlan(ctx, req, planFile)
	if err != nil {
		return nil, err
	}
	saved, err := p.Policy.JudgeSaved(ctx, req.intent(), p.Engine, planFile)
	if err != nil {
		return nil, err
	}
	defer saved.File.Close()
	if req.Inspect != nil {
		if err := req.Inspect(saved.File); err != nil {
			return nil, err
		}
	}

	req.PlanFile = planFile
	r := describe(req, saved.File, saved.Judgement)
	r.Changes = r.Changes || changes
	if r.Refused() || req.Operation != report.Apply && req.Operation != report.Destroy {
		return r, nil
	}
	if req.Proceed != nil {
		if err := req.Proceed(ctx, r); err != nil {
			return r, err
		}
	}
	if err := p.apply(ctx, req, saved, r); err != nil {
		r.Error = err.Error()
		return r, err
	}
	return r, nil
}

// prepare copies a saved plan to path, where nobody else can swap it, and gives the engine its variables.
func (p *Pipeline) prepare(ctx context.Context, req *Request, path string) (err error) {
	if req.PlanFile != "" {
		if err := copyFile(req.PlanFile, path); err != nil {
			return unusablePlan(req.PlanFile, err)
		}
		req.Values = p.Engine.SavedValues(path, req.Values)
	}
	if req.Options.Variables, err = stageVariables(req.Values, req.Options.Variables, filepath.Dir(path)); err != nil {
		return err
	}
	p.Engine.Variables = req.Options.Variables
	if p.Vet == nil {
		return nil
	}
	return p.Vet(ctx)
}

func unusablePlan(path string, why error) error {
	return fmt.Errorf("the plan file %s cannot be applied: %w", path, why)
}

// obtainPlan plans to path, or makes sure that the saved plan there is this cluster's.
func (p *Pipeline) obtainPlan(ctx context.Context, req Request, path string) (changes bool, err error) {
	if req.PlanFile != "" {
		if err := p.Engine.CheckOrigin(ctx, path); err != nil {
			return false, unusablePlan(req.PlanFile, err)
		}
		return false, nil
	}
	if changes, err = p.Engine.Plan(ctx, path, req.intent().Destroy, req.Options); err != nil {
		return false, err
	}
	if req.Out != "" {
		if err := copyFile(path, req.Out); err != nil {
			return false, fmt.Errorf("save the plan as %s: %w", req.Out, err)
		}
	}
	return changes, nil
}

// apply runs even with no changes, as the engine's own does: it saves what
// refresh learnt, and dependencies that decide the order of a later destroy.
func (p *Pipeline) apply(ctx context.Context, req Request, saved *policy.Saved, r *report.Report) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	debt, err := p.Hooks.Incur(ctx, req.Operation, saved.File)
	if err != nil {
		return err
	}
	err = p.Engine.Apply(ctx, saved.Clearance, req.Options)
	if errors.Is(err, engine.ErrLocked) || errors.Is(err, engine.ErrStale) {
		return errors.Join(err, debt.Cancel(ctx))
	}
	r.Applied = err == nil
	if err != nil && r.Summary.Create+r.Summary.Replace > 0 {
		r.Notes = append(r.Notes, "An object whose creation failed or was interrupted is now tainted, and the next apply "+
			"will refuse to replace it. Keep it with `tfguard untaint ADDRESS`, or pass that refusal's fingerprint.")
	}
	return errors.Join(err, debt.Settle(ctx, r))
}
