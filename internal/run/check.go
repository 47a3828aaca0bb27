package run

import (
	"context"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/explain"
	"github.com/tfguard/tfguard/internal/workspace"
)

// Check judges plans that are already JSON, and runs nothing.
func Check(
	ctx context.Context, p *policy.Policy, intent policy.Intent, file *plan.File, source explain.Source,
) (*report.Report, error) {
	judgement, err := p.Judge(ctx, intent, file)
	if err != nil {
		return nil, err
	}
	r := judgement.Report(report.Check, intent, file)
	explainFindings(r, intent, source)
	return r, nil
}

// explainFindings gives each destructive finding its cause.
func explainFindings(r *report.Report, intent policy.Intent, source explain.Source) {
	var findings []*report.Finding
	var changes []*plan.Change
	intended := explain.Destroy(intent.Targeted())
	for i := range r.Findings {
		switch f := &r.Findings[i]; {
		case !destructive(*f):
		case f.Vanished():
			f.Cause = &report.Cause{Kind: report.CauseUnknown, Detail: "it vanished outside Terraform"}
		case intent.Destroy && f.Action == plan.Delete:
			f.Cause = intended(f.Change)
		default:
			findings, changes = append(findings, f), append(changes, f.Change)
		}
	}
	explanation := explain.Changes(changes, source)
	for _, f := range findings {
		f.Cause = explanation.Causes[f.Change]
	}
	r.Fixes = append(r.Fixes, explanation.Fixes...)
	if intent.Cluster != workspace.Default && slices.ContainsFunc(r.Fixes, report.Fix.ChangesKeys) {
		r.Notes = append(r.Notes, "These moved blocks follow this cluster's keys. "+
			"They can be wrong for another cluster that has the same configuration.")
	}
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
