package explain

import (
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/plan"
)

// maxListed bounds the addresses in one list of a cause, so that a report grows only with its findings.
const maxListed = 20

// link is a change in a chain, or a group of changes of which one or more is meant.
type link struct {
	change *plan.Change
	origin
	// roots are the first changes of the chain. A change that follows from no other is its own root.
	roots []*link
	// via holds the nearest roots and destructions upstream, and through the changes on the way to them.
	via, through []*link
	// unproven is set if the plan allows for a cause other than the roots.
	unproven bool
	// deferrals holds the blocks whose depends_on makes a data source on the way wait.
	deferrals []string
}

// origin is what leads directly to a change.
type origin struct {
	leads []lead
	// inferred is set if the leads come from the state's dependencies, not from references.
	inferred bool
	// guessed is set if, besides, they may have nothing to do with the change.
	guessed bool
	// untraced is set if a value becomes unknown, and the plan does not show why.
	untraced bool
	// waitsIn names the block whose depends_on defers a data source.
	waitsIn string
}

// lead is a change upstream, or else those of a group that meet a need.
type lead struct {
	change *plan.Change
	group  *group
	need   need
	// attribute is the one that is referred to, if that is known.
	attribute string
}

// need is what a change must do to have an effect downstream.
type need int

const (
	anyChange    need = iota // defers a data source
	unknownValue             // makes a reference unknown
	modification             // sets off replace_triggered_by
)

func (e *explainer) meets(c *plan.Change, n need, attribute string) bool {
	var path []string
	if attribute != "" {
		path = []string{attribute}
	}
	switch n {
	case unknownValue:
		return e.diff(c).After.At(path...).HasUnknown()
	case modification:
		before, after := e.diff(c).Before.At(path...), e.diff(c).After.At(path...)
		return (c.Action == plan.Update || c.Action == plan.Replace) && (attribute == "" || after.HasUnknown() || !agree(before, after))
	default:
		return c.Managed()
	}
}

// link traces a change to its roots.
func (e *explainer) link(c *plan.Change) *link {
	l := e.links[c]
	if l == nil {
		l = &link{change: c}
		e.links[c] = l
		l.origin = e.origin(c)
		e.connect(l)
		if len(l.roots) == 0 {
			l.roots = []*link{l}
		}
	}
	return l
}

// groupLink traces a whole group once, however many changes refer to it.
func (e *explainer) groupLink(g *group, n need) *link {
	if g.links == nil {
		g.links = map[need]*link{}
	}
	l := g.links[n]
	if l == nil {
		l = &link{}
		g.links[n] = l
		for _, c := range g.changes {
			if e.meets(c, n, "") {
				l.leads = append(l.leads, lead{change: c})
			}
		}
		e.connect(l)
	}
	return l
}

// connect gathers what lies upstream of a link's leads.
func (e *explainer) connect(l *link) {
	var roots []*link // set last: a link with no roots is still being traced, which ends a cycle
	if l.waitsIn != "" {
		l.deferrals = []string{l.waitsIn}
	}
	for _, lead := range l.leads {
		var up *link
		if lead.group != nil {
			up = e.groupLink(lead.group, lead.need)
		} else {
			up = e.link(lead.change)
		}
		if len(up.roots) == 0 {
			continue
		}
		roots = union(roots, up.roots...)
		l.unproven = l.unproven || up.unproven
		if up.change != nil && (up.isRoot() || up.change.Action.Destroys()) {
			l.via = union(l.via, up)
			continue
		}
		l.via, l.through = union(l.via, up.via...), union(l.through, up.through...)
		l.deferrals = union(l.deferrals, up.deferrals...)
		if up.change != nil {
			l.through = union(l.through, up)
		}
	}
	l.roots, l.unproven = roots, l.unproven || l.guessed
}

func (l *link) isRoot() bool { return len(l.roots) == 1 && l.roots[0] == l }

// union adds the items that the list lacks, up to maxListed.
func union[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if len(list) < maxListed && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func addresses(links []*link) []string {
	var list []string
	for _, l := range links {
		list = append(list, l.change.Address)
	}
	slices.SortFunc(list, strings.Compare)
	return list
}
