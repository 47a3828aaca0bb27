package yamltext

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// FromJSON returns the node of a JSON value. It keeps the order of keys, and every digit of a number.
func FromJSON(data []byte) (*yaml.Node, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return nextValue(decoder)
}

func nextValue(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		return restOfCollection(decoder, token)
	case string:
		return String(token), nil
	case nil:
		return Literal("null"), nil
	default:
		return Literal(fmt.Sprint(token)), nil
	}
}

func restOfCollection(decoder *json.Decoder, opening json.Delim) (*yaml.Node, error) {
	collection := &yaml.Node{Kind: yaml.SequenceNode}
	if opening == '{' {
		collection.Kind = yaml.MappingNode
	}
	for decoder.More() {
		child, err := nextValue(decoder)
		if err != nil {
			return nil, err
		}
		if opening == '{' && len(collection.Content)%2 == 0 {
			child = Key(child.Value)
		}
		collection.Content = append(collection.Content, child)
	}
	_, err := decoder.Token()
	return collection, err
}
