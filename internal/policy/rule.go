package policy

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy/expr"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/text/hclfile"
)

// The effects of a rule.
const (
	effectDestroy = "destroy"
	effectDeny    = "deny"
	effectWarn    = "warn"
)

// rule makes a finding of each change that it selects and whose values meet its condition.
type rule struct {
	Block
	selector
	effect        string
	builtIn       bool
	when, message hclsyntax.Expression // either may be nil
	parser        hclfile.Parser
}

func (d *decoder) rule(prefix string, block *hcl.Block) rule {
	s, attrs := d.selecting(block, []string{"effect"}, "when", "message", "source")
	effect, ok := constant[string](d, attrs["effect"])
	if ok && !slices.Contains([]string{effectDestroy, effectDeny, effectWarn}, effect) {
		d.problem(attrs["effect"].Expr.Range(), "Unknown effect", `The effect is "destroy", "deny" or "warn".`)
	}
	constant[string](d, attrs["source"]) // only checked: it documents the rule
	r := rule{
		Block: newBlock(prefix, block), selector: s, effect: effect,
		when: d.expression(attrs["when"]), message: d.expression(attrs["message"]), parser: d.parser,
	}
	if text, ok := r.when.(*hclsyntax.TemplateExpr); ok && text.IsStringLiteral() {
		d.problem(text.Range(), "Quoted condition", "A condition is an expression, not a string. Remove the quotes.")
	}
	return r
}

// ruleFindings evaluates the policy's rules and the packs'. Changes are
// independent of each other, so each core takes a share of them.
func (p *Policy) ruleFindings(
	ctx context.Context, pl *plan.Plan, intent Intent, secrets secretsFunc,
) ([]report.Finding, error) {
	workers := runtime.GOMAXPROCS(0)
	findings, errs := make([][]report.Finding, workers), make([]error, workers)
	var wg sync.WaitGroup
	for i := range workers {
		wg.Go(func() {
			for _, c := range pl.Changes[len(pl.Changes)*i/workers : len(pl.Changes)*(i+1)/workers] {
				found, err := p.evaluateRules(ctx, c, intent, secrets)
				if err != nil {
					errs[i] = err
					return
				}
				findings[i] = append(findings[i], found...)
			}
		})
	}
	wg.Wait()
	return slices.Concat(findings...), cmp.Or(errs...)
}

// evaluateRules judges a change as each of its actions, under each of the cluster's names. A rule fires once.
func (p *Policy) evaluateRules(
	ctx context.Context, c *plan.Change, intent Intent, secrets secretsFunc,
) ([]report.Finding, error) {
	if !c.Managed() {
		return nil, nil
	}
	var findings []report.Finding
	for _, cluster := range intent.clusters() {
		for _, action := range c.Actions() {
			found, err := p.evaluateRulesAs(ctx, c, subjectOf(c, cluster).withAction(action), intent, secrets)
			if err != nil {
				return nil, err
			}
			findings = append(findings, missing(found, findings, sameRuling)...)
		}
	}
	return findings, nil
}

func sameRuling(a, b report.Finding) bool {
	return a.Rule == b.Rule && a.Result == b.Result && a.Waivable == b.Waivable
}

// evaluateRulesAs reads a change's values only if a rule selects it.
func (p *Policy) evaluateRulesAs(
	ctx context.Context, c *plan.Change, x subject, intent Intent, secrets secretsFunc,
) ([]report.Finding, error) {
	rules, err := p.rulesFor(c, x, intent)
	if err != nil || len(rules) == 0 {
		return nil, err
	}
	d, err := c.Diff()
	if err != nil {
		return nil, err
	}
	scope := expr.Scope{
		Context: ctx,
		Objects: map[string]plan.Node{"before": d.Before, "after": d.After},
		Variables: map[string]cty.Value{
			"address": cty.StringVal(c.Address), "type": cty.StringVal(c.Type),
			"action": cty.StringVal(string(x.action)), "cluster": cty.StringVal(x.cluster),
		},
	}
	var findings []report.Finding
	for _, r := range rules {
		scope.IsSecret = r.isSecret(secrets)
		message, fired, diags := r.evaluate(scope)
		if diags.HasErrors() {
			return nil, fmt.Errorf("%s cannot judge %s: %w", r.Name, c.Address, r.parser.Explain(diags))
		}
		if fired {
			findings = append(findings, r.finding(c, message))
		}
	}
	return findings, nil
}

// isSecret returns the test for Scope.IsSecret. Finding the secrets reads the whole plan again, so built-in
// rules skip it for short text: they print only counts, which equal a secret only by chance.
func (r *rule) isSecret(secrets secretsFunc) func(string) bool {
	const maxCountDigits = 4
	return func(text string) bool {
		if r.builtIn && len(text) <= maxCountDigits {
			return false
		}
		all, err := secrets()
		return err != nil || all.In(text)
	}
}

func (p *Policy) rulesFor(c *plan.Change, x subject, intent Intent) ([]*rule, error) {
	rules, err := p.packRulesFor(c, x, intent)
	for i := range p.rules {
		r := &p.rules[i]
		if r.covers(c, x.action, x.cluster) {
			rules = append(rules, r)
		}
	}
	return rules, err
}

// condition returns the text of when, with its line endings as git stores them.
func (r *rule) condition() string {
	if r.when == nil {
		return ""
	}
	place := r.when.Range()
	return strings.ReplaceAll(string(place.SliceBytes(r.parser.Files()[place.Filename].Bytes)), "\r\n", "\n")
}

func (r *rule) evaluate(scope expr.Scope) (message string, fired bool, diags hcl.Diagnostics) {
	truth := expr.True
	if r.when != nil {
		truth, diags = scope.Decide(r.when)
		if truth == expr.False {
			return "", false, diags
		}
	}
	message = "matches " + r.Name
	if r.message != nil {
		message, diags = scope.Render(r.message)
	}
	message = strings.TrimSpace(message)
	if truth == expr.Undecided {
		message += " (This cannot be ruled out: it depends on a value that is unknown until apply.)"
	}
	return message, true, diags
}

func (r *rule) finding(c *plan.Change, message string) report.Finding {
	f := newFinding(c, r.Name, report.ResultRefused, message)
	switch r.effect {
	case effectWarn:
		f.Result = report.ResultWarned
	case effectDestroy:
		f.Waivable = true
	}
	return f
}
