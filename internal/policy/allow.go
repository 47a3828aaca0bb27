package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
)

// allow is an allow block: a waiver that is written in the policy.
type allow struct {
	Block
	selector
	reason  string
	lastDay *time.Time // at its start, in UTC
	max     *int
	inRoot  bool
}

func (d *decoder) allow(block *hcl.Block) allow {
	s, attrs := d.selecting(block, []string{"reason"}, "expires", "max")
	a := allow{Block: newBlock("allow", block), selector: s, inRoot: d.inRoot}
	if attrs["addresses"] == nil && attrs["types"] == nil {
		d.problem(block.DefRange, "Missing selector",
			"An allow block needs addresses or types, to say what may be destroyed.")
	}
	reason, ok := constant[string](d, attrs["reason"])
	a.reason = reason
	if ok && strings.TrimSpace(reason) == "" {
		d.problem(attrs["reason"].Expr.Range(), "Empty reason",
			"Say why this may be destroyed. Every report that it waives shows the reason.")
	}
	if text, ok := constant[string](d, attrs["expires"]); ok {
		day, err := time.Parse(time.DateOnly, text)
		if err != nil {
			d.problem(attrs["expires"].Expr.Range(), "Invalid date", `Give the last day as "YYYY-MM-DD", in quotes.`)
		}
		a.lastDay = &day
	}
	if limit, ok := constant[int](d, attrs["max"]); ok {
		if limit < 0 {
			d.problem(attrs["max"].Expr.Range(), "Invalid max",
				"This is a number of objects, so it cannot be negative.")
		}
		a.max = &limit
	}
	return a
}

// whyInactive says why the block waives none of the objects that it matches. It is empty if the block applies.
func (a allow) whyInactive(intent Intent, objects int) string {
	switch {
	case intent.Strict:
		return "was ignored, because strict mode is on"
	case a.lastDay != nil && !cmp.Or(intent.Now, time.Now()).Before(a.lastDay.AddDate(0, 0, 1)):
		return "expired on " + a.lastDay.Format(time.DateOnly)
	case a.max != nil && objects > *a.max:
		return fmt.Sprintf("waives nothing here: its max is %d, and it matches %d", *a.max, objects)
	default:
		return ""
	}
}

func (a allow) reaches(f *report.Finding, intent Intent) bool {
	return f.Waivable && !f.Vanished() && a.coversWholly(f.Change, intent.clusters()...)
}

// match returns the findings that the block is about, and whyInactive for them. An import
// is left out, since it can give any object an address that the block covers.
func (a allow) match(findings []report.Finding, intent Intent) (matches []*report.Finding, whyInactive string) {
	objects := map[*plan.Change]bool{}
	for i := range findings {
		if f := &findings[i]; a.reaches(f, intent) && !f.Change.Importing {
			matches, objects[f.Change] = append(matches, f), true
		}
	}
	return matches, a.whyInactive(intent, len(objects))
}

// applyAllows waives what the blocks cover, which takes it out of the fingerprint.
func (j *Judgement) applyAllows(p *Policy, intent Intent, isProtected map[*plan.Change]bool) {
	// Every block is matched before any is applied, so that their order cannot change a count.
	matches, inactive := make([][]*report.Finding, len(p.allows)), make([]string, len(p.allows))
	for i, a := range p.allows {
		matches[i], inactive[i] = a.match(j.Findings, intent)
	}
	for _, base := range p.bases {
		granted := base.allowed(j.Findings, intent)
		for i, a := range p.allows {
			if a.inRoot && inactive[i] == "" {
				matches[i] = slices.DeleteFunc(matches[i], func(f *report.Finding) bool { return !granted[f] })
			}
		}
	}

	canWaive := func(f *report.Finding) bool { return f.Waivable && !isProtected[f.Change] }
	for i, a := range p.allows {
		for _, f := range matches[i] {
			if inactive[i] == "" && canWaive(f) {
				f.Result, f.WaivedBy, f.Reason, f.Waivable = report.ResultWaived, a.Name, a.reason, false
			}
		}
	}
	if intent.Destroy {
		return
	}
	for i, a := range p.allows {
		if slices.ContainsFunc(matches[i], canWaive) {
			j.note("%s %s.", a.Name, inactive[i])
		}
		j.noteHalfMatch(a, intent, canWaive)
	}
}

// allowed returns the findings that the policy's allow blocks would waive.
func (p *Policy) allowed(findings []report.Finding, intent Intent) map[*report.Finding]bool {
	allowed := map[*report.Finding]bool{}
	for _, a := range p.allows {
		matches, whyInactive := a.match(findings, intent)
		for _, f := range matches {
			allowed[f] = allowed[f] || whyInactive == ""
		}
	}
	return allowed
}

// noteHalfMatch names the first refused object that only this plan brings into the block's reach.
func (j *Judgement) noteHalfMatch(a allow, intent Intent, canWaive func(*report.Finding) bool) {
	for _, f := range j.Findings {
		if canWaive(&f) && a.reaches(&f, intent) && f.Change.Importing {
			j.note("%s does not waive %s: this plan imports it, so it may be any existing object.", a.Name, f.Address)
			return
		}
		if f.PreviousAddress != "" && !f.Vanished() && canWaive(&f) && a.gains(f.Change, f.Action, intent.Cluster) {
			j.note("%s does not waive %s: it was moved from %s, which the block does not match.",
				a.Name, f.Address, f.PreviousAddress)
			return
		}
	}
}

// noteMovesIntoAllows names the first object that a move brings under each block. Otherwise a
// move in one run and a delete in the next would do what a move with a delete may not.
func (j *Judgement) noteMovesIntoAllows(p *Policy, intent Intent, pl *plan.Plan) {
	moves := pl.Moves()
	for _, a := range p.allows {
		for _, c := range moves {
			gains := func(action plan.Action) bool { return a.gains(c, action, intent.Cluster) }
			if !c.Action.Destroys() && slices.ContainsFunc(destructiveActions(), gains) {
				j.note("Once %s has moved to %s, %s lets a later run destroy it without asking.",
					c.PreviousAddress, c.Address, a.Name)
				break
			}
		}
	}
}

// gains reports whether the block matches a moved object at its new address alone.
func (a allow) gains(c *plan.Change, action plan.Action, cluster string) bool {
	return a.matches(subjectOf(c, cluster).withAction(action)) && !a.matches(formerSubject(c, cluster).withAction(action))
}
