package explain

import (
	"bytes"
	"slices"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/addr"
)

// renames pairs each deleted object with the create that is the same object.
type renames struct {
	to, from map[*plan.Change]*plan.Change
	// ambiguous holds the types in which a create matches several deletes, or the reverse.
	ambiguous map[string]bool
	// gone and added hold what is left unpaired, by type.
	gone, added map[string][]*plan.Change
	// byLocalName holds the unpaired creates by their address within their module, or nil if several share it.
	byLocalName map[string]*plan.Change
}

// candidate is a create that may be a deleted object under a new address.
type candidate struct {
	change *plan.Change
	description
	// inputs holds what each unknown argument refers to.
	inputs []input
	// hidden is set if an unknown argument refers to something that the plan does not show.
	hidden bool
	// blockers counts the groups of creates that must be matched first.
	blockers int
}

type input struct {
	argument  string
	group     *group
	attribute string
}

// pairing holds the state of the search for renames.
type pairing struct {
	*explainer
	old map[string]*objectIndex // by type
	// movedBlocks holds the old blocks of the pairs so far.
	movedBlocks map[string]bool
}

func (e *explainer) renames() *renames {
	if e.paired != nil {
		return e.paired
	}
	r := &renames{
		to: map[*plan.Change]*plan.Change{}, from: map[*plan.Change]*plan.Change{}, ambiguous: map[string]bool{},
		gone: map[string][]*plan.Change{}, added: map[string][]*plan.Change{}, byLocalName: map[string]*plan.Change{},
	}
	e.paired = r
	var creates []*plan.Change
	for _, c := range e.plan.Changes {
		if !c.Managed() || c.Deposed != "" {
			continue
		}
		switch {
		case c.Action == plan.Delete:
			r.gone[c.Type] = append(r.gone[c.Type], c)
		case c.Action == plan.Create && !e.vanished(c):
			r.added[c.Type], creates = append(r.added[c.Type], c), append(creates, c)
		}
	}
	p := pairing{explainer: e, old: map[string]*objectIndex{}, movedBlocks: map[string]bool{}}
	var candidates []*candidate
	for _, c := range creates {
		if len(r.gone[c.Type]) > 0 && p.mayBeRename(c) {
			candidates = append(candidates, p.candidate(c))
		}
	}
	p.matchInOrder(candidates)
	for name := range r.gone {
		r.gone[name] = slices.DeleteFunc(r.gone[name], func(c *plan.Change) bool { return r.to[c] != nil })
		r.added[name] = slices.DeleteFunc(r.added[name], func(c *plan.Change) bool { return r.from[c] != nil })
		for _, c := range r.added[name] {
			setIfUnique(r.byLocalName, localName(c), c)
		}
	}
	return r
}

// localName returns a change's address within its module.
func localName(c *plan.Change) string {
	_, resource := addr.Parse(c.Address).Split()
	return resource.String()
}

// setIfUnique maps the key to c, or to nil if another change has the same key.
func setIfUnique(owners map[string]*plan.Change, key string, c *plan.Change) {
	if owner, taken := owners[key]; taken && owner != c {
		c = nil
	}
	owners[key] = c
}

// A string longer than this is a document, whose words are not worth remembering.
const longestReference = 512

// deleted returns the deleted objects of a type.
func (p pairing) deleted(typeName string) *objectIndex {
	k := p.old[typeName]
	if k != nil {
		return k
	}
	k = newObjectIndex()
	p.old[typeName] = k
	for _, c := range p.paired.gone[typeName] {
		before := p.diff(c).Before
		more := append(addressFacts(k, c), k.fact(0, "provider", c.Provider))
		for name, attribute := range before.Children() {
			for _, value := range attribute.Scalars() {
				if name != "id" && len(value) <= longestReference {
					more = append(more, wordFacts(k, name, value)...)
				}
			}
		}
		k.add(c, before, more...)
	}
	return k
}

// addressFacts returns the parts of an address that can survive a move, most specific first.
func addressFacts(k *objectIndex, c *plan.Change) []fact {
	a := addr.Parse(c.Address)
	_, resource := a.Split()
	facts := []fact{k.fact(0, named, resource.Block()+a.Keys()), k.fact(0, namedInModule, resource.String())}
	if keys := a.Keys(); keys != "" {
		facts = append(facts, k.fact(0, keyedBy, keys))
	}
	return facts
}

func wordFacts(k *objectIndex, argument, value string) []fact {
	var facts []fact
	for _, word := range words(value) {
		facts = append(facts, k.fact(k.fact(0, ".", argument), contains, word))
	}
	return facts
}

// mayBeRename rules out most creates cheaply: those with a string argument that no deleted object has.
func (p pairing) mayBeRename(c *plan.Change) bool {
	k, after := p.deleted(c.Type), p.diff(c).After
	for name, argument := range after.Children() {
		if !bytes.HasPrefix(argument.JSON(), []byte(`"`)) {
			continue
		}
		if text, _ := argument.Scalar(); text != "" && len(k.byFact[k.fact(k.fact(0, ".", name), equals, text)]) == 0 {
			return false
		}
	}
	return after.IsObject()
}

func (p pairing) candidate(c *plan.Change) *candidate {
	n, k, a := &candidate{change: c}, p.deleted(c.Type), addr.Parse(c.Address)
	k.describe(&n.description, 0, p.diff(c).After, false)
	n.has = append(n.has, k.fact(0, "provider", c.Provider))
	if only, several := k.find(n.description); only == nil && !several {
		return n
	}
	_, block := p.config.locate(a)
	n.hidden = block == nil
	for _, path := range p.unknownArguments(c) {
		r := p.config.argument(a, path)
		n.hidden = n.hidden || r.hidden
		n.has = append(n.has, k.fact(k.fact(0, ".", path[0]), isSet, ""))
		byKey := a.Key() != "" && indexesByKey(block, path[0])
		for _, t := range r.targets {
			g := p.group(t.pattern)
			if byKey && p.group(t.pattern+a.Key()) != nil {
				g = p.group(t.pattern + a.Key())
			}
			if g != nil {
				n.inputs = append(n.inputs, input{path[0], g, t.attribute})
			}
		}
	}
	return n
}

// indexesByKey reports whether an argument picks from a resource by each.key, or is a part of each.value.
func indexesByKey(block *plan.Block, name string) bool {
	var references []string
	for _, argument := range block.Arguments {
		if argument.Path[0] == name {
			references = append(references, argument.References...)
		}
	}
	wholeResource := len(block.ForEach) == 1 && slices.Contains(references, "each.value")
	indirect := slices.ContainsFunc(references, func(reference string) bool {
		return isPrefixOf("local", reference) || isPrefixOf("var", reference) || reference == "each.value"
	})
	return wholeResource || slices.Contains(references, "each.key") && !indirect
}
