package tfstate

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tfguard/tfguard/internal/plan/addr"
)

// Untaint returns the state without the taint of the object at address, as the
// engine's `untaint` would leave it, but with the serial unchanged.
func Untaint(data []byte, address string) ([]byte, error) {
	var state object
	if err := json.Unmarshal(data, &state); err != nil {
		return nil, err
	}
	resources, err := state.list("resources")
	if err != nil {
		return nil, err
	}
	var tainted []string
	for _, resource := range resources {
		instances, err := resource.list("instances")
		if err != nil {
			return nil, err
		}
		for _, instance := range instances {
			if instance.text("status") != "tainted" || instance.text("deposed") != "" {
				continue
			}
			if found := addressOf(resource, instance); found != address {
				tainted = append(tainted, found)
				continue
			}
			delete(instance, "status")
			resource["instances"], _ = json.Marshal(instances) // what was just decoded always encodes
			state["resources"], _ = json.Marshal(resources)
			return json.MarshalIndent(state, "", "  ")
		}
	}
	if len(tainted) == 0 {
		return nil, fmt.Errorf("%s is not tainted, nor is any other object", address)
	}
	return nil, fmt.Errorf("%s is not tainted; these are: %s", address, strings.Join(tainted, ", "))
}

func addressOf(resource, instance object) string {
	module, resourceType, name := resource.text("module"), resource.text("type"), resource.text("name")
	return addr.FromState(module, resourceType, name, []byte(instance["index_key"])).String()
}

func (o object) text(name string) string {
	var text string
	_ = json.Unmarshal(o[name], &text) // absent reads as empty
	return text
}

func (o object) list(name string) ([]object, error) {
	var list []object
	if o[name] == nil {
		return nil, nil
	}
	err := json.Unmarshal(o[name], &list)
	return list, err
}
