// Package yamltext writes YAML that every reader takes the same way.
//
// Readers of YAML 1.1, such as Ansible and kubectl, see booleans, dates and
// base-60 numbers in bare words that YAML 1.2 calls strings. So strings are always quoted.
package yamltext

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// String returns the node of a string value.
func String(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
}

// Literal returns the node of a JSON number, boolean or null.
func Literal(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// Key returns the node of a map key, which is bare if it is an ordinary name.
func Key(text string) *yaml.Node {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	lower := strings.ToLower(text)
	reserved := []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
	isName := strings.IndexAny(lower, letters) == 0 && strings.Trim(lower, letters+"0123456789_-./") == ""
	if !isName || slices.Contains(reserved, lower) {
		return String(text)
	}
	return Literal(text)
}

// Encode returns the document whose root is the node.
func Encode(root *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}
