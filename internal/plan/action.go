package plan

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// Action is what a plan does to one object. The set is closed: a list of
// verbs that tfguard does not know is Unknown.
type Action string

// The actions.
const (
	NoOp    Action = "no-op"
	Read    Action = "read"
	Create  Action = "create"
	Update  Action = "update"
	Delete  Action = "delete"
	Replace Action = "replace"
	Forget  Action = "forget"
	Unknown Action = "unknown"
)

// Destroys reports whether the action deletes an object, alone or to replace it.
func (a Action) Destroys() bool { return a == Delete || a == Replace }

func classify(mode tfjson.ResourceMode, verbs tfjson.Actions) Action {
	switch {
	case verbs.NoOp():
		return NoOp
	case verbs.Read():
		return Read
	case verbs.Create():
		return Create
	case verbs.Update():
		return Update
	case verbs.Delete():
		return Delete
	case verbs.Replace():
		return Replace
	case slices.Contains(verbs, tfjson.ActionForget) && !slices.ContainsFunc(verbs, mayDestroy):
		return Forget
	case mode == ephemeralMode && slices.Equal(verbs, tfjson.Actions{"open"}):
		return Read
	default:
		return Unknown
	}
}

// mayDestroy is true of every verb that is not known to be harmless, including any that the engine adds later.
func mayDestroy(verb tfjson.Action) bool {
	return !slices.Contains([]tfjson.Action{
		tfjson.ActionNoop, tfjson.ActionRead, tfjson.ActionCreate, tfjson.ActionUpdate, tfjson.ActionForget,
	}, verb)
}
