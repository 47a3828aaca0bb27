package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/addr"
	"github.com/tfguard/tfguard/internal/report"
)

const (
	adviceRenamed = "Run `tfguard fix`: it writes the `moved` blocks that keep each object under its new address."
	adviceRemoved = "Put the block back, or stop managing the object without destroying it: " +
		"add a `removed` block with `lifecycle { destroy = false }`."
	adviceScaledDown = "If the scale-down is not meant, put the count or the key back."
	adviceRepetition = "Add a `moved` block from each old address to the instance that takes its place."
	adviceNoTarget   = "Correct the `to` of that `moved` block."
	adviceRequested  = "To keep it, plan without `-replace`."
	adviceDeposed    = "Only its destruction clears a deposed object. Check that its replacement works, " +
		"then pass the fingerprint."
	adviceInPlace = "To avoid the loss, undo the change, " +
		"or list the attribute under `ignore_changes` in the block's `lifecycle`."
	adviceDestroyPlan = "If this plan comes from `plan -destroy` and that was not meant, plan again without it."
	adviceCollateral  = "To keep it, first take its reference to the target out of the configuration, and apply that."
)

func adviseUntaint(c *plan.Change) string {
	return "If the object is sound, keep it: `tfguard untaint " + shellWord(c.Address) + "`."
}

func shellWord(text string) string {
	if !strings.ContainsRune(text, '[') {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func adviseRevert(paths []string) string {
	return fmt.Sprintf("To keep it as it is, undo the change to %s, or add %s to its block.",
		joinWords(paths, "and"), ignoreChanges(paths))
}

// adviseForEach is for a list whose items shifted. A moved block cannot fix that, since the indexes are still in use.
func adviseForEach(c *plan.Change) string {
	a := addr.Parse(c.Address)
	for len(a) > 0 && !numbered(a.Key()) {
		a = a[:len(a)-1]
	}
	edit := "Switch " + a.Block() + " from `count` to `for_each`, keyed by name"
	if strings.HasPrefix(a.Key(), `["`) {
		edit = "Key the `for_each` of " + a.Block() + " by name, not by position"
	}
	return "The items of a list changed places. " + edit +
		", and run `tfguard fix`: then only what left the list is destroyed."
}

// adviseMove points to creates that may be the deleted object, where the plan does not prove it.
func (e *explainer) adviseMove(c *plan.Change) string {
	r := e.renames()
	added := r.added[c.Type]
	var creates []string
	for _, create := range added[:min(len(added), maxListed)] {
		creates = append(creates, create.Address)
	}
	sameName := r.byLocalName[localName(c)]
	if len(added) == 1 && len(r.gone[c.Type]) == 1 {
		sameName = added[0]
	}
	switch {
	case len(creates) == 0:
		return ""
	case r.ambiguous[c.Type]:
		return "The plan creates " + joinWords(creates, "and") + ", but cannot tell which old object is which. " +
			"If this is a rename, write the `moved` blocks by hand."
	case sameName != nil:
		return fmt.Sprintf("The plan creates %s, but does not prove it the same object. If it is, add a `moved` block "+
			"with `from = %s` and `to = %[1]s`; if not, a `removed` block with `lifecycle { destroy = false }` lets "+
			"the old one live on.", sameName.Address, c.Address)
	default:
		return ""
	}
}

func ignoreChanges(paths []string) string {
	var names []string
	for _, path := range paths {
		names = append(names, path[:strings.IndexAny(path+".", ".[")])
	}
	slices.Sort(names)
	return "`lifecycle { ignore_changes = [" + strings.Join(slices.Compact(names), ", ") + "] }`"
}

// cascade is a cause whose advice is written last, since it depends on the other causes with the same roots.
type cascade struct {
	cause *report.Cause
	link  *link
}

func (e *explainer) adviseCascades() {
	byRoots := map[string][]cascade{}
	for _, c := range e.cascades {
		roots := c.cause.Root + "\n" + strings.Join(c.cause.Candidates, "\n")
		byRoots[roots] = append(byRoots[roots], c)
	}
	for _, cascades := range byRoots {
		advice := e.adviseCascade(cascades)
		for _, c := range cascades {
			c.cause.Advice = advice
		}
	}
}

// adviseCascade says how to fix the root if it is an accident, and otherwise how to cut the chain just below it.
func (e *explainer) adviseCascade(cascades []cascade) string {
	goal := "To keep the others"
	if root := cascades[0].link.roots[0].change; cascades[0].cause.Root != "" {
		switch {
		case root.Reason == tfjson.ActionReasonReplaceBecauseTainted:
			return adviseUntaint(root)
		case root.Action == plan.Create && e.vanished(root):
			goal = "To bring back " + root.Address + " alone"
		case root.Action == plan.Create && e.predecessor(root) != nil:
			return adviceRenamed
		case e.shifted().involves(root):
			return adviseForEach(root)
		case root.Action == plan.Replace:
			goal = "To replace " + root.Address + " alone"
		case root.Action == plan.Update:
			goal = "To update " + root.Address + " alone"
		}
	} else if len(cascades) == 1 {
		goal = "To keep it"
	}
	const editTrigger = "take the trigger out of `replace_triggered_by` in "
	blocks := map[string][]string{} // by the edit that they need
	for _, c := range cascades {
		// A change that depends only on others in this cascade is saved when they are.
		outside := func(up *link) bool { return up.isRoot() || len(up.roots) < len(c.link.roots) }
		if !slices.ContainsFunc(c.link.via, outside) {
			continue
		}
		change := c.link.change
		edit, where := "add "+ignoreChanges(c.cause.Paths)+" to ", []string{addr.Parse(change.Address).Block()}
		if triggered(change) {
			blocks[editTrigger] = union(blocks[editTrigger], where...)
		}
		if len(c.link.deferrals) > 0 {
			edit, where = "take `depends_on` off ", c.link.deferrals
		}
		if !e.onlyTriggered(change) {
			blocks[edit] = union(blocks[edit], where...)
		}
	}
	var edits []string
	for _, edit := range slices.Sorted(maps.Keys(blocks)) {
		edits = append(edits, edit+joinWords(blocks[edit], "and"))
	}
	if len(edits) == 0 {
		return ""
	}
	return goal + ", " + joinWords(edits, "and") + "."
}
