package plan

import (
	"cmp"
	"strings"
)

// Step is one dot-separated part of an address, such as node["a.b"].
type Step struct {
	Name string
	// Key is the instance key with its brackets, or empty.
	Key string
}

// SplitAddress cuts an address at the dots that are not inside an instance key.
func SplitAddress(address string) []Step {
	var steps []Step
	for address != "" {
		end := strings.IndexAny(address, ".[")
		if end < 0 {
			return append(steps, Step{Name: address})
		}
		key := leadingKey(address[end:])
		steps = append(steps, Step{Name: address[:end], Key: key})
		address = strings.TrimPrefix(address[end+len(key):], ".")
	}
	return steps
}

func leadingKey(s string) string {
	if s[0] != '[' {
		return ""
	}
	quoted := false
	for i := 1; i < len(s); i++ {
		switch {
		case s[i] == '\\':
			i++
		case s[i] == '"':
			quoted = !quoted
		case s[i] == ']' && !quoted:
			return s[:i+1]
		}
	}
	return s
}

// BlockOf returns an address without its instance keys.
func BlockOf(address string) string {
	var names []string
	for _, step := range SplitAddress(address) {
		names = append(names, step.Name)
	}
	return strings.Join(names, ".")
}

// TypeOf returns the resource type that an address names, if it names one.
func TypeOf(address string) string {
	steps := SplitAddress(address)
	if len(steps) < 2 {
		return ""
	}
	return steps[len(steps)-2].Name
}

// CompareAddresses orders addresses as people count: node[2] comes before node[10].
func CompareAddresses(a, b string) int {
	for a != "" && b != "" {
		if x, y := leadingDigits(a), leadingDigits(b); x > 0 && y > 0 {
			if order := cmp.Or(x-y, strings.Compare(a[:x], b[:y])); order != 0 {
				return order
			}
			a, b = a[x:], b[y:]
			continue
		}
		if a[0] != b[0] {
			return cmp.Compare(a[0], b[0])
		}
		a, b = a[1:], b[1:]
	}
	return len(a) - len(b)
}

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}
