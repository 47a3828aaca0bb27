package plan

// Dependencies is what the prior state records that objects depend on.
type Dependencies struct {
	plan    *Plan
	objects map[string]span
}

// Dependencies scans the prior state for the objects that the plan changes.
func (p *Plan) Dependencies() (*Dependencies, error) {
	d := &Dependencies{plan: p, objects: make(map[string]span, len(p.Changes))}
	for _, c := range p.Changes {
		d.objects[c.Address] = span{}
	}
	return d, p.scanPriorState(d.add)
}

func (d *Dependencies) add(address []byte, place span) {
	// A deposed object follows the current one, under the same address.
	if known, wanted := d.objects[string(address)]; wanted && known.length == 0 {
		d.objects[string(address)] = place
	}
}

// Of returns the blocks that the object depends on, directly or not, as addresses with no keys.
func (d *Dependencies) Of(address string) ([]string, error) {
	var object struct {
		DependsOn []string `json:"depends_on"`
	}
	err := d.plan.decode(d.objects[address], &object)
	return object.DependsOn, err
}
