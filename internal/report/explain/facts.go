package explain

import (
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/tfguard/tfguard/internal/plan"
)

// fact is the hash of one statement about an object, such as "tags.Name is db".
// Comparing facts finds an object among thousands without keeping their values.
type fact uint64

// objectIndex finds the old objects that a planned object could be.
type objectIndex struct {
	seed    maphash.Seed
	objects []*plan.Change
	facts   [][]fact // sorted, for each object
	byFact  map[fact][]int32
}

// description is what is known of a planned object.
type description struct {
	has, lacks []fact
	// hasKnownValue is set if any argument has a known value.
	hasKnownValue bool
}

func newObjectIndex() *objectIndex {
	return &objectIndex{seed: maphash.MakeSeed(), byFact: map[fact][]int32{}}
}

// The kinds of fact. An attribute's name has the kind ".", so it cannot collide with these.
const (
	isSet         = "set"
	equals        = "="
	length        = "#"
	contains      = "~"
	named         = "name"
	namedInModule = "local name"
	keyedBy       = "keys"
)

func (k *objectIndex) fact(about fact, kind, text string) fact {
	return fact(maphash.Comparable(k.seed, struct {
		about      fact
		kind, text string
	}{about, kind, text}))
}

// add indexes an old object by its values and by the extra facts.
func (k *objectIndex) add(c *plan.Change, values plan.Node, more ...fact) {
	facts := append(k.appendFacts(nil, 0, values), more...)
	slices.Sort(facts)
	facts = slices.Clone(slices.Compact(facts))
	for _, f := range facts {
		k.byFact[f] = append(k.byFact[f], int32(len(k.objects)))
	}
	k.objects, k.facts = append(k.objects, c), append(k.facts, facts)
}

// appendFacts appends the facts of an old value. A list item is recorded both with and without
// its index, since a set is reordered when one of its items becomes unknown.
func (k *objectIndex) appendFacts(facts []fact, at fact, n plan.Node) []fact {
	if n.Blank() {
		return facts
	}
	facts = append(facts, k.fact(at, isSet, ""))
	if text, ok := n.Scalar(); ok {
		return append(facts, k.fact(at, equals, text))
	}
	facts = append(facts, k.fact(at, length, strconv.Itoa(size(n))))
	for step, child := range n.Children() {
		text, scalar := child.Scalar()
		if n.IsList() && scalar {
			facts = append(facts, k.fact(at, step, text))
		}
		facts = k.appendFacts(facts, k.childFact(at, n, step), child)
	}
	return facts
}

func (k *objectIndex) childFact(at fact, parent plan.Node, step string) fact {
	if parent.IsList() {
		step = ""
	}
	return k.fact(at, ".", step)
}

// size counts a list's items, or an object's fields that are not blank.
func size(n plan.Node) int {
	count := 0
	for _, child := range n.Children() {
		if n.IsList() || !child.Blank() {
			count++
		}
	}
	return count
}

// describe adds what is known of a planned value.
func (k *objectIndex) describe(d *description, at fact, n plan.Node, inList bool) {
	text, scalar := n.Scalar()
	if n.Unknown() {
		return
	}
	switch {
	case n.Blank():
		if !inList { // another item may have it
			d.lacks = append(d.lacks, k.fact(at, isSet, ""))
		}
	case scalar:
		d.has, d.hasKnownValue = append(d.has, k.fact(at, equals, text)), true
	default:
		known := !n.HasUnknown()
		if n.IsList() || known && at != 0 {
			d.has = append(d.has, k.fact(at, length, strconv.Itoa(size(n))))
		}
		for step, child := range n.Children() {
			if text, scalar := child.Scalar(); scalar && known && n.IsList() {
				d.has = append(d.has, k.fact(at, step, text))
			}
			k.describe(d, k.childFact(at, n, step), child, inList || n.IsList())
		}
	}
}

// maxCompared keeps the search linear: an object with this many similar ones counts as ambiguous.
const maxCompared = 512

// find returns the only old object that fits the description and has the extra facts.
// If there is more than one, it returns nil and sets several.
func (k *objectIndex) find(d description, more ...fact) (only *plan.Change, several bool) {
	has := slices.Concat(more, d.has, []fact{k.fact(0, isSet, "")})
	rarest := slices.MinFunc(has, func(a, b fact) int { return len(k.byFact[a]) - len(k.byFact[b]) })
	for compared, i := range k.byFact[rarest] {
		hasFact := func(f fact) bool {
			_, found := slices.BinarySearch(k.facts[i], f)
			return found
		}
		if compared == maxCompared {
			return nil, true
		}
		if slices.ContainsFunc(has, func(f fact) bool { return !hasFact(f) }) || slices.ContainsFunc(d.lacks, hasFact) {
			continue
		}
		if only != nil {
			return nil, true
		}
		only = k.objects[i]
	}
	return only, false
}
