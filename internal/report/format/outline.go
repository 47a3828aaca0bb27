package format

import "github.com/tfguard/tfguard/internal/report"

// A Group is the trees of findings that have the same advice, for a page to draw.
type Group struct {
	Trees  []*Tree
	Advice []string
	// Renames is set if the report's Fixes would keep some of the objects.
	Renames bool
}

// A Tree is an object. Its children are the objects that are destroyed because of it.
type Tree struct {
	Subject, Predicate string
	// Findings is empty for a root that is not itself among the findings.
	Findings []report.Finding
	Cause    *report.Cause
	Notes    []string
	Children []*Tree
}

// Outline arranges findings as the text report does: each cascade under its
// root, and first those that --allow-destroy cannot override.
func Outline(findings []report.Finding, fixes []report.Fix) []Group {
	var groups []Group
	for _, g := range groupByAdvice(buildTrees(findings, fixes)) {
		groups = append(groups, Group{Trees: outline(g.trees), Advice: g.advice, Renames: g.renames})
	}
	return groups
}

func outline(nodes []*causeNode) []*Tree {
	trees := make([]*Tree, len(nodes))
	for i, t := range nodes {
		tree := &Tree{
			Subject: t.heading[0], Predicate: t.heading[1], Findings: t.findings, Cause: t.cause(),
			Children: outline(t.children),
		}
		if len(t.findings) > 0 {
			tree.Subject, tree.Predicate, tree.Notes = t.text()
		}
		trees[i] = tree
	}
	return trees
}
