package policy

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
)

// protect is a refusal that nothing waives.
type protect struct {
	Block
	selector
	reason string
}

func (d *decoder) protect(block *hcl.Block) protect {
	s, attrs := d.selecting(block, nil, "reason")
	reason, _ := constant[string](d, attrs["reason"])
	return protect{Block: newBlock("protect", block), selector: s, reason: reason}
}

// destructiveActions are the actions that can lose an object or its data.
func destructiveActions() []plan.Action {
	return []plan.Action{plan.Delete, plan.Replace, plan.Forget, plan.Update}
}

func (p protect) finding(c *plan.Change, message string) report.Finding {
	f := newFinding(c, p.Name, report.ResultRefused, message)
	f.Reason = p.reason
	return f
}

// protectFindings returns the findings of the protect blocks, given the plan's other
// findings. It adds to isProtected the changes whose destruction may not be waived.
func (p *Policy) protectFindings(
	pl *plan.Plan, cluster string, others []report.Finding, isProtected map[*plan.Change]bool,
) []report.Finding {
	if len(p.protects) == 0 {
		return nil
	}
	var findings []report.Finding
	destructive := map[*plan.Change]bool{}
	for _, f := range others {
		destructive[f.Change] = destructive[f.Change] || f.Waivable
	}
	for _, c := range pl.Changes {
		if !c.Managed() {
			continue
		}
		for _, block := range p.protects {
			switch {
			case (destructive[c] || c.Action == plan.Forget) && block.covers(c, c.Action, cluster):
				findings = append(findings, block.finding(c, describeProtection(c)))
				isProtected[c] = true
			case c.Moved() && p.movesOutOfProtection(block, c, cluster):
				findings = append(findings, block.finding(c,
					fmt.Sprintf("is protected as %s, and would lose that by moving; protect the new address too",
						c.PreviousAddress)))
			}
		}
	}
	return append(findings, p.vanished(pl, cluster)...)
}

func describeProtection(c *plan.Change) string {
	switch c.Action {
	case plan.Delete:
		return "is protected, so it cannot be destroyed"
	case plan.Replace:
		return "is protected, so it cannot be replaced"
	case plan.Forget:
		return "is protected, so it cannot leave the state"
	default:
		return "is protected, so it cannot take a change that counts as destruction"
	}
}

// movesOutOfProtection reports whether the block protects the old address
// from an action that no block forbids at the new one.
func (p *Policy) movesOutOfProtection(block protect, c *plan.Change, cluster string) bool {
	from, to := formerSubject(c, cluster), subjectOf(c, cluster)
	return slices.ContainsFunc(destructiveActions(), func(action plan.Action) bool {
		return block.matches(from.withAction(action)) &&
			!slices.ContainsFunc(p.protects, func(other protect) bool { return other.matches(to.withAction(action)) })
	})
}

// RecoverDrift adds to a plan the vanished objects that only the plan file at path shows. Otherwise a
// destroy in the wrong account would find nothing, and drop protected objects from the state.
func (p *Policy) RecoverDrift(file *plan.File, path string) error {
	if len(p.protects) == 0 || !file.Plans[0].MayHideDrift() {
		return nil
	}
	return file.Plans[0].RecoverDrift(path)
}

func (p *Policy) vanished(pl *plan.Plan, cluster string) []report.Finding {
	var findings []report.Finding
	for _, c := range pl.Drift {
		if !c.Managed() || c.Action != plan.Delete {
			continue
		}
		i := slices.IndexFunc(p.protects, func(block protect) bool {
			return slices.ContainsFunc(destructiveActions(), func(action plan.Action) bool {
				return block.covers(c, action, cluster)
			})
		})
		if i >= 0 {
			f := p.protects[i].finding(c, fmt.Sprintf(
				"is protected by %s, but refresh did not find it; check the account, region and credentials",
				p.protects[i].Name))
			f.Rule, f.Waivable = report.RuleVanished, true
			findings = append(findings, f)
		}
	}
	return findings
}
