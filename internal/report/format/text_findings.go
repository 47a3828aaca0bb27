package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/addr"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/text/printable"
)

// Up to unfolded objects are all shown. Beyond that a list shows its first
// few, the report its first few lists, and the rest is counted by block.
const (
	unfolded     = 30
	shownPerList = 5
	shownLists   = 8
	shownBlocks  = 4
)

func listLimit(findings []report.Finding) int {
	if len(findings) <= unfolded {
		return 2 * unfolded // with a heading for each
	}
	return shownPerList
}

func (t textWriter) refusals(r *report.Report) {
	findings := r.With(report.ResultRefused)
	limit := listLimit(findings)
	var folded []*twig
	for i, g := range groves(growTrees(findings, r.Fixes)) {
		if i >= max(limit, shownLists) {
			folded = append(folded, g.trees...)
			continue
		}
		t.line("")
		t.trees(g.trees, limit, color.FgRed)
		if len(g.advice) > 0 {
			t.line("")
		}
		for _, sentence := range g.advice {
			t.advice(sentence)
		}
		if g.renames {
			t.movedBlocks(r.Fixes)
		}
	}
	if len(folded) > 0 {
		t.line("")
		t.trees(folded, 0, color.FgRed)
	}
}

// waivers lists what goes ahead under each waiver, with the reason that its author gave.
func (t textWriter) waivers(findings []report.Finding) {
	byWaiver := map[string][]report.Finding{}
	for _, f := range findings {
		waiver := "Waived by " + f.WaivedBy
		switch {
		case f.WaivedBy == report.WaivedByDestroy:
			waiver = "Waived by the destroy command"
		case f.WaivedBy == report.WaivedByFingerprint:
			waiver = "Waived by its fingerprint"
		case f.Reason != "":
			waiver += ": " + f.Reason
			f.Reason = ""
		}
		f.Cause = nil
		byWaiver[waiver] = append(byWaiver[waiver], f)
	}
	for _, waiver := range slices.Sorted(maps.Keys(byWaiver)) {
		t.line("\n%s", t.paint(printable.String(waiver), color.FgCyan))
		t.trees(objectsOf(byWaiver[waiver]), listLimit(findings), color.FgCyan)
	}
}

// warnings lists each rule's findings together, so that a noisy rule does not fold another away.
func (t textWriter) warnings(findings []report.Finding) {
	if len(findings) == 0 {
		return
	}
	byRule := map[string][]report.Finding{}
	for _, f := range findings {
		f.Cause = nil
		byRule[f.Rule] = append(byRule[f.Rule], f)
	}
	t.line("\n%s", t.paint("Warnings", color.FgYellow))
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		t.trees(objectsOf(byRule[rule]), listLimit(findings), color.FgYellow)
	}
}

// trees draws up to limit twigs, and counts the others.
func (t textWriter) trees(trees []*twig, limit int, tint color.Attribute) {
	var twigs []*twig
	for _, tree := range trees {
		twigs = append(twigs, tree.all()...)
	}
	if limit > 0 && len(twigs) == limit+1 {
		limit++ // the count would be no shorter
	}
	limit = min(limit, len(twigs))
	shown := twigs[:limit]
	roots := slices.DeleteFunc(slices.Clone(shown), func(node *twig) bool { return !slices.Contains(trees[:min(len(trees), limit)], node) })
	for i, root := range roots {
		switch {
		case i+1 < len(roots) && root.sharesCause(roots[i+1]):
			root.brevity = causeFollows
		case i > 0 && root.sharesCause(roots[i-1]):
			root.brevity = causeOfAll
		}
		t.twig(root, shown, "  ", "  ", tint)
	}
	if limit < len(twigs) {
		t.line("  %s", t.paint(printable.String(tally(twigs[limit:])), color.Faint))
	}
}

// twig draws one object after the text first, and all below it after the text rest.
func (t textWriter) twig(node *twig, shown []*twig, first, rest string, tint color.Attribute) {
	var children []*twig
	for _, other := range shown {
		if slices.Contains(node.children[:min(len(node.children), len(shown))], other) {
			children = append(children, other)
		}
	}
	if len(node.findings) == 0 {
		t.line("%s%s %s", first, t.paint(printable.String(node.heading[0]), color.Bold), printable.String(node.heading[1]))
	} else {
		subject, predicate, notes := node.text()
		t.line("%s%s%s", first, t.paint(printable.String(subject), tint, color.Bold), printable.String(predicate))
		margin := rest + "  "
		if len(children) > 0 {
			margin = rest + "│ "
		}
		for _, note := range notes {
			if strings.HasPrefix(note, "because ") {
				t.wrap(margin, margin, note)
			} else {
				t.line("%s%s", margin, printable.String(note)) // a policy's own words stay whole, for a search of the log
			}
		}
	}
	for i, child := range children {
		if i < len(children)-1 {
			t.twig(child, shown, rest+"├─ ", rest+"│  ", tint)
		} else {
			t.twig(child, shown, rest+"└─ ", rest+"   ", tint)
		}
	}
}

// text returns the line about an object, in two parts, and the notes under it.
func (t *twig) text() (subject, predicate string, notes []string) {
	// The guard's own findings, whose rules have no dot, go on from the address as a sentence.
	own := slices.IndexFunc(t.findings, func(f report.Finding) bool { return !strings.Contains(f.Rule, ".") })
	lead := max(own, 0)
	f := t.findings[lead]
	switch {
	case f.Rule == report.RuleDestroy:
		predicate = " " + f.Message
	case f.Action == plan.Update && t.cause().Kind != "":
		predicate, lead = " will be updated in place", -1
	case own >= 0 && f.Address != "":
		predicate = " " + f.Message + " [" + f.Rule + "]"
	default:
		predicate = ": " + f.Message + " [" + f.Rule + "]"
	}
	switch cause := t.cause(); {
	case cause.Detail == "", t.brevity == causeFollows:
	case t.brevity == causeOfAll:
		notes = append(notes, "each because "+cause.Detail)
	case cause.Kind == report.CauseUnknown:
		notes = append(notes, cause.Detail)
	default:
		notes = append(notes, "because "+cause.Detail)
	}
	for i, other := range t.findings {
		if i != lead {
			notes = append(notes, other.Message+" ["+other.Rule+"]")
		}
		if other.Reason != "" && !strings.Contains(other.Message, other.Reason) {
			notes = append(notes, "reason: "+other.Reason)
		}
	}
	return f.Subject(), predicate, notes
}

// tally counts the objects that are folded away, by block.
func tally(twigs []*twig) string {
	counts, total := map[string]int{}, 0
	for _, t := range twigs {
		if len(t.findings) == 0 {
			continue
		}
		counts[cmp.Or(addr.Parse(t.findings[0].Address).Block(), t.findings[0].Rule)]++
		total++
	}
	blocks := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], addr.Compare(a, b))
	})
	if len(blocks) == 1 {
		return fmt.Sprintf("… and %d more of %s; --format json lists all", total, blocks[0])
	}
	var parts []string
	for _, block := range blocks[:min(len(blocks), shownBlocks)] {
		if counts[block] > 1 {
			block = fmt.Sprintf("%d of %s", counts[block], block)
		}
		parts = append(parts, block)
	}
	if len(blocks) > shownBlocks {
		parts = append(parts, "…")
	}
	return fmt.Sprintf("… and %d more (%s); --format json lists all", total, strings.Join(parts, ", "))
}
