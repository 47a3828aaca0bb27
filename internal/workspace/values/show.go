package values

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"

	"github.com/tfguard/tfguard/internal/text/yamltext"
)

// Entry is one value that a single layer gave: a scalar, a list or an empty map.
type Entry struct {
	// Key is the path from the variable's name, such as pools.web.size.
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
	Origin
}

// masked returns the values with each secret variable as one masked string.
func (v *Values) masked() *node {
	root := newMap(Origin{})
	for name, n := range v.root.fields {
		if isSecret(v.variables[name]) {
			n = &node{Origin: n.Origin, kind: kindString, text: Masked}
		}
		root.fields[name] = n
	}
	return root
}

// Masked returns each variable's value, with secrets masked.
func (v *Values) Masked() map[string]json.RawMessage { return v.masked().rawFields() }

// Entries lists where each value came from, in the order of the keys. Secrets are masked.
func (v *Values) Entries() []Entry {
	entries := []Entry{}
	var walk func(*node, path)
	walk = func(n *node, at path) {
		if len(n.fields) == 0 {
			entries = append(entries, Entry{at.text, n.raw(), n.Origin})
		}
		for key, value := range n.sorted() {
			walk(value, at.key(key))
		}
	}
	for name, n := range v.masked().sorted() {
		walk(n, path{text: name})
	}
	return entries
}

// YAML returns the values, with secrets masked. With explain, each entry has its origin in a comment.
func (v *Values) YAML(explain bool) ([]byte, error) {
	return yamltext.Encode(v.masked().yaml(explain))
}

func (n *node) yaml(explain bool) *yaml.Node {
	switch n.kind {
	case kindMap:
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		for name, field := range n.sorted() {
			key, value := yamltext.Key(name), field.yaml(explain && field.kind == kindMap)
			if explain && len(field.fields) == 0 {
				commented := value
				if len(field.items) > 0 {
					commented = key
				}
				commented.LineComment = field.String()
			}
			mapping.Content = append(mapping.Content, key, value)
		}
		return mapping
	case kindList:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range n.items {
			list.Content = append(list.Content, item.yaml(false))
		}
		return list
	case kindString:
		return yamltext.String(n.text)
	default:
		return yamltext.Literal(string(n.raw()))
	}
}
