package plan

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfguard/tfguard/internal/plan/addr"
	"github.com/tfguard/tfguard/internal/plan/planfile"
)

// MayHideDrift reports whether this could be a destroy plan, whose JSON leaves out what refresh found gone.
func (p *Plan) MayHideDrift() bool {
	createsOrUpdates := func(c *Change) bool { return c.Action == Create || c.Action == Update }
	return len(p.Drift) == 0 && !slices.ContainsFunc(p.Changes, createsOrUpdates)
}

// RecoverDrift sets Drift to the objects that refresh found gone, according to the engine's plan file at path.
// Their only attribute is the id, which is enough for Identity.
func (p *Plan) RecoverDrift(path string) error {
	ids, err := planfile.DeletedOutside(path)
	if err != nil {
		return err
	}
	p.Drift = nil
	for _, address := range slices.Sorted(maps.Keys(ids)) {
		body := []byte(`{"before":{}}`)
		if id := ids[address]; len(id) > 0 {
			body = fmt.Appendf(nil, `{"before":{"id":%s}}`, id)
		}
		p.Drift = append(p.Drift, &Change{
			Address: address, Type: addr.Parse(address).Type(),
			Action: Delete, Verbs: tfjson.Actions{tfjson.ActionDelete},
			plan: newPlan(bytes.NewReader(body)), body: span{length: int64(len(body))},
		})
	}
	return nil
}
