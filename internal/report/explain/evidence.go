package explain

import (
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/addr"
)

// quoted returns the changes among the leads whose old values, now unknown, occur in the texts.
func (e *explainer) quoted(leads []lead, texts []string) []lead {
	var proven []lead
	seen := map[*plan.Change]bool{}
	for _, l := range leads {
		changes := []*plan.Change{l.change}
		if l.group != nil {
			changes = e.owners(l.group, texts)
		}
		for _, c := range changes {
			if !seen[c] && mentions(texts, e.lostValues(c, l.attribute)) {
				seen[c] = true
				proven = append(proven, lead{change: c, attribute: e.quotedAttribute(c, l.attribute, texts)})
			}
		}
	}
	return proven
}

func (e *explainer) quotedAttribute(c *plan.Change, attribute string, texts []string) string {
	if attribute == "" && mentions(texts, e.lostValues(c, "id")) {
		return "id"
	}
	return attribute
}

// lostValues returns the old values of an attribute, or of all of them, that c makes unknown.
func (e *explainer) lostValues(c *plan.Change, attribute string) []string {
	before, after := e.diff(e.predecessor(c)).Before, e.diff(c).After
	if attribute != "" {
		before, after = before.At(attribute), after.At(attribute)
	}
	return forgotten(before, after)
}

// owners returns the members of a group that alone had one of the texts, or a word of one, among their lost values.
func (e *explainer) owners(g *group, texts []string) []*plan.Change {
	if g.owners == nil {
		g.owners = map[string]*plan.Change{}
		for _, c := range g.changes {
			for _, word := range withWords(e.lostValues(c, "")) {
				claimAlone(g.owners, word, c)
			}
		}
	}
	var owners []*plan.Change
	for _, word := range withWords(texts) {
		if owner := g.owners[word]; owner != nil {
			owners = append(owners, owner)
		}
	}
	slices.SortFunc(owners, func(a, b *plan.Change) int { return strings.Compare(a.Address, b.Address) })
	return slices.Compact(owners)
}

func withWords(values []string) []string {
	all := slices.Clone(values)
	for _, value := range values {
		all = append(all, words(value)...)
	}
	return all
}

// accountedFor reports whether c's block visibly refers to every one of the leads.
func (e *explainer) accountedFor(c *plan.Change, leads []lead) bool {
	at, block := e.config.locate(addr.Parse(c.Address))
	if block == nil {
		return true
	}
	r, _ := e.config.arguments(at, block.Arguments, nil)
	var visible []string
	for _, t := range r.targets {
		visible = append(visible, addr.Parse(t.pattern).Block())
	}
	for _, w := range e.waits(c) {
		for _, t := range w.targets {
			visible = append(visible, addr.Parse(t.pattern).Block())
		}
	}
	return !slices.ContainsFunc(leads, func(l lead) bool {
		if l.group != nil {
			l.change = l.group.changes[0]
		}
		return !slices.Contains(visible, addr.Parse(l.change.Address).Block())
	})
}

// hidesMore reports whether c's block has hidden references outside the named argument.
func (e *explainer) hidesMore(c *plan.Change, name string) bool {
	at, block := e.config.locate(addr.Parse(c.Address))
	return block == nil || slices.ContainsFunc(block.Arguments, func(argument plan.Argument) bool {
		return argument.Path[0] != name && e.config.follow(at, argument.References).hidden
	})
}

// copiedFrom finds the changes whose new, known values account for all that is known to change in a value.
func (e *explainer) copiedFrom(c *plan.Change, r reach, before, after plan.Node) []lead {
	was, now := without(before.Scalars(), after.Scalars()), without(after.Scalars(), before.Scalars())
	if len(now) == 0 {
		return e.departed(r, was)
	}
	var leads []lead
	for _, l := range e.leads(c, r.targets, modification) {
		if l.change == nil || l.attribute == "" {
			continue
		}
		d := e.diff(l.change)
		from, ok := d.Before.At(l.attribute).Scalar()
		to, known := d.After.At(l.attribute).Scalar()
		if !ok || !known || from == "" || !mentions(was, []string{from}) {
			continue
		}
		for i := range was {
			was[i] = strings.ReplaceAll(was[i], from, to)
		}
		leads = append(leads, l)
	}
	if len(without(now, was)) > 0 {
		return nil
	}
	if after.HasUnknown() && len(leads) > 0 {
		leads = append(leads, e.leads(c, r.targets, unknownValue)...)
	}
	return leads
}

// departed finds the deleted instances whose ids are all that a value loses.
func (e *explainer) departed(r reach, lost []string) []lead {
	var leads []lead
	for _, t := range r.targets {
		g := e.group(t.pattern)
		if g == nil {
			continue
		}
		if g.deleted == nil {
			g.deleted = map[string]*plan.Change{}
			for _, c := range g.changes {
				if id, _ := e.diff(c).Before.At("id").Scalar(); c.Action == plan.Delete && id != "" {
					g.deleted[id] = c
				}
			}
		}
		lost = slices.DeleteFunc(lost, func(id string) bool {
			if g.deleted[id] != nil {
				leads = append(leads, lead{change: g.deleted[id], attribute: "id"})
			}
			return g.deleted[id] != nil
		})
	}
	if len(lost) > 0 {
		return nil
	}
	return leads
}
