package explain

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/addr"
)

// origin finds what leads directly to a change. It is empty if the change has a reason of its own.
func (e *explainer) origin(c *plan.Change) origin {
	switch {
	case c.Action == plan.Read:
		return e.deferral(c)
	case e.onlyTriggered(c):
		return e.triggers(c)
	case (c.Action == plan.Update || e.forced(c)) && !e.shifted().involves(c):
		return e.inputs(c)
	default:
		return origin{}
	}
}

// forced reports whether the plan says that c is replaced because of its attributes. A trigger may fire besides.
func (e *explainer) forced(c *plan.Change) bool {
	byAttributes := c.Reason == tfjson.ActionReasonReplaceBecauseCannotUpdate || c.Reason == "" || triggered(c)
	return c.Action == plan.Replace && byAttributes && len(e.diff(c).Forcing) > 0
}

func triggered(c *plan.Change) bool { return c.Reason == tfjson.ActionReasonReplaceByTriggers }

func (e *explainer) onlyTriggered(c *plan.Change) bool { return triggered(c) && !e.forced(c) }

// inputs traces the attributes that change. One that has no source upstream is reason enough for the change.
func (e *explainer) inputs(c *plan.Change) (o origin) {
	d, a := e.diff(c), addr.Parse(c.Address)
	paths := changedPaths(d)
	if c.Action != plan.Replace {
		paths = append(paths, e.unknownArguments(c)...)
	}
	for _, path := range paths {
		before, after := d.Before.At(path...), d.After.At(path...)
		if !after.HasUnknown() && agree(before, after) && len(paths) > 1 {
			continue // providers list paths that only differ as null does from empty
		}
		r, _ := e.config.argument(a, path)
		r = e.believed(c, r)
		var found origin
		if edited(before, after) {
			found.leads = e.copiedFrom(c, r, before, after)
		} else if after.HasUnknown() {
			found = e.unknownFrom(c, r, path)
		}
		if len(found.leads) == 0 {
			return found
		}
		o.leads = append(o.leads, found.leads...)
		o.inferred, o.guessed = o.inferred || found.inferred, o.guessed || found.guessed
	}
	return o
}

// unknownArguments returns the arguments that the block sets to an unknown value, as opposed to computed attributes.
func (e *explainer) unknownArguments(c *plan.Change) [][]string {
	_, block := e.config.locate(addr.Parse(c.Address))
	if block == nil {
		return nil
	}
	var paths [][]string
	after := e.diff(c).After
	for _, argument := range block.Arguments {
		name := argument.Path[:1]
		set := len(argument.Path) == 1 || len(argument.References) > 0
		if set && unknownAt(after, argument.Path) && !slices.ContainsFunc(paths, func(p []string) bool { return p[0] == name[0] }) {
			paths = append(paths, name)
		}
	}
	return paths
}

// unknownAt reports whether a value is unknown at a path that has no indexes.
func unknownAt(n plan.Node, path []string) bool {
	if len(path) == 0 || !n.HasUnknown() || n.Unknown() {
		return n.HasUnknown()
	}
	if !n.IsList() {
		return unknownAt(n.At(path[0]), path[1:])
	}
	for _, item := range n.Children() {
		if unknownAt(item, path) {
			return true
		}
	}
	return false
}

// believed drops what a directory's text says if the state disagrees: the text may have changed since the plan.
func (e *explainer) believed(c *plan.Change, r reach) reach {
	if !r.fromText || e.config.sourceIsExact(addr.Parse(c.Address)) {
		return r
	}
	var blocks []string
	for _, t := range r.targets {
		blocks = append(blocks, addr.Parse(t.pattern).Block())
	}
	if len(without(blocks, e.dependsOn(c))) > 0 {
		return reach{hidden: true}
	}
	return r
}

// recorded returns c's dependencies in the state, as targets in c's own instance of each module that they share.
func (e *explainer) recorded(c *plan.Change) []target {
	module, _ := addr.Parse(c.Address).Split()
	var targets []target
	for _, block := range e.dependsOn(c) {
		a := addr.Parse(block)
		for i := 0; i < min(len(module), len(a)) && a[i].Name == module[i].Name; i++ {
			a[i].Key = module[i].Key
		}
		targets = append(targets, target{pattern: a.String()})
	}
	return targets
}

// leads returns the changes among the targets that meet the need.
func (e *explainer) leads(c *plan.Change, targets []target, n need) []lead {
	var leads []lead
	for _, t := range targets {
		switch g := e.group(t.pattern); {
		case g == nil:
		case len(g.changes) > 1:
			leads = append(leads, lead{group: g, need: n, attribute: t.attribute})
		case g.changes[0] != c && e.meets(g.changes[0], n, t.attribute):
			leads = append(leads, lead{change: g.changes[0], attribute: t.attribute})
		}
	}
	return leads
}

// unknownFrom finds the changes that make c's value at path unknown.
func (e *explainer) unknownFrom(c *plan.Change, r reach, path []string) origin {
	d := e.diff(c)
	old := forgotten(d.Before.At(path...), d.After.At(path...))
	leads := e.leads(c, r.targets, unknownValue)
	var suspects []lead
	if r.hidden {
		suspects = e.leads(c, e.recorded(c), unknownValue)
	}
	if len(leads) == 1 && leads[0].group == nil && len(suspects) == 0 {
		return origin{leads: leads}
	}
	// The old value shows which of several it was made from.
	if proven := e.quoted(slices.Concat(leads, suspects), old); len(proven) > 0 {
		for _, l := range leads {
			if l.change != nil && l.attribute != "" && e.predecessor(l.change) == nil {
				proven = append(proven, l) // has no old value to be quoted
			}
		}
		return origin{leads: proven}
	}
	if len(leads) > 0 || !r.hidden {
		return origin{leads: leads}
	}
	// A dependency that the block has, or may have, for another reason says nothing about this value.
	guessed := len(suspects) > 0 && (e.accountedFor(c, suspects) || e.hidesMore(c, path[0]))
	return origin{leads: suspects, inferred: true, guessed: guessed, untraced: len(suspects) == 0}
}

// triggers finds what set off replace_triggered_by, which the plan shows only among the state's dependencies.
func (e *explainer) triggers(c *plan.Change) origin {
	a := addr.Parse(c.Address)
	if text := e.config.resourceSource(a); text != nil {
		at, _ := e.config.locate(a)
		r := e.config.follow(at, text.ReplaceTriggeredBy)
		r.fromText = true
		if leads := e.leads(c, e.believed(c, r).targets, modification); len(leads) > 0 {
			return origin{leads: leads}
		}
	}
	// A trigger can only name a resource of the same module.
	module, _ := a.Split()
	siblings := slices.DeleteFunc(e.recorded(c), func(t target) bool {
		other, _ := addr.Parse(t.pattern).Split()
		return !slices.Equal(module, other)
	})
	return origin{leads: e.leads(c, siblings, modification)}
}
