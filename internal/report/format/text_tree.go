package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/report"
)

// causeNode is an object in the report. Its children are the objects that are destroyed because of it.
type causeNode struct {
	// findings are all about this object. A root that has no finding has a heading instead.
	findings     []report.Finding
	heading      [2]string // subject and predicate
	root         *causeNode
	parent       *causeNode
	children     []*causeNode
	causeDisplay causeDisplay
}

// causeDisplay lets neighbouring objects with the same cause state it once, after the last of them.
type causeDisplay int

const (
	causeOmitted causeDisplay = iota + 1
	causeShared
)

func (t *causeNode) sharesCause(other *causeNode) bool {
	plain := func(t *causeNode) bool {
		return len(t.findings) == 1 && len(t.children) == 0 && t.findings[0].Rule == report.RuleDestroy &&
			t.cause().Kind != report.CauseUnknown
	}
	return plain(t) && plain(other) && t.cause().Detail == other.cause().Detail
}

func (t *causeNode) cause() *report.Cause {
	for _, f := range t.findings {
		if f.Cause != nil {
			return f.Cause
		}
	}
	return &report.Cause{}
}

// all returns the node and its descendants, breadth first.
func (t *causeNode) all() []*causeNode {
	nodes := []*causeNode{t}
	for i := 0; i < len(nodes); i++ {
		nodes = append(nodes, nodes[i].children...)
	}
	return nodes
}

// nodesOf makes a node for each object. The findings are sorted, so those about one object are adjacent.
func nodesOf(findings []report.Finding) []*causeNode {
	var nodes []*causeNode
	start := 0
	for i, f := range findings {
		if next := i + 1; next == len(findings) || !sameObject(f, findings[next]) {
			nodes, start = append(nodes, &causeNode{findings: findings[start:next]}), next
		}
	}
	return nodes
}

// sameObject tells a second finding about an object from the same finding in a second plan.
func sameObject(a, b report.Finding) bool {
	return a.Address != "" && a.Subject() == b.Subject() && a.Rule != b.Rule
}

// buildTrees puts each cascade under its root, and returns the roots.
func buildTrees(findings []report.Finding, fixes []report.Fix) []*causeNode {
	nodes, byName := nodesOf(findings), map[string]*causeNode{}
	for _, t := range nodes {
		byName[t.findings[0].Subject()] = t
	}
	for _, fix := range fixes {
		if byName[fix.To] == nil {
			byName[fix.To] = byName[fix.From] // a rename's two addresses are one object
		}
	}
	var roots []*causeNode
	for _, t := range nodes {
		cause := t.cause()
		if cause.Kind != report.CauseCascade {
			roots = append(roots, t)
			continue
		}
		// Candidates get a heading of their own, even a single one: under its finding it would look proven.
		name := cmp.Or(cause.Root, "\n"+strings.Join(cause.Candidates, "\n"))
		t.root = byName[name]
		if t.root == nil || t.root.cause().Kind == report.CauseCascade {
			t.root = &causeNode{heading: heading(cause)}
			byName[name], roots = t.root, append(roots, t.root)
		}
	}
	for _, t := range nodes {
		if t.root == nil {
			continue
		}
		t.parent = t.root
		via := t.cause().Via
		if !slices.ContainsFunc(via, func(name string) bool { return byName[name] == t.root }) {
			sameRoot := func(name string) bool { return byName[name] != nil && byName[name].root == t.root }
			if i := slices.IndexFunc(via, sameRoot); i >= 0 {
				t.parent = byName[via[i]]
			}
		}
		t.parent.children = append(t.parent.children, t)
	}
	return append(roots, unreachable(nodes, roots)...)
}

// unreachable returns the nodes that no root leads to, so that they are still shown.
// That happens only if several plans have the same address.
func unreachable(nodes, roots []*causeNode) []*causeNode {
	reached := map[*causeNode]bool{}
	for _, root := range roots {
		for _, t := range root.all() {
			reached[t] = true
		}
	}
	lost := slices.DeleteFunc(slices.Clone(nodes), func(t *causeNode) bool { return reached[t] })
	for _, t := range lost {
		t.children = nil
	}
	return lost
}

func heading(cause *report.Cause) [2]string {
	const shown = 4
	switch names := cause.Candidates; {
	case cause.Root != "":
		return [2]string{cause.Root, cause.RootEvent}
	case len(names) == 1:
		return [2]string{names[0], "changes and may be the cause, but the plan does not prove it"}
	case len(names) > shown:
		return [2]string{
			strings.Join(names[:shown-1], ", ") + " and others", "change, and the plan does not single one out",
		}
	default:
		return [2]string{strings.Join(names, ", "), "change, and the plan does not single one out"}
	}
}

// causeGroup is the trees that have the same advice.
type causeGroup struct {
	trees  []*causeNode
	advice []string
	// unwaivable is set if --allow-destroy cannot override all of it.
	unwaivable bool
	renames    bool
}

// groupByAdvice groups trees by their advice. Unwaivable groups come first, so that they are never folded away.
func groupByAdvice(trees []*causeNode) []*causeGroup {
	var list []*causeGroup
	byKey := map[string]*causeGroup{}
	for _, tree := range trees {
		g := &causeGroup{}
		for _, t := range tree.all() {
			cause := t.cause()
			if cause.Advice != "" && !slices.Contains(g.advice, cause.Advice) {
				g.advice = append(g.advice, cause.Advice)
			}
			g.renames = g.renames || cause.Kind == report.CauseRenamed
			g.unwaivable = g.unwaivable || slices.ContainsFunc(t.findings, func(f report.Finding) bool {
				return !f.Waivable
			})
		}
		key := strings.Join(g.advice, "\n")
		if g.unwaivable {
			key += "\nunwaivable"
		}
		if byKey[key] == nil {
			byKey[key], list = g, append(list, g)
		}
		byKey[key].trees = append(byKey[key].trees, tree)
	}
	unwaivable := slices.DeleteFunc(slices.Clone(list), func(g *causeGroup) bool { return !g.unwaivable })
	return append(unwaivable, slices.DeleteFunc(list, func(g *causeGroup) bool { return g.unwaivable })...)
}
