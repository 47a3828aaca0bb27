package policy

import (
	"fmt"
	"slices"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
)

// guard returns the built-in findings, which no policy can turn off.
func guard(p *plan.Plan) []report.Finding {
	var findings []report.Finding
	if p.Errored {
		findings = append(findings, planFinding(report.RulePlanErrored, report.ResultRefused,
			"the engine stopped with an error, so this plan is incomplete; fix the error and plan again"))
	}
	for _, c := range p.Changes {
		switch {
		case c.Action == plan.Unknown:
			findings = append(findings, newFinding(c, report.RuleUnknownAction, report.ResultRefused,
				fmt.Sprintf("has the actions %.40q, which this tfguard does not know", c.Verbs)))
		case !c.Managed():
			continue
		case c.Action.Destroys():
			finding := newFinding(c, report.RuleDestroy, report.ResultRefused, describeDestruction(c))
			finding.Waivable = true
			findings = append(findings, finding)
		case c.Action == plan.Forget:
			findings = append(findings, newFinding(c, report.RuleForget, report.ResultWarned, describeForget(c)))
		}
	}
	for _, c := range p.Deferred {
		if c.Managed() && (c.Action.Destroys() || c.Action == plan.Unknown) {
			findings = append(findings, newFinding(c, report.RuleDeferred, report.ResultWarned,
				"is left alone by this plan, but a later one may destroy it"))
		}
	}
	for _, address := range p.Invocations {
		findings = append(findings, report.Finding{
			Address: address, Action: plan.Unknown, Rule: report.RuleAction, Result: report.ResultWarned,
			Message: "will be invoked, and the plan does not say what an action does",
		})
	}
	return findings
}

func describeDestruction(c *plan.Change) string {
	switch {
	case c.Action == plan.Delete:
		return "will be destroyed"
	case c.Verbs.CreateBeforeDestroy():
		return "will be destroyed once its replacement is created"
	default:
		return "will be destroyed and created again"
	}
}

func describeForget(c *plan.Change) string {
	const message = "will leave the state but go on existing, unmanaged"
	if slices.Contains(c.Actions(), plan.Create) {
		return message + ", and a new object will be created in its place"
	}
	return message
}
