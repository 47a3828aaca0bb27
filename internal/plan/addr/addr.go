// Package addr parses, builds and compares addresses, such as
// module.pool["a"].aws_instance.node[0], in the form that the engine prints.
package addr

import "strings"

// Address is the address of a resource or a module, or a reference to a value.
type Address []Step

// Step is one dot-separated part of an address, such as node["a.b"].
type Step struct {
	// Name is empty in the step for a second index, as in a[0][1].
	Name string
	// Key is the instance key as printed, with its brackets, or empty.
	Key string
}

// Parse splits text at the dots that are not inside a key. It accepts any text.
func Parse(text string) Address {
	var a Address
	for text != "" {
		end := strings.IndexAny(text, ".[")
		if end < 0 {
			return append(a, Step{Name: text})
		}
		key := leadingKey(text[end:])
		a = append(a, Step{Name: text[:end], Key: key})
		text = strings.TrimPrefix(text[end+len(key):], ".")
	}
	return a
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

func (a Address) String() string { return a.WithKeys(len(a)) }

// Block formats the address without keys, which names its block in the configuration.
func (a Address) Block() string { return a.WithKeys(0) }

// WithKeys formats the address with the keys of its first n steps only.
func (a Address) WithKeys(n int) string {
	var text strings.Builder
	for i, step := range a {
		if i > 0 && (step.Name != "" || step.Key == "") {
			text.WriteByte('.')
		}
		text.WriteString(step.Name)
		if i < n {
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

// Split separates the module instance from the resource in it.
func (a Address) Split() (module, resource Address) {
	n := 0
	for n+2 < len(a) && a[n].Name == "module" {
		n += 2
	}
	return a[:n:n], a[n:]
}

// Type returns the type in a resource's address.
func (a Address) Type() string {
	if len(a) < 2 {
		return ""
	}
	return a[len(a)-2].Name
}

// Key returns the key of the last step.
func (a Address) Key() string {
	if len(a) == 0 {
		return ""
	}
	return a[len(a)-1].Key
}

// Within reports whether matches accepts something that covers the address as a -target would:
// the address itself, or a module or resource that it lies in, with or without its last key.
func Within(address string, matches func(prefix string) bool) bool {
	end := 0
	for _, step := range Parse(address) {
		end += len(step.Name)
		if matches(address[:min(end, len(address))]) {
			return true
		}
		end += len(step.Key)
		if step.Key != "" && matches(address[:min(end, len(address))]) {
			return true
		}
		end += len(".")
	}
	return matches(address)
}

// Keys returns all the instance keys in the address, run together.
func (a Address) Keys() string {
	var keys strings.Builder
	for _, step := range a {
		keys.WriteString(step.Key)
	}
	return keys.String()
}
