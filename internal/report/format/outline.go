package format

import (
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/report"
)

// A Group is the trees of findings that have the same advice.
type Group struct {
	Trees  []*Tree
	Advice []string
	// Renames is set if the report's Fixes would keep some of the objects.
	Renames bool

	// unwaivable is set if --allow-destroy cannot override all of it.
	unwaivable bool
}

// Outline arranges findings as the text report does, for a page to draw: each cascade under its
// root, and first those that --allow-destroy cannot override.
func Outline(findings []report.Finding, fixes []report.Fix) []*Group {
	trees := buildTrees(findings, fixes)
	for _, t := range flatten(trees...) {
		if len(t.Findings) > 0 {
			t.Subject, t.Predicate, t.Notes = t.text()
		}
	}
	return groupByAdvice(trees)
}

// groupByAdvice groups trees by their advice. Unwaivable groups come first, so that they are never folded away.
func groupByAdvice(trees []*Tree) []*Group {
	var list []*Group
	byKey := map[string]*Group{}
	for _, tree := range trees {
		g := &Group{}
		for _, t := range flatten(tree) {
			if t.Cause.Advice != "" && !slices.Contains(g.Advice, t.Cause.Advice) {
				g.Advice = append(g.Advice, t.Cause.Advice)
			}
			g.Renames = g.Renames || t.Cause.Kind == report.CauseRenamed
			g.unwaivable = g.unwaivable || slices.ContainsFunc(t.Findings, func(f report.Finding) bool {
				return !f.Waivable
			})
		}
		key := strings.Join(g.Advice, "\n")
		if g.unwaivable {
			key += "\nunwaivable"
		}
		if byKey[key] == nil {
			byKey[key], list = g, append(list, g)
		}
		byKey[key].Trees = append(byKey[key].Trees, tree)
	}
	return slices.Concat(partition(list, func(g *Group) bool { return g.unwaivable }))
}

// partition separates the items that match from the others, and keeps the order of both.
func partition[T any](items []T, matches func(T) bool) (matching, others []T) {
	matching = slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !matches(item) })
	return matching, slices.DeleteFunc(slices.Clone(items), matches)
}
