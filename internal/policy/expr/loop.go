package expr

import (
	"errors"
	"maps"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// builder gathers the elements of a tuple or an object.
type builder struct {
	items   []cty.Value
	fields  map[string][]cty.Value
	marks   []cty.ValueMarks
	unknown bool // which elements there are is not known
}

// unmarkControl unmarks a collection, condition or key, and reports whether it is known.
// The result takes over its marks, and is unknown if it is.
func (b *builder) unmarkControl(v cty.Value) (cty.Value, bool) {
	v, marks := v.Unmark()
	if len(marks) > 0 {
		b.marks = append(b.marks, marks)
	}
	b.unknown = b.unknown || !v.IsKnown()
	return v, v.IsKnown()
}

// add evaluates one element; key is nil for a tuple's.
func (b *builder) add(ev *evaluator, key, value hclsyntax.Expression) error {
	v, err := ev.element(value)
	if err != nil {
		return err
	}
	if key == nil {
		b.items = append(b.items, v)
		return nil
	}
	name, err := ev.typed(key, cty.String)
	if err != nil {
		return err
	}
	if err := ev.charge(key, name); err != nil {
		return err
	}
	if name, known := b.unmarkControl(name); known {
		if b.fields == nil {
			b.fields = map[string][]cty.Value{}
		}
		b.fields[name.AsString()] = append(b.fields[name.AsString()], v)
	}
	return nil
}

func (b *builder) finish(v cty.Value) cty.Value {
	if b.unknown {
		v = cty.DynamicVal
	}
	return v.WithMarks(b.marks...)
}

func (b *builder) tuple() cty.Value { return b.finish(cty.TupleVal(b.items)) }

func (b *builder) object(e hclsyntax.Expression, grouped bool) (cty.Value, error) {
	fields := make(map[string]cty.Value, len(b.fields))
	for name, values := range b.fields {
		switch {
		case grouped:
			fields[name] = cty.TupleVal(values)
		case len(values) > 1:
			return fail(e, "Duplicate object key",
				"Two elements have the same key. In a for expression, ... after the value groups them.")
		default:
			fields[name] = values[0]
		}
	}
	return b.finish(cty.ObjectVal(fields)), nil
}

func (ev evaluator) tuple(e *hclsyntax.TupleConsExpr) (cty.Value, error) {
	var b builder
	for _, item := range e.Exprs {
		if err := b.add(&ev, nil, item); err != nil {
			return cty.NilVal, err
		}
	}
	return b.tuple(), nil
}

func (ev evaluator) object(e *hclsyntax.ObjectConsExpr) (cty.Value, error) {
	var b builder
	for _, item := range e.Items {
		if err := b.add(&ev, item.KeyExpr, item.ValueExpr); err != nil {
			return cty.NilVal, err
		}
	}
	return b.object(e, false)
}

// collection evaluates what a loop runs over. A reference is not charged, since its value exists already.
func (ev *evaluator) collection(e hclsyntax.Expression) (cty.Value, error) {
	v, err := ev.eval(e)
	if _, isReference := e.(*hclsyntax.ScopeTraversalExpr); err != nil || isReference {
		return v, err
	}
	return v, ev.charge(e, v)
}

func (ev evaluator) splat(e *hclsyntax.SplatExpr) (cty.Value, error) {
	source, err := ev.collection(e.Source)
	if err != nil {
		return cty.NilVal, err
	}
	var b builder
	plain, known := b.unmarkControl(source)
	if !known || plain.IsNull() {
		return b.tuple(), nil
	}
	items := []cty.Value{plain}
	if isSequence(plain) {
		items = plain.AsValueSlice()
	}
	for _, item := range items {
		if err := ev.iterate(e); err != nil {
			return cty.NilVal, err
		}
		ev.item = item.WithSameMarks(source)
		if err := b.add(&ev, nil, e.Each); err != nil {
			return cty.NilVal, err
		}
	}
	return b.tuple(), nil
}

func (ev evaluator) loop(e *hclsyntax.ForExpr) (cty.Value, error) {
	source, err := ev.collection(e.CollExpr)
	if err != nil {
		return cty.NilVal, err
	}
	var b builder
	plain, known := b.unmarkControl(source)
	switch {
	case !known:
		return b.tuple(), nil
	case plain.IsNull():
		return cty.NilVal, errNull
	case !plain.CanIterateElements():
		return fail(e.CollExpr, "Iteration over non-iterable value",
			"A for expression needs a collection, not this "+plain.Type().FriendlyName()+".")
	}
	outer := ev.variables
	ev.variables = map[string]cty.Value{}
	maps.Copy(ev.variables, outer)
	for key, value := range plain.Elements() {
		if err := ev.iterate(e); err != nil {
			return cty.NilVal, err
		}
		ev.variables[e.KeyVar], ev.variables[e.ValVar] = key.WithSameMarks(source), value.WithSameMarks(source)
		// An element whose filter or key fails on a null is left out.
		if err := b.addIfWanted(&ev, e); err != nil && !errors.Is(err, errNull) {
			return cty.NilVal, err
		}
	}
	if e.KeyExpr == nil {
		return b.tuple(), nil
	}
	return b.object(e, e.Group)
}

func (b *builder) addIfWanted(ev *evaluator, e *hclsyntax.ForExpr) error {
	if e.CondExpr != nil {
		wanted, err := ev.condition(e.CondExpr)
		if err != nil {
			return err
		}
		if wanted, known := b.unmarkControl(wanted); !known || wanted.False() {
			return nil
		}
	}
	return b.add(ev, e.KeyExpr, e.ValExpr)
}
