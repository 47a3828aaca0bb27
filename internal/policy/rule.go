package policy

import (
	"cmp"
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
	constant[string](d, attrs["source"]) // it is for those who read the policy
	r := rule{
		Block: newBlock(prefix, block), selector: s, effect: effect,
		when: d.expression(attrs["when"]), message: d.expression(attrs["message"]), parser: d.parser,
	}
	if text, ok := r.when.(*hclsyntax.TemplateExpr); ok && text.IsStringLiteral() {
		d.problem(text.Range(), "Quoted condition", "A condition is an expression, not a string. Remove the quotes.")
	}
	return r
}

// ruled returns the findings of the policy's rules and the packs'. Changes are
// judged apart from each other, so each core takes a share of them.
func (p *Policy) ruled(pl *plan.Plan, intent Intent, secrets func() (plan.Secrets, error)) ([]report.Finding, error) {
	shares := runtime.GOMAXPROCS(0)
	findings, errs := make([][]report.Finding, shares), make([]error, shares)
	var judges sync.WaitGroup
	for i := range shares {
		judges.Go(func() {
			for _, c := range pl.Changes[len(pl.Changes)*i/shares : len(pl.Changes)*(i+1)/shares] {
				if findings[i], errs[i] = p.appendRuled(findings[i], c, intent, secrets); errs[i] != nil {
					return
				}
			}
		})
	}
	judges.Wait()
	return slices.Concat(findings...), cmp.Or(errs...)
}

// appendRuled reads a change's values only if a rule selects it.
func (p *Policy) appendRuled(findings []report.Finding, c *plan.Change, intent Intent, secrets func() (plan.Secrets, error)) ([]report.Finding, error) {
	rules, err := p.rulesFor(c, intent)
	if err != nil || len(rules) == 0 {
		return findings, err
	}
	before, after, err := c.Objects()
	if err != nil {
		return nil, err
	}
	scope := expr.Scope{Objects: map[string]plan.Object{"before": before, "after": after}, Variables: map[string]cty.Value{
		"address": cty.StringVal(c.Address), "type": cty.StringVal(c.Type),
		"action": cty.StringVal(string(c.Action)), "cluster": cty.StringVal(intent.Cluster),
	}}
	for _, r := range rules {
		scope.IsSecret = r.secretFinder(secrets)
		message, fired, diags := r.evaluate(scope)
		if diags.HasErrors() {
			return nil, fmt.Errorf("%s cannot judge %s: %w", r.Name, c.Address, r.parser.Explain(diags))
		} else if fired {
			findings = append(findings, r.finding(c, message))
		}
	}
	return findings, nil
}

// secretFinder searches the whole plan, which takes as long as reading it. The packs
// print only counts, and a small one that is secret elsewhere is so by chance.
func (r *rule) secretFinder(secrets func() (plan.Secrets, error)) func(string) bool {
	const longestCount = 4
	return func(text string) bool {
		if r.builtIn && len(text) <= longestCount {
			return false
		}
		all, err := secrets()
		return err != nil || all.In(text)
	}
}

func (p *Policy) rulesFor(c *plan.Change, intent Intent) ([]*rule, error) {
	if !c.Managed() {
		return nil, nil
	}
	rules, err := p.packRulesFor(c, intent)
	for i := range p.rules {
		// A move does not take a change out of a rule's sight.
		if r := &p.rules[i]; r.matches(subjectOf(c, intent.Cluster)) || c.Moved() && r.matches(formerSubject(c, intent.Cluster)) {
			rules = append(rules, r)
		}
	}
	return rules, err
}

func (r *rule) evaluate(scope expr.Scope) (message string, fired bool, diags hcl.Diagnostics) {
	truth := expr.True
	if r.when != nil {
		if truth, diags = scope.Decide(r.when); truth == expr.False {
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
