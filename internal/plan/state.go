package plan

import (
	"slices"

	"github.com/tfguard/tfguard/internal/plan/addr"
)

// Vanished returns the managed objects that refresh did not find.
func (p *Plan) Vanished() []*Change {
	return slices.DeleteFunc(slices.Clone(p.Drift), func(c *Change) bool { return !c.Managed() || c.Action != Delete })
}

// Moves returns the managed objects that take a new address. A -refresh-only plan has them only as drift.
func (p *Plan) Moves() []*Change {
	changes := slices.Clone(p.Changes)
	if len(changes) == 0 {
		changes = slices.DeleteFunc(slices.Clone(p.Drift), func(c *Change) bool { return c.Action == Delete })
	}
	return slices.DeleteFunc(changes, func(c *Change) bool { return !c.Managed() || !c.Moved() })
}

// StateAddresses returns the addresses of the managed objects that the state had before the refresh.
// A moved object has its new address.
func (p *Plan) StateAddresses() (map[string]bool, error) {
	addresses := map[string]bool{}
	err := p.scanPriorState(func(address []byte, _ span) {
		if _, resource := addr.Parse(string(address)).Split(); len(resource) == 2 { // a data source's has three steps
			addresses[string(address)] = true
		}
	})
	// A plan that was cut down to its changes has no prior_state.
	for _, address := range p.Unchanged {
		addresses[address] = true
	}
	for _, c := range slices.Concat(p.Changes, p.Vanished()) {
		if c.Importing {
			delete(addresses, c.Address)
		} else if c.Managed() && c.Action != Create {
			addresses[c.Address] = true
		}
	}
	return addresses, err
}

// MayBeExcerpt reports whether the plan lacks both its state and its configuration, as the engine's own never does.
func (p *Plan) MayBeExcerpt() bool { return p.priorState.length == 0 && p.configuration.length == 0 }

// StartsFromNothing reports whether the plan shows that its state has no object.
func (p *Plan) StartsFromNothing() (bool, error) {
	if p.State != nil {
		return len(p.State.Objects) == 0, nil
	}
	// JSON shows it only if the plan builds something and was not cut down to a few of its changes.
	inState := func(c *Change) bool { return c.Managed() && c.Action != Create && !c.Importing }
	if !p.isWhole || len(p.Unchanged) > 0 || len(p.Changes) == 0 || slices.ContainsFunc(p.Changes, inState) {
		return false, nil
	}
	addresses, err := p.StateAddresses()
	return len(addresses) == 0, err
}

// scanPriorState visits each object of the refreshed state. The address is valid until visit returns.
func (p *Plan) scanPriorState(visit func(address []byte, place span)) error {
	if p.priorState.length == 0 {
		return nil
	}
	s := newScanner(p.source, p.priorState.offset)
	var module func()
	module = func() {
		s.object(readers{
			"resources":     func() { s.resources(visit) },
			"child_modules": func() { s.array(module) },
		})
	}
	s.field("values", func() { s.field("root_module", module) })
	return s.err
}
