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
	inRoot bool
	// exclusions are those of the block's own source.
	exclusions []exclusion
}

func (d *decoder) protect(block *hcl.Block) protect {
	s, attrs := d.selecting(block, nil, "reason")
	reason, _ := constant[string](d, attrs["reason"])
	return protect{Block: newBlock("protect", block), selector: s, reason: reason, inRoot: d.inRoot}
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
	pl *plan.Plan, intent Intent, others []report.Finding, isProtected map[*plan.Change]bool,
) []report.Finding {
	if len(p.protects) == 0 {
		return nil
	}
	var findings []report.Finding
	destructive := map[*plan.Change]bool{}
	for _, f := range others {
		destructive[f.Change] = destructive[f.Change] || f.Waivable
	}
	clusters, moves := intent.clusters(), pl.Moves()
	for _, block := range p.protects {
		refuses := func(c *plan.Change) bool {
			return c.Managed() && (destructive[c] || c.Action == plan.Forget) && block.covers(c, c.Action, clusters...)
		}
		for _, c := range pl.Changes {
			if refuses(c) {
				findings = append(findings, block.finding(c, describeProtection(c)))
				isProtected[c] = true
			}
		}
		for _, c := range moves {
			escapes := func(cluster string) bool { return p.movesOutOfProtection(block, c, cluster) }
			if !refuses(c) && slices.ContainsFunc(clusters, escapes) {
				findings = append(findings, block.finding(c,
					fmt.Sprintf("is protected as %s, and would lose that by moving; protect the new address too",
						c.PreviousAddress)))
			}
		}
	}
	return append(findings, p.vanished(pl, clusters)...)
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

// movesOutOfProtection reports whether the block protects the old address from an action that no block forbids
// at the new one. A block in tfguard.hcl cannot take over from an outside one, since a later change could drop it.
func (p *Policy) movesOutOfProtection(block protect, c *plan.Change, cluster string) bool {
	from, to := formerSubject(c, cluster), subjectOf(c, cluster)
	return slices.ContainsFunc(destructiveActions(), func(action plan.Action) bool {
		takesOver := func(other protect) bool {
			return other.matches(to.withAction(action)) && (block.inRoot || !other.inRoot)
		}
		return block.matches(from.withAction(action)) && !slices.ContainsFunc(p.protects, takesOver)
	})
}

func (p *Policy) vanished(pl *plan.Plan, clusters []string) []report.Finding {
	var findings []report.Finding
	for _, c := range pl.Vanished() {
		i := slices.IndexFunc(p.protects, func(block protect) bool {
			return slices.ContainsFunc(destructiveActions(), func(action plan.Action) bool {
				return block.covers(c, action, clusters...)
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
