package plan

import "github.com/zclconf/go-cty/cty"

type mark string

// Sensitive is the cty mark on a value that must not be printed.
const Sensitive mark = "sensitive"

// Value converts the node for HCL. JSON objects become objects, arrays become
// tuples, and what is known only after the apply is unknown.
//
// The mark Sensitive is on what the plan marks, and on any string or number
// that repeats such a value of the same change or a sensitive variable's.
func (n Node) Value() cty.Value {
	isScalar := n.value.is('"') || n.value.is('0')
	if n.Sensitive() || isScalar && n.secrets != nil && n.secrets.In(n.value.text()) {
		return Node{value: n.value, unknown: n.unknown}.Value().Mark(Sensitive)
	}
	switch {
	case n.Unknown():
		return cty.DynamicVal
	case n.IsList():
		items := make([]cty.Value, n.Len())
		for i := range items {
			items[i] = n.item(i).Value()
		}
		return cty.TupleVal(items)
	case n.IsObject(), len(n.unknown.fields()) > 0:
		return n.object()
	case n.value.is('"'):
		return cty.StringVal(n.value.text())
	case n.value.is('0'):
		number, err := cty.ParseNumberVal(n.value.text())
		if err != nil {
			return cty.UnknownVal(cty.Number) // the exponent is out of range
		}
		return number
	case n.value.is('t'), n.value.is('f'):
		return cty.BoolVal(n.value.is('t'))
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

func (n Node) object() cty.Value {
	attributes := map[string]cty.Value{}
	// The plan leaves an unknown attribute out of the value itself.
	for _, fields := range [][]tree{n.value.fields(), n.unknown.fields()} {
		for _, field := range fields {
			name := string(field.name)
			if _, done := attributes[name]; done {
				continue
			}
			if value, exists := n.Attribute(name); exists {
				attributes[name] = value
			}
		}
	}
	return cty.ObjectVal(attributes)
}

// HasAttributes reports whether the node is an object that is neither unknown nor sensitive as a whole.
func (n Node) HasAttributes() bool { return n.IsObject() && !n.Unknown() && !n.Sensitive() }

// Attribute converts one attribute of a node that HasAttributes, which is cheaper than
// converting them all. It returns null and false if there is no such attribute.
func (n Node) Attribute(name string) (cty.Value, bool) {
	field := n.field(name)
	if field.value == nil && (field.unknown == nil || field.unknown.is('f')) {
		return cty.NullVal(cty.DynamicPseudoType), false
	}
	return field.Value(), true
}
