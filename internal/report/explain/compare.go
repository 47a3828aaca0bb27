package explain

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/tfguard/tfguard/internal/plan"
)

// Lists up to this length are searched for an item that has changed places.
const shortList = 64

// mayEqual reports whether after may turn out to be the same as before.
func mayEqual(before, after plan.Node) bool {
	switch {
	case after.Unknown():
		return true
	case after.Blank() || before.Blank():
		return after.Blank() && before.Blank()
	case after.IsList():
		return before.Len() == after.Len() && itemsMayEqual(before, after)
	case after.IsObject():
		for name, field := range after.Children() {
			if !mayEqual(before.At(name), field) {
				return false
			}
		}
		for name, field := range before.Children() {
			if after.At(name).Blank() && !field.Blank() {
				return false
			}
		}
		return true
	default:
		was, ok := before.Scalar()
		now, _ := after.Scalar()
		return ok && was == now
	}
}

// itemsMayEqual ignores order if the list has an unknown item, since that reorders a set.
func itemsMayEqual(before, after plan.Node) bool {
	reordered := after.HasUnknown()
	for i, item := range after.Children() {
		if !mayEqual(before.At(i), item) && (!reordered || after.Len() <= shortList && !containsItem(before, item)) {
			return false
		}
	}
	return true
}

func containsItem(list, wanted plan.Node) bool {
	for _, item := range list.Children() {
		if mayEqual(item, wanted) {
			return true
		}
	}
	return false
}

// edited reports whether a known part of the value changes. A list that only gains unknown items is not edited.
func edited(before, after plan.Node) bool {
	if mayEqual(before, after) {
		return false
	}
	if !after.IsList() || !after.HasUnknown() || after.Len() < before.Len() || before.Blank() {
		return true
	}
	return len(without(after.Scalars(), before.Scalars())) > 0
}

// anyEdited reports whether a change does more than make values unknown.
func anyEdited(d plan.Diff) bool {
	return slices.ContainsFunc(changedPaths(d), func(path []string) bool {
		after := d.After.At(path...)
		return !after.HasUnknown() || edited(d.Before.At(path...), after)
	})
}

// without returns the items that are not among the others.
func without(items, others []string) []string {
	drop := make(map[string]bool, len(others))
	for _, other := range others {
		drop[other] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return drop[item] })
}

// changedPaths returns the attributes that force a new object or, for other changes, those that are known to change.
func changedPaths(d plan.Diff) [][]string {
	if len(d.ReplacePaths) > 0 {
		return d.ReplacePaths
	}
	var paths [][]string
	for _, name := range d.After.Names() {
		if !mayEqual(d.Before.At(name), d.After.At(name)) {
			paths = append(paths, []string{name})
		}
	}
	return paths
}

// valuesMadeUnknown returns the old values that are unknown after the change.
func valuesMadeUnknown(before, after plan.Node) []string {
	if !after.HasUnknown() {
		return nil
	}
	if !after.IsObject() || after.Unknown() {
		return without(before.Scalars(), append(after.Scalars(), ""))
	}
	var values []string
	for name, field := range after.Children() {
		values = append(values, valuesMadeUnknown(before.At(name), field)...)
	}
	return values
}

// A value shorter than this occurs inside other text by chance.
const shortestMention = 4

// mentions reports whether one of the texts is, or was plainly built from, one of the values.
func mentions(texts, values []string) bool {
	return slices.ContainsFunc(values, func(value string) bool {
		return slices.ContainsFunc(texts, func(text string) bool {
			before, after, found := strings.Cut(text, value)
			return found && (text == value || len(value) >= shortestMention &&
				strings.TrimRightFunc(before, inWord) == before && strings.TrimLeftFunc(after, inWord) == after)
		})
	})
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// words splits a value into the words by which it can be found inside another value.
func words(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return !inWord(r) })
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][\w-]*$`) })

// formatPaths writes paths as a configuration does. A path stops short of a map key that may be a secret.
func (e *explainer) formatPaths(d plan.Diff, paths [][]string) []string {
	secrets, err := e.plan.Secrets()
	var formatted []string
	for _, path := range paths {
		text := path[0]
		before, after := d.Before.At(text), d.After.At(text)
		for _, step := range path[1:] {
			if before.Sensitive() || after.Sensitive() || err != nil || secrets.In(step) {
				break
			}
			switch {
			case before.IsList() || after.IsList():
				text += "[" + step + "]"
			case identifier().MatchString(step):
				text += "." + step
			default:
				text += "[" + strconv.Quote(step) + "]"
			}
			before, after = before.At(step), after.At(step)
		}
		formatted = append(formatted, text)
	}
	slices.Sort(formatted)
	return slices.Compact(formatted)
}
