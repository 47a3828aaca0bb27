package outputs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfguard/tfguard/internal/text/yamltext"
)

func encodeYAML(o Outputs) ([]byte, error) {
	root, err := yamlTree(o)
	if err != nil {
		return nil, err
	}
	return yamltext.Encode(root)
}

// encodeAnsible writes a variables file.
func encodeAnsible(o Outputs) ([]byte, error) {
	o, err := asVariables(o)
	if err != nil {
		return nil, err
	}
	root, err := yamlTree(o)
	if err != nil {
		return nil, err
	}
	markUnsafe(root)
	return yamltext.Encode(root)
}

// markUnsafe keeps Ansible from running a string as a template. Only strings that
// could be one get the tag, because Ansible reads !unsafe "123" as a number.
func markUnsafe(n *yaml.Node) {
	for _, opening := range []string{"{{", "{%", "{#", "#jinja2:"} {
		if strings.Contains(n.Value, opening) {
			n.Tag = "!unsafe"
		}
	}
	for _, child := range n.Content {
		markUnsafe(child)
	}
}

func yamlTree(o Outputs) (*yaml.Node, error) {
	data, err := encodeJSON(o)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return yamlValue(decoder)
}

// yamlValue turns the decoder's next value into YAML, with every digit of a number.
func yamlValue(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		return yamlCollection(decoder, token)
	case string:
		return yamltext.String(token), nil
	case nil:
		return yamltext.Literal("null"), nil
	default:
		return yamltext.Literal(fmt.Sprint(token)), nil
	}
}

func yamlCollection(decoder *json.Decoder, opening json.Delim) (*yaml.Node, error) {
	collection := &yaml.Node{Kind: yaml.SequenceNode}
	if opening == '{' {
		collection.Kind = yaml.MappingNode
	}
	for decoder.More() {
		child, err := yamlValue(decoder)
		if err != nil {
			return nil, err
		}
		if opening == '{' && len(collection.Content)%2 == 0 {
			child = yamltext.Key(child.Value)
		}
		collection.Content = append(collection.Content, child)
	}
	_, err := decoder.Token()
	return collection, err
}
