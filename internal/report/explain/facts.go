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

// likeness finds the old objects that a planned one could be.
type likeness struct {
	seed    maphash.Seed
	objects []*plan.Change
	facts   [][]fact // sorted, for each object
	holders map[fact][]int32
}

// description is what is known of a planned object.
type description struct {
	has, lacks []fact
	// telling is set if any argument has a known value.
	telling bool
}

func newLikeness() *likeness {
	return &likeness{seed: maphash.MakeSeed(), holders: map[fact][]int32{}}
}

// The sorts of statement. Attribute names follow a dot, so that none of them is taken for one.
const (
	isSet         = "set"
	equals        = "="
	length        = "#"
	contains      = "~"
	named         = "name"
	namedInModule = "local name"
	keyedBy       = "keys"
)

func (k *likeness) fact(about fact, sort, text string) fact {
	return fact(maphash.Comparable(k.seed, struct {
		about      fact
		sort, text string
	}{about, sort, text}))
}

// add remembers an old object by its values and by some more facts.
func (k *likeness) add(c *plan.Change, values plan.Node, more ...fact) {
	facts := append(k.state(nil, 0, values), more...)
	slices.Sort(facts)
	facts = slices.Clone(slices.Compact(facts))
	for _, f := range facts {
		k.holders[f] = append(k.holders[f], int32(len(k.objects)))
	}
	k.objects, k.facts = append(k.objects, c), append(k.facts, facts)
}

// state appends the facts of an old value. An item is stated both with its index and
// without, since the items of a set change places when one of them becomes unknown.
func (k *likeness) state(facts []fact, at fact, n plan.Node) []fact {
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
		facts = k.state(facts, k.below(at, n, step), child)
	}
	return facts
}

func (k *likeness) below(at fact, parent plan.Node, step string) fact {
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
func (k *likeness) describe(d *description, at fact, n plan.Node, inList bool) {
	text, scalar := n.Scalar()
	switch {
	case n.Unknown():
	case n.Blank():
		if !inList { // another item may have it
			d.lacks = append(d.lacks, k.fact(at, isSet, ""))
		}
	case scalar:
		d.has, d.telling = append(d.has, k.fact(at, equals, text)), true
	default:
		known := !n.HasUnknown()
		if n.IsList() || known && at != 0 {
			d.has = append(d.has, k.fact(at, length, strconv.Itoa(size(n))))
		}
		for step, child := range n.Children() {
			if text, scalar := child.Scalar(); scalar && known && n.IsList() {
				d.has = append(d.has, k.fact(at, step, text))
			}
			k.describe(d, k.below(at, n, step), child, inList || n.IsList())
		}
	}
}

// maxCompared keeps the search linear: an object with this many look-alikes counts as having a twin.
const maxCompared = 512

// find returns the one old object that fits the description and has the further facts. Several says why there is none.
func (k *likeness) find(d description, more ...fact) (only *plan.Change, several bool) {
	has := slices.Concat(more, d.has, []fact{k.fact(0, isSet, "")})
	rarest := slices.MinFunc(has, func(a, b fact) int { return len(k.holders[a]) - len(k.holders[b]) })
	for compared, i := range k.holders[rarest] {
		holds := func(f fact) bool {
			_, found := slices.BinarySearch(k.facts[i], f)
			return found
		}
		switch {
		case compared == maxCompared:
			return nil, true
		case slices.ContainsFunc(has, func(f fact) bool { return !holds(f) }), slices.ContainsFunc(d.lacks, holds):
		case only != nil:
			return nil, true
		default:
			only = k.objects[i]
		}
	}
	return only, false
}
