package expr

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/plan"
)

// set holds values that are wholly known, by their content.
type set map[string]cty.Value

func contentOf(v cty.Value) string {
	never := func(cty.Value) bool { return false }
	return plan.Canonical(replaceLeaves(v, never, nil)) // rebuilt, maps are objects
}

// value is a cty set where the elements allow one, and else a tuple in a fixed order.
func (s set) value() cty.Value {
	var items []cty.Value
	for _, key := range slices.Sorted(maps.Keys(s)) {
		items = append(items, s[key])
	}
	mixed := func(v cty.Value) bool { return !v.Type().IsPrimitiveType() || v.Type() != items[0].Type() }
	if len(items) == 0 || slices.ContainsFunc(items, mixed) {
		return cty.TupleVal(items)
	}
	return cty.SetVal(items)
}

// combineSets makes a set of each list, and merges the later ones into the first.
func combineSets(lists []cty.Value, merge func(into, other set)) (cty.Value, error) {
	var result set
	for _, list := range lists {
		if !list.IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		items, err := elements(list)
		if err != nil {
			return cty.NilVal, err
		}
		other := set{}
		for _, item := range items {
			other[contentOf(item)] = item
		}
		if result == nil {
			result = other
		} else {
			merge(result, other)
		}
	}
	return result.value(), nil
}

func toSet(items []cty.Value) (cty.Value, error) { return setUnion([]cty.Value{cty.TupleVal(items)}) }

func setUnion(lists []cty.Value) (cty.Value, error) { return combineSets(lists, maps.Copy[set, set]) }

func setIntersection(lists []cty.Value) (cty.Value, error) {
	return combineSets(lists, filterByMembership(true))
}

func setSubtract(lists []cty.Value) (cty.Value, error) {
	return combineSets(lists, filterByMembership(false))
}

func filterByMembership(keep bool) func(into, other set) {
	return func(into, other set) {
		maps.DeleteFunc(into, func(key string, _ cty.Value) bool {
			_, shared := other[key]
			return shared != keep
		})
	}
}

func distinct(items []cty.Value) (cty.Value, error) {
	var kept []cty.Value
	seen := map[string]bool{}
	for _, item := range items {
		if !item.IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		if key := contentOf(item); !seen[key] {
			seen[key], kept = true, append(kept, item)
		}
	}
	return cty.TupleVal(kept), nil
}
