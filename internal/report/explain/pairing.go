package explain

import (
	"cmp"
	"slices"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/addr"
)

// settleInOrder settles a create after those that it refers to, and last those whose references are hidden.
func (p pairing) settleInOrder(newcomers []*newcomer) {
	byChange := map[*plan.Change]*newcomer{}
	for _, n := range newcomers {
		byChange[n.change] = n
	}
	unsettled, waiting, memberOf := map[*group]int{}, map[*group][]*newcomer{}, map[*newcomer][]*group{}
	var ready, later []*newcomer
	enqueue := func(n *newcomer) {
		if n.hidden {
			later = append(later, n)
		} else {
			ready = append(ready, n)
		}
	}
	for _, n := range newcomers {
		for _, in := range n.inputs {
			if _, counted := unsettled[in.group]; !counted {
				unsettled[in.group] = 0
				for _, c := range in.group.changes {
					if member := byChange[c]; member != nil {
						unsettled[in.group]++
						memberOf[member] = append(memberOf[member], in.group)
					}
				}
			}
			if unsettled[in.group] > 0 {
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
		if ready = nil; len(round) == 0 {
			round, later = later, nil
		}
		p.settle(round)
		for _, n := range round {
			for _, g := range memberOf[n] {
				if unsettled[g]--; unsettled[g] > 0 {
					continue
				}
				for _, next := range waiting[g] {
					if next.blockers--; next.blockers == 0 {
						enqueue(next)
					}
				}
			}
		}
	}
}

// settle pairs each create with the delete that it alone fits, and that alone fits it.
func (p pairing) settle(round []*newcomer) {
	claims := map[*plan.Change][]*plan.Change{}
	for _, n := range round {
		if old := p.claim(n); old != nil {
			claims[old] = append(claims[old], n.change)
		}
	}
	for old, creates := range claims {
		if len(creates) > 1 {
			k := p.deleted(old.Type)
			creates = slices.DeleteFunc(creates, func(c *plan.Change) bool { return addressFacts(k, c)[0] != addressFacts(k, old)[0] })
		}
		if len(creates) != 1 || p.paired.to[old] != nil {
			p.paired.twins[old.Type] = true
			continue
		}
		p.paired.to[old], p.paired.from[creates[0]] = creates[0], old
		p.movedBlocks[addr.Parse(old.Address).Block()] = true
	}
}

// claim returns the deleted object that a create stands for, if the plan leaves no doubt.
func (p pairing) claim(n *newcomer) *plan.Change {
	k := p.deleted(n.change.Type)
	quotes, ok := p.quotes(k, n)
	if !ok {
		return nil
	}
	old, several := k.find(n.description, quotes...)
	sameAddress := addressFacts(k, n.change)
	if several {
		// Twins that keep their name, or their key, are told apart by it.
		for _, f := range sameAddress {
			if old, _ = k.find(n.description, append(quotes, f)...); old != nil {
				break
			}
		}
		p.paired.twins[n.change.Type] = p.paired.twins[n.change.Type] || old == nil
	} else if old == nil && len(quotes) > 0 {
		// A function can change a reference's value beyond recognition.
		old, _ = k.find(n.description, sameAddress[0])
	}
	if old != nil && n.hidden && !n.telling && !slices.ContainsFunc(p.dependsOn(old), func(block string) bool { return p.movedBlocks[block] }) {
		return nil
	}
	return old
}

// quotes returns the old values that a create's old self must have held, given what it
// refers to. It fails if the create takes a value from an object that is new.
func (p pairing) quotes(k *likeness, n *newcomer) (facts []fact, ok bool) {
	for _, in := range n.inputs {
		if in.group.unborn == nil {
			in.group.unborn = new(0)
			for _, c := range in.group.changes {
				if c.Action == plan.Create && p.predecessor(c) == nil {
					*in.group.unborn++
				}
			}
		}
		c := in.group.changes[0]
		switch {
		case len(in.group.changes) == 1 && !p.meets(c, unknownValue, in.attribute):
		case *in.group.unborn > 0:
			return nil, false
		default:
			facts = append(facts, p.quote(k, in)...)
		}
	}
	return facts, true
}

func (p pairing) quote(k *likeness, in input) []fact {
	if len(in.group.changes) > 1 {
		return nil
	}
	values := p.lostValues(in.group.changes[0], cmp.Or(in.attribute, "id"))
	if len(values) != 1 {
		return nil
	}
	facts := wordFacts(k, in.argument, values[0])
	// Where the reference does not name the attribute, the id is only likely.
	if in.attribute == "" && slices.ContainsFunc(facts, func(f fact) bool { return len(k.holders[f]) == 0 }) {
		return nil
	}
	return facts
}
