package tfstate

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// CopiedSecrets returns the sensitive strings that their object repeats in an
// attribute without that mark, such as terraform_data's output. A plan prints those in clear.
func CopiedSecrets(data []byte) (secrets []string) {
	var state struct {
		Resources []struct {
			Instances []struct {
				Attributes json.RawMessage `json:"attributes"`
				Sensitive  [][]step        `json:"sensitive_attributes"`
			} `json:"instances"`
		} `json:"resources"`
	}
	_ = json.Unmarshal(data, &state) // the engine reports a damaged state
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			var attributes any
			if len(instance.Sensitive) == 0 || json.Unmarshal(instance.Attributes, &attributes) != nil {
				continue
			}
			var marked []string
			for _, path := range instance.Sensitive {
				marked = append(marked, stringsIn(extract(attributes, path))...)
			}
			unmarked := strings.Join(stringsIn(attributes), "\x00")
			for _, secret := range marked {
				if strings.Contains(unmarked, secret) {
					secrets = append(secrets, secret)
				}
			}
		}
	}
	return secrets
}

// A step of a path is an attribute's name, or a key or an index with its type.
type step struct {
	Value any `json:"value"`
}

// extract removes what is at the path from value, and returns it.
func extract(value any, path []step) any {
	if len(path) == 0 {
		return value
	}
	key := path[0].Value
	if typed, ok := key.(map[string]any); ok {
		key = typed["value"]
	}
	switch parent := value.(type) {
	case map[string]any:
		name, _ := key.(string)
		child, found := parent[name]
		if !found && isDynamic(parent) {
			return extract(parent["value"], path)
		}
		if len(path) == 1 {
			delete(parent, name)
		}
		return extract(child, path[1:])
	case []any:
		if i, ok := key.(float64); ok && i >= 0 && i < float64(len(parent)) {
			child := parent[int(i)]
			if len(path) == 1 {
				parent[int(i)] = nil
			}
			return extract(child, path[1:])
		}
	}
	return nil
}

// isDynamic recognises {"value": …, "type": …}, which is how a state stores an attribute of type any.
func isDynamic(fields map[string]any) bool {
	return len(fields) == 2 && fields["value"] != nil && fields["type"] != nil
}

func stringsIn(value any) (found []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case map[string]any:
		if isDynamic(value) {
			return stringsIn(value["value"])
		}
		return stringsIn(slices.Collect(maps.Values(value)))
	case []any:
		for _, item := range value {
			found = append(found, stringsIn(item)...)
		}
	}
	return found
}
