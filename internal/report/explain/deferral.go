package explain

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/addr"
)

// deferral finds why a data source is read only during the apply, which makes all its results unknown.
func (e *explainer) deferral(c *plan.Change) (o origin) {
	a := addr.Parse(c.Address)
	if c.Reason != tfjson.ActionReasonReadBecauseDependencyPending {
		for _, path := range e.unknownArguments(c) {
			r, _ := e.config.argument(a, path)
			o.leads = append(o.leads, e.leads(c, r.targets, unknownValue)...)
		}
		if len(o.leads) > 0 {
			return o
		}
	}
	for _, w := range e.waits(c) {
		if leads := e.leads(c, w.targets, anyChange); len(leads) > 0 {
			o.leads, o.waitsIn = append(o.leads, leads...), w.block
		}
	}
	// A data source also waits for each resource that it names itself.
	if at, block := e.config.locate(a); block != nil {
		for _, argument := range block.Arguments {
			direct := slices.DeleteFunc(slices.Clone(argument.References), func(reference string) bool {
				return slices.Contains([]string{"var", "local", "module", "each"}, strings.Split(reference, ".")[0])
			})
			o.leads = append(o.leads, e.leads(c, e.config.follow(at, direct).targets, anyChange)...)
		}
	}
	return o
}

// wait is one depends_on.
type wait struct {
	block   string
	targets []target
}

// waits returns the depends_on of c's block and of each module call around it.
func (e *explainer) waits(c *plan.Change) []wait {
	a := addr.Parse(c.Address)
	at, block := e.config.locate(a)
	if block == nil {
		return nil
	}
	waits := []wait{{a.Block(), awaited(at, block.DependsOn)}}
	for ; at.scope.parent != nil; at = at.caller() {
		waits = append(waits, wait{at.module.Block(), awaited(at.caller(), at.scope.call.DependsOn)})
	}
	return waits
}

// awaited returns the resources that a depends_on stands for: whole blocks, and all that is in a module.
func awaited(at place, references []string) []target {
	var targets []target
	for _, reference := range references {
		ref := addr.Parse(reference)
		if len(ref) < 2 {
			continue
		}
		prefix := slices.Concat(at.module, ref[:2]).WithKeys(len(at.module))
		if ref[0].Name == "module" {
			targets = appendContents(targets, prefix, at.scope.Calls[ref[1].Name])
		} else {
			targets = append(targets, target{pattern: prefix})
		}
	}
	return targets
}

func appendContents(targets []target, prefix string, m *plan.Module) []target {
	if m == nil {
		return targets
	}
	for resource := range m.Resources() {
		targets = append(targets, target{pattern: prefix + "." + resource})
	}
	for name, child := range m.Calls {
		targets = appendContents(targets, prefix+".module."+name, child)
	}
	slices.SortFunc(targets, func(a, b target) int { return strings.Compare(a.pattern, b.pattern) })
	return targets
}
