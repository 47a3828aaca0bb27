package values

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
)

// Origin is where a value was written.
type Origin struct {
	File string `json:"file"`
	// Line is 0 for a layer that is not a file.
	Line int `json:"line,omitempty"`
}

func (o Origin) String() string {
	if o.Line == 0 {
		return o.File
	}
	return fmt.Sprintf("%s:%d", o.File, o.Line)
}

// Error is a mistake in the values, as opposed to a failure to read them.
type Error struct {
	Origin
	Problem string
}

func (e *Error) Error() string { return e.String() + ": " + e.Problem }

func (o Origin) errorf(format string, args ...any) error {
	return &Error{o, fmt.Sprintf(format, args...)}
}

// kind is the shape of a node, named as an error names it.
type kind string

const (
	kindNull   kind = "null"
	kindString kind = "a string"
	kindNumber kind = "a number"
	kindBool   kind = "a boolean"
	kindList   kind = "a list"
	kindMap    kind = "a map"
	// kindPlain is an unquoted YAML scalar, which has no meaning until it has a type.
	kindPlain kind = "a single value"
)

// node is a value with its origin. It does not change once it is built, so layers can share it.
type node struct {
	Origin
	kind   kind
	text   string
	items  []*node
	fields map[string]*node
}

func newMap(origin Origin) *node {
	return &node{Origin: origin, kind: kindMap, fields: map[string]*node{}}
}

// newList makes a list with a node for each of the items.
func newList[T any](origin Origin, items []T, convert func(int, T) (*node, error)) (list *node, err error) {
	list = &node{Origin: origin, kind: kindList, items: make([]*node, len(items))}
	for i, item := range items {
		list.items[i], err = convert(i, item)
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

// set adds a key to a map that is being read, and gives the value the key's line.
func (n *node) set(key string, line int, value *node) error {
	value.Line = line
	if first, ok := n.fields[key]; ok {
		if line == 0 {
			return value.errorf("a key is set twice")
		}
		return value.errorf("this key is already set on line %d", first.Line)
	}
	n.fields[key] = value
	return nil
}

// sorted yields a map's fields in the order of their keys. A nil node has none.
func (n *node) sorted() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		if n == nil {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(n.fields)) {
			if !yield(key, n.fields[key]) {
				return
			}
		}
	}
}

// size counts the value and everything in it.
func (n *node) size() int {
	total := 1
	for _, item := range n.items {
		total += item.size()
	}
	for _, field := range n.fields {
		total += field.size()
	}
	return total
}

// merge merges above into below. Either may be nil.
func merge(below, above *node) *node {
	if above == nil {
		return below
	}
	if above.kind != kindMap {
		return above
	}
	merged := newMap(above.Origin)
	if below != nil {
		maps.Copy(merged.fields, below.fields)
	}
	for key, value := range above.fields {
		if value.kind == kindNull {
			delete(merged.fields, key)
		} else {
			merged.fields[key] = merge(merged.fields[key], value)
		}
	}
	return merged
}

// raw returns the value as JSON.
func (n *node) raw() json.RawMessage {
	var data []byte // strings and valid JSON always marshal
	switch n.kind {
	case kindNull:
		data = []byte("null")
	case kindNumber, kindBool:
		data = []byte(n.text)
	case kindString, kindPlain:
		data, _ = json.Marshal(n.text)
	case kindMap:
		data, _ = json.Marshal(n.rawFields())
	case kindList:
		items := make([]json.RawMessage, len(n.items))
		for i, item := range n.items {
			items[i] = item.raw()
		}
		data, _ = json.Marshal(items)
	}
	return data
}

func (n *node) rawFields() map[string]json.RawMessage {
	fields := make(map[string]json.RawMessage, len(n.fields))
	for key, value := range n.fields {
		fields[key] = value.raw()
	}
	return fields
}
