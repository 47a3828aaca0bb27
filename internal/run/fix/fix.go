// Package fix writes the moved blocks that clear a refusal, and keeps only those that a new plan confirms.
package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfguard/tfguard/internal/report"
)

// Fixer writes moved blocks for one cluster, which its caller has locked.
type Fixer struct {
	// Dir is the root module.
	Dir string
	// Plan plans and judges the configuration as it stands.
	Plan func(ctx context.Context) (*report.Report, error)
}

// Outcome is what a Fixer did.
type Outcome struct {
	// Report is for the configuration as it was left.
	Report *report.Report
	Kept   []report.Fix
	// Rejections says why blocks were taken out again.
	Rejections []string
}

// Run starts from the report of a plan. It repeats while there are fixes, since one move
// can reveal the values that tell other objects apart. The outcome is valid even with
// an error: no block stays unless a plan has confirmed it.
func (f Fixer) Run(ctx context.Context, r *report.Report) (Outcome, error) {
	o := Outcome{Report: r}
	rejected := map[report.Fix]bool{}
	for {
		fixes := slices.DeleteFunc(slices.Clone(o.Report.Fixes), func(fix report.Fix) bool { return rejected[fix] })
		if len(fixes) == 0 {
			return o, nil
		}
		edit, err := appendBlocks(f.Dir, fixes)
		if err != nil {
			return o, err
		}
		next, err := f.Plan(ctx)
		if err != nil {
			err = fmt.Errorf("the plan with the new moved blocks failed, so they were not kept: %w", err)
			return o, errors.Join(err, edit.undo())
		}
		bad, why := rejectedFixes(o.Report, next, fixes)
		if len(bad) == 0 {
			o.Report, o.Kept = next, append(o.Kept, fixes...)
			continue
		}
		if err := edit.undo(); err != nil {
			return o, err
		}
		for _, fix := range bad {
			rejected[fix] = true
		}
		o.Rejections = append(o.Rejections, why)
	}
}

// loss is one way in which a plan destroys one object.
type loss struct{ address, deposed, rule string }

func losses(r *report.Report) map[loss]*report.Cause {
	found := map[loss]*report.Cause{}
	for _, f := range r.Findings {
		if f.Cause != nil {
			found[loss{f.Address, f.Deposed, f.Rule}] = f.Cause
		}
	}
	return found
}

// rejectedFixes returns the fixes to undo. There are none if the new plan destroys less, and nothing new.
func rejectedFixes(before, after *report.Report, fixes []report.Fix) (bad []report.Fix, why string) {
	byAddress := map[string]report.Fix{}
	for _, fix := range fixes {
		byAddress[fix.From], byAddress[fix.To] = fix, fix
	}
	was, now := losses(before), losses(after)
	var newlyDestroyed string
	for _, f := range after.Findings {
		fix, moved := byAddress[f.Address]
		if f.Cause == nil || moved && (f.Deposed != "" || f.Address == fix.To && replacedAnyway(f.Cause)) {
			continue
		}
		switch {
		case moved:
			bad, why = append(bad, fix), f.Address+" would be destroyed in spite of its block"
		case was[loss{f.Address, f.Deposed, f.Rule}] == nil:
			newlyDestroyed = f.Address
		}
	}
	switch {
	case len(bad) > 0:
		return bad, why
	case newlyDestroyed != "":
		return fixes, "with them the plan would also destroy " + newlyDestroyed
	case len(now) >= len(was):
		return fixes, "with them the plan would destroy no less"
	default:
		return nil, ""
	}
}

// replacedAnyway reports whether a moved object would be replaced at its old address too.
func replacedAnyway(cause *report.Cause) bool {
	return cause.Kind == report.CauseTainted || cause.Kind == report.CauseRequested || cause.Kind == report.CauseCascade
}
