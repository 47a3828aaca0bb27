package plan

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/tfguard/tfguard/internal/redact"
)

// Node is an object's value, or a part of it, with its unknown and sensitive marks. The zero Node is null.
//
// Only Value and Attribute mark secrets. The other methods are much cheaper, and are for comparing, not printing.
type Node struct {
	value, unknown, sensitive *tree
	secrets                   *redact.Secrets
}

func (n Node) field(name string) Node {
	child := Node{nil, n.unknown.field(name), n.sensitive.field(name), n.secrets}
	if n.IsObject() {
		child.value = n.value.field(name)
	}
	return child
}

func (n Node) item(i int) Node {
	return Node{n.value.item(i), n.unknown.item(i), n.sensitive.item(i), n.secrets}
}

// JSON returns the value as the plan writes it, or nothing if the plan lacks it.
func (n Node) JSON() []byte { return n.value.json() }

// UnknownJSON is JSON for the value's unknown marks.
func (n Node) UnknownJSON() []byte { return n.unknown.json() }

// Unknown reports whether the whole value is known only after the apply.
func (n Node) Unknown() bool { return n.unknown.is('t') }

// HasUnknown reports whether any part of the value is known only after the apply.
func (n Node) HasUnknown() bool { return n.unknown.anyTrue() }

// Sensitive reports whether the plan marks the whole value.
func (n Node) Sensitive() bool { return n.sensitive.is('t') }

// IsList reports whether the value is a list, a set or a tuple.
func (n Node) IsList() bool { return n.value.is('[') }

// IsObject reports whether the value is an object or a map.
func (n Node) IsObject() bool { return n.value.is('{') }

// Len returns the length of a list, and otherwise 0.
func (n Node) Len() int { return len(n.value.items()) }

// Scalar returns the text of a known string, number or bool.
func (n Node) Scalar() (string, bool) {
	if n.value == nil || n.Unknown() || n.value.is('n') || n.IsList() || n.IsObject() {
		return "", false
	}
	return n.value.text(), true
}

// Scalars returns the known strings and numbers at and below the node.
func (n Node) Scalars() []string { return redact.Scalars(n.JSON()) }

// Blank reports whether the value is null or a zero value, which many providers store in place of null.
func (n Node) Blank() bool {
	if n.HasUnknown() {
		return false
	}
	switch string(n.JSON()) {
	case "", "null", "false", "0", `""`:
		return true
	default:
		return (n.IsList() || n.IsObject()) && n.Len()+len(n.value.fields()) == 0
	}
}

// At descends by attribute names, map keys and list indexes. What is not there is null.
func (n Node) At(path ...string) Node {
	for _, step := range path {
		if i, ok := n.index(step); ok {
			n = n.item(i)
		} else {
			n = n.field(step)
		}
	}
	return n
}

func (n Node) index(step string) (int, bool) {
	if !n.IsList() {
		return 0, false
	}
	i, err := strconv.Atoi(step)
	return i, err == nil && i >= 0
}

// Children yields a list's items in order, or an object's fields in no order, each with its step for At.
func (n Node) Children() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		for i := range n.Len() {
			if !yield(strconv.Itoa(i), n.item(i)) {
				return
			}
		}
		if !n.IsObject() {
			return
		}
		for _, field := range n.value.fields() {
			if name := string(field.name); !yield(name, n.field(name)) {
				return
			}
		}
		// The plan leaves an unknown attribute out of the value itself.
		for _, mark := range n.unknown.fields() {
			name := string(mark.name)
			if n.value.field(name) == nil && mark.anyTrue() && !yield(name, n.field(name)) {
				return
			}
		}
	}
}

// Names returns the names of an object's fields, sorted.
func (n Node) Names() []string { return slices.Sorted(maps.Keys(maps.Collect(n.Children()))) }
