package expr

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/plan"
)

// markSecrets marks the secrets in v that the plan left unmarked.
func (ev evaluator) markSecrets(v cty.Value) cty.Value {
	if ev.isSecret == nil {
		return v
	}
	return replaceLeaves(v, func(v cty.Value) bool {
		switch {
		case v.IsMarked() || v.IsNull() || !v.IsKnown():
			return false
		case v.Type().IsObjectType():
			for name := range v.Type().AttributeTypes() {
				if ev.isSecret(name) {
					return true
				}
			}
		}
		return (v.Type() == cty.String || v.Type() == cty.Number) && ev.isSecret(display(v))
	}, func(v cty.Value) cty.Value { return v.Mark(plan.Sensitive) })
}

// replaceLeaves rebuilds v with the outermost values that match replaced.
func replaceLeaves(v cty.Value, matches func(cty.Value) bool, replace func(cty.Value) cty.Value) cty.Value {
	switch {
	case matches(v):
		return replace(v)
	case v.IsMarked() || v.IsNull() || !v.IsKnown() || v.Type().IsSetType() || !v.CanIterateElements():
		return v
	case isMapping(v):
		fields := v.AsValueMap()
		for name, field := range fields {
			fields[name] = replaceLeaves(field, matches, replace)
		}
		return cty.ObjectVal(fields)
	default:
		items := v.AsValueSlice()
		for i, item := range items {
			items[i] = replaceLeaves(item, matches, replace)
		}
		return cty.TupleVal(items)
	}
}
