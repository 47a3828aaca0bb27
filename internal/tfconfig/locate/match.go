package locate

import (
	"github.com/go-json-experiment/json"

	"github.com/tfguard/tfguard/internal/plan"
)

// Fits reports whether the plan can have been made from this configuration: whether its
// root module's resources and module calls are all here. A plan that was stripped of its
// configuration fits any.
func (c *Configuration) Fits(p *plan.Plan) bool {
	root := c.module(c.dir)
	if len(root.files) == 0 {
		return false
	}
	if p.Configuration().Size() == 0 {
		return true
	}
	var planned struct {
		Root struct {
			Resources []struct {
				Address string `json:"address"`
				Mode    string `json:"mode"`
			} `json:"resources"`
			Calls map[string]struct{} `json:"module_calls"`
		} `json:"root_module"`
	}
	if json.UnmarshalRead(p.Configuration(), &planned, plan.Lenient()) != nil {
		return false
	}
	for _, resource := range planned.Root.Resources {
		if _, ok := root.Blocks[resource.Address]; !ok && resource.Mode == "managed" {
			return false
		}
	}
	for name := range planned.Root.Calls {
		if _, ok := root.Blocks["module."+name]; !ok {
			return false
		}
	}
	return true
}
