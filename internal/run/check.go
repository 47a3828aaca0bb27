package run

import (
	"context"
	"strings"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/explain"
)

// Check judges plans that are already JSON, and runs nothing.
func Check(ctx context.Context, p *policy.Policy, req Request, file *plan.File) (*report.Report, error) {
	judgement, err := p.Judge(ctx, req.intent(), file)
	if err != nil {
		return nil, err
	}
	return describe(req, file, judgement), nil
}

// describe makes the report of a judgement.
func describe(req Request, file *plan.File, judgement *policy.Judgement) *report.Report {
	r := judgement.Report(req.Operation, req.intent(), file)
	r.Source = req.Source
	explainFindings(r, req)
	return r
}

// explainFindings gives each destructive finding its cause.
func explainFindings(r *report.Report, req Request) {
	var findings []*report.Finding
	var changes []*plan.Change
	for i := range r.Findings {
		switch f := &r.Findings[i]; {
		case !destructive(*f):
		case req.intent().Destroy && f.Action == plan.Delete && f.Rule != report.RuleVanished:
			f.Cause = explain.Intended()
		default:
			findings, changes = append(findings, f), append(changes, f.Change)
		}
	}
	explanation := explain.Changes(changes, explain.Source{PlanFile: req.PlanFile, Dir: req.ConfigDir})
	for _, f := range findings {
		f.Cause = explanation.Causes[f.Change]
	}
	r.Fixes = append(r.Fixes, explanation.Fixes...)
}

func destructive(f report.Finding) bool {
	switch {
	case f.Change == nil, f.Rule == report.RuleDeferred:
		return false
	case f.Action.Destroys(), f.Waivable, f.Result == report.ResultWaived:
		return true
	default:
		return strings.HasPrefix(f.Rule, "protect.") && (f.Action == plan.Update || f.Action == plan.Forget)
	}
}
