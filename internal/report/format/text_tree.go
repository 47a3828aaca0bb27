package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/report"
)

// twig is an object in the text report, above those that are destroyed because of it.
type twig struct {
	// findings are all about the one object. A root that is no finding has a heading in their place.
	findings []report.Finding
	heading  [2]string // subject and predicate
	root     *twig
	parent   *twig
	children []*twig
	brevity  brevity
}

// brevity lets a run of objects with one cause state it once, after the last of them.
type brevity int

const (
	causeFollows brevity = iota + 1
	causeOfAll
)

func (t *twig) sharesCause(other *twig) bool {
	plain := func(t *twig) bool {
		return len(t.findings) == 1 && len(t.children) == 0 && t.findings[0].Rule == report.RuleDestroy && t.cause().Kind != report.CauseUnknown
	}
	return plain(t) && plain(other) && t.cause().Detail == other.cause().Detail
}

func (t *twig) cause() *report.Cause {
	for _, f := range t.findings {
		if f.Cause != nil {
			return f.Cause
		}
	}
	return &report.Cause{}
}

// all returns the twig and those below it, nearest first.
func (t *twig) all() []*twig {
	twigs := []*twig{t}
	for i := 0; i < len(twigs); i++ {
		twigs = append(twigs, twigs[i].children...)
	}
	return twigs
}

// objectsOf gathers the findings about each object. They are in order, so those are neighbours.
func objectsOf(findings []report.Finding) []*twig {
	var twigs []*twig
	start := 0
	for i, f := range findings {
		if next := i + 1; next == len(findings) || !sameObject(f, findings[next]) {
			twigs, start = append(twigs, &twig{findings: findings[start:next]}), next
		}
	}
	return twigs
}

// sameObject tells a second finding about an object from the same finding in a second plan.
func sameObject(a, b report.Finding) bool {
	return a.Address != "" && a.Subject() == b.Subject() && a.Rule != b.Rule
}

// growTrees hangs each cascade under its root, and returns the roots.
func growTrees(findings []report.Finding, fixes []report.Fix) []*twig {
	twigs, byName := objectsOf(findings), map[string]*twig{}
	for _, t := range twigs {
		byName[t.findings[0].Subject()] = t
	}
	for _, fix := range fixes {
		if byName[fix.To] == nil {
			byName[fix.To] = byName[fix.From] // a rename's two addresses are one object
		}
	}
	var roots []*twig
	for _, t := range twigs {
		cause := t.cause()
		if cause.Kind != report.CauseCascade {
			roots = append(roots, t)
			continue
		}
		// Candidates get a heading of their own, even a single one: under its finding it would look proven.
		name := cmp.Or(cause.Root, "\n"+strings.Join(cause.Candidates, "\n"))
		if t.root = byName[name]; t.root == nil || t.root.cause().Kind == report.CauseCascade {
			t.root = &twig{heading: heading(cause)}
			byName[name], roots = t.root, append(roots, t.root)
		}
	}
	for _, t := range twigs {
		if t.root == nil {
			continue
		}
		t.parent = t.root
		via := t.cause().Via
		if !slices.ContainsFunc(via, func(name string) bool { return byName[name] == t.root }) {
			if i := slices.IndexFunc(via, func(name string) bool { return byName[name] != nil && byName[name].root == t.root }); i >= 0 {
				t.parent = byName[via[i]]
			}
		}
		t.parent.children = append(t.parent.children, t)
	}
	return append(roots, strays(twigs, roots)...)
}

// strays returns the twigs that no root leads to. Only the same address in several plans can cause that, but none may go unshown.
func strays(twigs, roots []*twig) []*twig {
	reached := map[*twig]bool{}
	for _, root := range roots {
		for _, t := range root.all() {
			reached[t] = true
		}
	}
	lost := slices.DeleteFunc(slices.Clone(twigs), func(t *twig) bool { return reached[t] })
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
		return [2]string{strings.Join(names[:shown-1], ", ") + " and others", "change, and the plan does not single one out"}
	default:
		return [2]string{strings.Join(names, ", "), "change, and the plan does not single one out"}
	}
}

// grove is trees that have the same way out.
type grove struct {
	trees  []*twig
	advice []string
	// firm is set if a fingerprint does not lift all of it.
	firm    bool
	renames bool
}

// groves gathers trees by their advice, and puts first what a fingerprint cannot lift, so that it is never folded away.
func groves(trees []*twig) []*grove {
	var list []*grove
	byKey := map[string]*grove{}
	for _, tree := range trees {
		g := &grove{}
		for _, t := range tree.all() {
			cause := t.cause()
			if cause.Advice != "" && !slices.Contains(g.advice, cause.Advice) {
				g.advice = append(g.advice, cause.Advice)
			}
			g.renames = g.renames || cause.Kind == report.CauseRenamed
			g.firm = g.firm || slices.ContainsFunc(t.findings, func(f report.Finding) bool { return !f.Waivable })
		}
		key := strings.Join(g.advice, "\n")
		if g.firm {
			key += "\nfirm"
		}
		if byKey[key] == nil {
			byKey[key], list = g, append(list, g)
		}
		byKey[key].trees = append(byKey[key].trees, tree)
	}
	firm := slices.DeleteFunc(slices.Clone(list), func(g *grove) bool { return !g.firm })
	return append(firm, slices.DeleteFunc(list, func(g *grove) bool { return g.firm })...)
}
