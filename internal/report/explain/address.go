package explain

import (
	"strings"

	"github.com/tfguard/tfguard/internal/plan"
)

// address is an address or a reference, cut into steps.
type address []plan.Step

func parse(text string) address { return plan.SplitAddress(text) }

func (a address) String() string { return a.keyed(len(a)) }

// block spells the address with no keys: the name of its block in the configuration.
func (a address) block() string { return a.keyed(0) }

// keyed spells the address with the keys of its first n steps only.
func (a address) keyed(n int) string {
	var text strings.Builder
	for i, step := range a {
		if i > 0 {
			text.WriteByte('.')
		}
		text.WriteString(step.Name)
		if i < n {
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

// split separates the module instance from the resource in it.
func (a address) split() (module, resource address) {
	n := 0
	for n+2 < len(a) && a[n].Name == "module" {
		n += 2
	}
	return a[:n:n], a[n:]
}

// key returns the key of the last step.
func (a address) key() string {
	if len(a) == 0 {
		return ""
	}
	return a[len(a)-1].Key
}

// keys returns all the keys, run together.
func (a address) keys() string {
	var keys strings.Builder
	for _, step := range a {
		keys.WriteString(step.Key)
	}
	return keys.String()
}

// numbered reports whether a key may be a position in a list: a count index, or a for_each key of digits.
func numbered(key string) bool { return len(key) > 2 && digits(strings.Trim(key, `[]"`)) }

func digits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// group is the changed instances of one block, in one instance of its module or in several.
type group struct {
	changes []*plan.Change

	// These are filled in on first use.
	owners  map[string]*plan.Change
	deleted map[string]*plan.Change
	links   map[need]*link
	unborn  *int
}

// group returns the changes at an address, in which a missing key, and any after it, stands for every key.
func (e *explainer) group(pattern string) *group {
	if e.groups != nil {
		return e.groups[pattern]
	}
	e.groups = make(map[string]*group, len(e.plan.Changes))
	for _, c := range e.plan.Changes {
		if c.Deposed != "" || c.Action == plan.NoOp {
			continue
		}
		a := parse(c.Address)
		e.join(c.Address, c)
		for i, step := range a {
			if step.Key != "" {
				e.join(a.keyed(i), c)
			}
		}
	}
	return e.groups[pattern]
}

func (e *explainer) join(pattern string, c *plan.Change) {
	if e.groups[pattern] == nil {
		e.groups[pattern] = &group{}
	}
	e.groups[pattern].changes = append(e.groups[pattern].changes, c)
}
