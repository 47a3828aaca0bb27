package explain

import (
	"cmp"
	"slices"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/addr"
)

// matchInOrder matches each create after the creates that it refers to, and those with hidden references last.
func (p pairing) matchInOrder(candidates []*candidate) {
	byChange := map[*plan.Change]*candidate{}
	for _, n := range candidates {
		byChange[n.change] = n
	}
	unmatched, waiting, memberOf := map[*group]int{}, map[*group][]*candidate{}, map[*candidate][]*group{}
	var ready, later []*candidate
	enqueue := func(n *candidate) {
		if n.hidden {
			later = append(later, n)
		} else {
			ready = append(ready, n)
		}
	}
	for _, n := range candidates {
		for _, in := range n.inputs {
			if _, counted := unmatched[in.group]; !counted {
				unmatched[in.group] = 0
				for _, c := range in.group.changes {
					if member := byChange[c]; member != nil {
						unmatched[in.group]++
						memberOf[member] = append(memberOf[member], in.group)
					}
				}
			}
			if unmatched[in.group] > 0 {
				n.blockers++
				waiting[in.group] = append(waiting[in.group], n)
			}
		}
		if n.blockers == 0 {
			enqueue(n)
		}
	}
	for len(ready)+len(later) > 0 {
		round := ready
		ready = nil
		if len(round) == 0 {
			round, later = later, nil
		}
		p.matchRound(round)
		for _, n := range round {
			for _, g := range memberOf[n] {
				unmatched[g]--
				if unmatched[g] > 0 {
					continue
				}
				for _, next := range waiting[g] {
					next.blockers--
					if next.blockers == 0 {
						enqueue(next)
					}
				}
			}
		}
	}
}

// matchRound pairs a create with a delete if each is the other's only match.
func (p pairing) matchRound(round []*candidate) {
	claims := map[*plan.Change][]*plan.Change{}
	for _, n := range round {
		if old := p.findMatch(n); old != nil {
			claims[old] = append(claims[old], n.change)
		}
	}
	for old, creates := range claims {
		if len(creates) > 1 {
			k := p.deleted(old.Type)
			name := addressFacts(k, old)[0]
			creates = slices.DeleteFunc(creates, func(c *plan.Change) bool { return addressFacts(k, c)[0] != name })
		}
		if len(creates) != 1 || p.paired.to[old] != nil {
			p.paired.ambiguous[old.Type] = true
			continue
		}
		p.paired.to[old], p.paired.from[creates[0]] = creates[0], old
		p.movedBlocks[addr.Parse(old.Address).Block()] = true
	}
}

// findMatch returns the deleted object that a create is a rename of, if the plan leaves no doubt.
func (p pairing) findMatch(n *candidate) *plan.Change {
	k := p.deleted(n.change.Type)
	required, ok := p.requiredFacts(k, n)
	if !ok {
		return nil
	}
	old, several := k.find(n.description, required...)
	sameAddress := addressFacts(k, n.change)
	if several {
		// Identical objects can still be told apart if they keep their name or key.
		for _, f := range sameAddress {
			old, _ = k.find(n.description, append(required, f)...)
			if old != nil {
				break
			}
		}
		p.paired.ambiguous[n.change.Type] = p.paired.ambiguous[n.change.Type] || old == nil
	} else if old == nil && len(required) > 0 {
		// A function can change a reference's value beyond recognition.
		old, _ = k.find(n.description, sameAddress[0])
	}
	moved := func(block string) bool { return p.movedBlocks[block] }
	if old != nil && n.hidden && !n.hasKnownValue && !slices.ContainsFunc(p.dependsOn(old), moved) {
		return nil
	}
	return old
}

// requiredFacts returns the values that the old object must have had, judging by the create's
// references. It reports false if the create takes a value from an object that is new.
func (p pairing) requiredFacts(k *objectIndex, n *candidate) (facts []fact, ok bool) {
	for _, in := range n.inputs {
		if in.group.hasNewObject == nil {
			in.group.hasNewObject = new(slices.ContainsFunc(in.group.changes, func(c *plan.Change) bool {
				return c.Action == plan.Create && p.predecessor(c) == nil
			}))
		}
		c := in.group.changes[0]
		if len(in.group.changes) == 1 && !p.hasEffect(c, unknownValue, in.attribute) {
			continue
		}
		if *in.group.hasNewObject {
			return nil, false
		}
		facts = append(facts, p.referenceFacts(k, in)...)
	}
	return facts, true
}

func (p pairing) referenceFacts(k *objectIndex, in input) []fact {
	if len(in.group.changes) > 1 {
		return nil
	}
	values := p.lostValues(in.group.changes[0], cmp.Or(in.attribute, "id"))
	if len(values) != 1 {
		return nil
	}
	facts := wordFacts(k, in.argument, values[0])
	// Where the reference does not name the attribute, the id is only likely.
	if in.attribute == "" && slices.ContainsFunc(facts, func(f fact) bool { return len(k.byFact[f]) == 0 }) {
		return nil
	}
	return facts
}
