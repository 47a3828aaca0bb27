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
}

func (d *decoder) allow(block *hcl.Block) allow {
	s, attrs := d.selecting(block, []string{"reason"}, "expires", "max")
	a := allow{Block: newBlock("allow", block), selector: s}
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

// applyAllows waives what the blocks cover, which takes it out of the fingerprint.
func (j *Judgement) applyAllows(allows []allow, intent Intent, isProtected map[*plan.Change]bool) {
	// Every block is matched before any is applied, so that their order cannot change a count.
	matches := make([][]*report.Finding, len(allows))
	for i, a := range allows {
		for k := range j.Findings {
			f := &j.Findings[k]
			if f.Waivable && f.Rule != report.RuleVanished && a.matches(subjectOf(f.Change, intent.Cluster)) {
				matches[i] = append(matches[i], f)
			}
		}
	}
	canWaive := func(f *report.Finding) bool { return f.Waivable && !isProtected[f.Change] }
	inactive := make([]string, len(allows))
	for i, a := range allows {
		objects := map[*plan.Change]bool{}
		for _, f := range matches[i] {
			objects[f.Change] = true
		}
		inactive[i] = a.whyInactive(intent, len(objects))
		for _, f := range matches[i] {
			if inactive[i] == "" && canWaive(f) {
				f.Result, f.WaivedBy, f.Reason, f.Waivable = report.ResultWaived, a.Name, a.reason, false
			}
		}
	}
	for i, a := range allows {
		if !intent.Destroy && slices.ContainsFunc(matches[i], canWaive) {
			j.Notes = append(j.Notes, a.Name+" "+inactive[i]+".")
		}
	}
}
