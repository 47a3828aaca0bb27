package policy

import (
	"context"
	"errors"
	"slices"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy/rego"
	"github.com/tfguard/tfguard/internal/redact"
	"github.com/tfguard/tfguard/internal/report"
)

const regoPrefix = "rego."

// secretsFunc returns all the secrets of a plan. The first call reads the whole plan again.
type secretsFunc = func() (redact.Secrets, error)

// regoFindings runs the Rego on one plan. Rego sees secrets unmarked, so its messages and errors are redacted.
func (p *Policy) regoFindings(ctx context.Context, pl *plan.Plan, allSecrets secretsFunc) ([]report.Finding, error) {
	if len(p.rego) == 0 {
		return nil, nil
	}
	results, failure := rego.Run(ctx, pl.JSON(), p.rego...)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if failure == nil && len(results) == 0 {
		return nil, nil
	}
	secrets, err := allSecrets()
	if err != nil {
		return nil, err
	}
	if failure != nil {
		return nil, errors.New(secrets.RedactWords(failure.Error()))
	}

	changes := map[string]*plan.Change{}
	for _, c := range slices.Backward(pl.Changes) {
		changes[c.Address] = c
	}
	findings := make([]report.Finding, len(results))
	for i, r := range results {
		f := planFinding(regoPrefix+r.Package, report.ResultRefused, secrets.RedactWords(r.Message))
		if c, ok := changes[r.Address]; ok {
			f = newFinding(c, f.Rule, f.Result, f.Message)
		}
		if r.Warning {
			f.Result = report.ResultWarned
		}
		findings[i] = f
	}
	return findings, nil
}
