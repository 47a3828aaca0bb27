package policy

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy/rego"
	"github.com/tfguard/tfguard/internal/report"
)

const regoPrefix = "rego."

// regoFindings runs the Rego on one plan. Rego sees secrets with no mark on them, so all that it says is searched for them.
func (p *Policy) regoFindings(ctx context.Context, pl *plan.Plan, secrets func() (plan.Secrets, error)) ([]report.Finding, error) {
	if len(p.rego) == 0 {
		return nil, nil
	}
	results, failure := rego.Run(ctx, pl.JSON(), p.rego...)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if failure == nil && len(results) == 0 {
		return nil, nil
	}
	hidden, err := secrets()
	if err != nil {
		return nil, err
	} else if failure != nil {
		return nil, errors.New(redactProse(hidden, failure.Error()))
	}

	changes := map[string]*plan.Change{}
	for _, c := range slices.Backward(pl.Changes) {
		changes[c.Address] = c
	}
	findings := make([]report.Finding, len(results))
	for i, r := range results {
		f := report.Finding{Action: plan.Unknown, Rule: regoPrefix + r.Package, Result: report.ResultRefused, Message: redactProse(hidden, r.Message)}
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

// redactProse also masks a secret that is too short to be looked for inside words, where it stands as a word.
func redactProse(secrets plan.Secrets, text string) string {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
	var out strings.Builder
	for text = secrets.Redact(text); text != ""; {
		end := strings.IndexFunc(text, func(r rune) bool { return !inWord(r) })
		if end < 0 {
			end = len(text)
		}
		if word := text[:end]; slices.Contains(secrets, word) {
			out.WriteString(plan.Masked)
		} else {
			out.WriteString(word)
		}
		next := strings.TrimLeftFunc(text[end:], func(r rune) bool { return !inWord(r) })
		out.WriteString(text[end : len(text)-len(next)])
		text = next
	}
	return out.String()
}
