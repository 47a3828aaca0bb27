package expr

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// reference evaluates e, and reports whether it names something that exists.
// An attribute that does not exist reads as null.
func (ev evaluator) reference(e hclsyntax.Expression) (v cty.Value, exists bool, err error) {
	v, exists, err = ev.follow(e, nil)
	if err != nil {
		return cty.NilVal, false, err
	}
	return ev.markSecrets(v), exists, nil
}

// follow evaluates e and then takes the steps from its value.
func (ev evaluator) follow(e hclsyntax.Expression, steps hcl.Traversal) (cty.Value, bool, error) {
	switch e := e.(type) {
	case *hclsyntax.AnonSymbolExpr:
		return traverse(ev.item, steps)
	case *hclsyntax.ParenthesesExpr:
		return ev.follow(e.Expression, steps)
	case *hclsyntax.ScopeTraversalExpr:
		return ev.variable(e.Traversal.RootName(), append(slices.Clip(e.Traversal[1:]), steps...))
	case *hclsyntax.RelativeTraversalExpr:
		return ev.follow(e.Source, append(slices.Clip(e.Traversal), steps...))
	case *hclsyntax.IndexExpr:
		key, err := ev.eval(e.Key)
		if err == nil {
			err = ev.charge(e.Key, key)
		}
		if err != nil {
			return cty.NilVal, false, err
		}
		index := hcl.Traversal{hcl.TraverseIndex{Key: key, SrcRange: e.BracketRange}}
		return ev.follow(e.Collection, append(index, steps...))
	default:
		v, err := ev.eval(e)
		if err != nil {
			return cty.NilVal, false, err
		}
		return traverse(v, steps)
	}
}

// variable follows steps from a variable. Of an object it decodes only the attribute that the first step names.
func (ev evaluator) variable(name string, steps hcl.Traversal) (cty.Value, bool, error) {
	if v, ok := ev.variables[name]; ok {
		return traverse(v, steps)
	}
	object := ev.objects[name]
	if len(steps) == 0 || !object.HasAttributes() {
		return traverse(object.Value(), steps)
	}
	key := keyOf(steps[0])
	if key.Type() != cty.String || key.IsMarked() || key.IsNull() || !key.IsKnown() {
		return traverse(object.Value(), steps)
	}
	v, exists := object.Attribute(key.AsString())
	if len(steps) == 1 {
		return v, exists, nil
	}
	return traverse(v, steps[1:])
}

func keyOf(step hcl.Traverser) cty.Value {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return cty.StringVal(step.Name)
	case hcl.TraverseIndex:
		return step.Key
	default:
		return cty.DynamicVal // the parser makes no other step
	}
}

func traverse(v cty.Value, steps hcl.Traversal) (_ cty.Value, exists bool, err error) {
	exists = true
	for _, step := range steps {
		v, exists, err = descend(v, keyOf(step), step.SourceRange())
		if err != nil {
			return cty.NilVal, false, err
		}
	}
	return v, exists, nil
}

func descend(collection, key cty.Value, place hcl.Range) (cty.Value, bool, error) {
	collection, marks := collection.Unmark()
	key, keyMarks := key.Unmark()
	if collection.IsNull() || key.IsNull() {
		return cty.NilVal, false, errNull
	}
	name, err := convert.Convert(key, cty.String)
	if err == nil && name.IsKnown() && collection.IsKnown() && isMapping(collection) {
		v, exists := member(collection, name.AsString())
		return v.WithMarks(marks, keyMarks), exists, nil
	}
	v, diags := hcl.Index(collection, key, &place)
	if diags.HasErrors() {
		return cty.NilVal, false, diags
	}
	return v.WithMarks(marks, keyMarks), true, nil
}

func isMapping(v cty.Value) bool { return v.Type().IsObjectType() || v.Type().IsMapType() }

func member(mapping cty.Value, name string) (cty.Value, bool) {
	switch t := mapping.Type(); {
	case t.IsObjectType() && t.HasAttribute(name):
		return mapping.GetAttr(name), true
	case t.IsMapType() && mapping.HasIndex(cty.StringVal(name)).True():
		return mapping.Index(cty.StringVal(name)), true
	default:
		return null(), false
	}
}

// try returns its first argument that exists and does not fail.
func (ev evaluator) try(call *hclsyntax.FunctionCallExpr) (v cty.Value, err error) {
	for _, argument := range call.Args {
		var exists bool
		v, exists, err = ev.reference(argument)
		if exists {
			break
		}
	}
	return v, err
}

func (ev evaluator) can(call *hclsyntax.FunctionCallExpr) cty.Value {
	v, exists, _ := ev.reference(call.Args[0])
	switch {
	case !exists:
		return cty.False
	case !v.IsKnown():
		return cty.UnknownVal(cty.Bool)
	default:
		return cty.True
	}
}
