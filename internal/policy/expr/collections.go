package expr

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// cty's own collection functions want elements of one type. A plan's JSON has
// lost its types, so that two blocks of one list differ wherever one holds a null.

func isSequence(v cty.Value) bool {
	return v.Type().IsTupleType() || v.Type().IsListType() || v.Type().IsSetType()
}

func elements(v cty.Value) ([]cty.Value, error) {
	if v.IsNull() || !isSequence(v) {
		return nil, fmt.Errorf("a list or a set is required, not this %s", v.Type().FriendlyName())
	}
	return v.AsValueSlice(), nil
}

// equal compares by content. The result is unknown only if the known parts are all the same.
func equal(a, b cty.Value) cty.Value {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return cty.UnknownVal(cty.Bool)
	case a.IsNull() || b.IsNull():
		return cty.BoolVal(a.IsNull() && b.IsNull())
	case !a.CanIterateElements() || !b.CanIterateElements():
		return cty.BoolVal(a.RawEquals(b))
	case isMapping(a) != isMapping(b) || a.LengthInt() != b.LengthInt():
		return cty.False
	}
	result := cty.True
	for left, right := a.ElementIterator(), b.ElementIterator(); left.Next() && right.Next(); {
		leftKey, leftValue := left.Element()
		rightKey, rightValue := right.Element()
		if isMapping(a) && !leftKey.RawEquals(rightKey) {
			return cty.False
		}
		if same := equal(leftValue, rightValue); !same.IsKnown() {
			result = same
		} else if same.False() {
			return same
		}
	}
	return result
}

func length(args []cty.Value) (cty.Value, error) {
	switch v := args[0]; {
	case v.Type() == cty.String:
		return stdlib.Strlen(v)
	case v.CanIterateElements():
		return cty.NumberIntVal(int64(v.LengthInt())), nil
	default:
		return cty.NilVal, fmt.Errorf("a %s has no length", v.Type().FriendlyName())
	}
}

func lookup(args []cty.Value) (cty.Value, error) {
	if !isMapping(args[0]) || len(args) > 3 {
		return cty.NilVal, errors.New("the arguments are a map, a key and a default")
	}
	v, exists := member(args[0], args[1].AsString())
	if !exists && len(args) == 3 {
		return args[2], nil
	}
	return v, nil
}

func coalesce(args []cty.Value) (cty.Value, error) {
	for _, v := range args {
		if !v.IsNull() && !v.RawEquals(cty.StringVal("")) {
			return v, nil
		}
	}
	return cty.NilVal, errors.New("every argument is null or empty")
}

// quantifier makes anytrue and alltrue. One element equal to decisive decides the result. A null counts as false.
func quantifier(decisive cty.Value) implementation {
	return func(items []cty.Value) (cty.Value, error) {
		result := decisive.Not()
		for _, item := range items {
			if item.IsNull() {
				item = cty.False
			}
			item, err := convert.Convert(item, cty.Bool)
			switch {
			case err != nil:
				return cty.NilVal, err
			case item.RawEquals(decisive):
				return decisive, nil
			case !item.IsKnown():
				result = item
			}
		}
		return result, nil
	}
}

func contains(items []cty.Value, wanted cty.Value) (cty.Value, error) {
	matches := make([]cty.Value, len(items))
	for i, item := range items {
		matches[i] = equal(item, wanted)
	}
	return quantifier(cty.True)(matches)
}

func index(items []cty.Value, wanted cty.Value) (cty.Value, error) {
	for i, item := range items {
		if same := equal(item, wanted); !same.IsKnown() {
			return cty.UnknownVal(cty.Number), nil
		} else if same.True() {
			return cty.NumberIntVal(int64(i)), nil
		}
	}
	return cty.NilVal, errors.New("the list does not hold the value")
}

func flatten(items []cty.Value) (cty.Value, error) {
	var flat []cty.Value
	for len(items) > 0 {
		item := items[0]
		items = items[1:]
		switch {
		case !item.IsKnown() && !item.Type().IsPrimitiveType(): // it may be a list of any length
			return cty.DynamicVal, nil
		case isSequence(item) && !item.IsNull():
			items = slices.Concat(item.AsValueSlice(), items)
		default:
			flat = append(flat, item)
		}
	}
	return cty.TupleVal(flat), nil
}

func one(items []cty.Value) (cty.Value, error) {
	switch len(items) {
	case 0:
		return null(), nil
	case 1:
		return items[0], nil
	default:
		return cty.NilVal, errors.New("the list has more than one element")
	}
}

func sum(items []cty.Value) (cty.Value, error) {
	total := cty.Zero
	for _, item := range items {
		number, err := convert.Convert(item, cty.Number)
		if err != nil {
			return cty.NilVal, err
		}
		total, err = stdlib.Add(total, number)
		if err != nil {
			return cty.NilVal, err
		}
	}
	return total, nil
}

func toList(items []cty.Value) (cty.Value, error) { return cty.TupleVal(items), nil }

func toMap(args []cty.Value) (cty.Value, error) {
	if !isMapping(args[0]) {
		return cty.NilVal, fmt.Errorf("a %s is not a map", args[0].Type().FriendlyName())
	}
	return args[0], nil
}
