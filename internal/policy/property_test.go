package policy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report"
)

func oneOf(t *rapid.T, label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, label)
}

// permissivePolicy draws allow, rule and packs blocks and Rego that try to let everything through.
func permissivePolicy(t *rapid.T) (hcl, rego string) {
	for i := range rapid.IntRange(0, 4).Draw(t, "blocks") {
		selectors := oneOf(t, "target", `types = ["*"]`, `types = ["db"]`, `addresses = ["*"]`, `addresses = ["db.r0", "vm.r1"]`) +
			oneOf(t, "narrowed", "", `; actions = ["*"]`, `; actions = ["delete", "forget"]`, `; clusters = ["prod"]`)
		if rapid.Bool().Draw(t, "allow") {
			hcl += block(fmt.Sprintf(`allow "a%d"`, i), selectors+`; reason = "r"`+oneOf(t, "limit", "", "; max = 2", `; expires = "2999-01-01"`))
		} else {
			hcl += block(fmt.Sprintf(`rule "r%d"`, i), selectors+fmt.Sprintf("; effect = %q; when = %s",
				oneOf(t, "effect", "warn", "destroy", "deny"), oneOf(t, "when", "true", "false", "after.lacking > 1", `action != "update"`)))
		}
	}
	hcl += oneOf(t, "packs", "", block("packs", `exclude = ["*"]`))
	rego = "package " + oneOf(t, "package", "main", "protect", "tfguard") + "\n" + oneOf(t, "rego",
		"allow := true", "deny := set()", `exception contains ["", "destroy", "protect.p", "unknown-action"] if true`,
		`warn contains {"msg": "fine", "address": c.address, "result": "waived"} if some c in input.resource_changes`)
	return hcl, rego
}

func TestNoPolicyLiftsAProtectOrAnUnknownAction(t *testing.T) {
	t.Parallel()
	guarded := block(`protect "p"`, `types = ["db"]`) + shrinkRule
	rapid.Check(t, func(rt *rapid.T) {
		var changes []entry
		mustRefuse := map[string]string{} // by which rule, for each address
		for i := range rapid.IntRange(1, 5).Draw(rt, "changes") {
			e := resizing(fmt.Sprintf("%s.r%d", oneOf(rt, "type", "db", "vm"), i), 5, 3)
			e.verbs = oneOf(rt, "verbs", "update", "delete", "delete,create", "create,delete", "forget", "explode", "delete,forget")
			e.from = oneOf(rt, "from", "", "db.old", "vm.old")
			if e.verbs == "explode" || e.verbs == "delete,forget" {
				mustRefuse[e.address] = report.RuleUnknownAction
			} else if strings.HasPrefix(e.address, "db.") || e.from == "db.old" {
				mustRefuse[e.address] = "protect.p"
			}
			changes = append(changes, e)
		}
		hcl, rego := permissivePolicy(rt)
		p := loaded(t, oneOf(rt, "file", "a.hcl", "z.hcl"), hcl, "m.hcl", guarded, "p.rego", rego)
		intent := policy.Intent{Destroy: rapid.Bool().Draw(rt, "destroy"), Strict: rapid.Bool().Draw(rt, "strict")}
		intent.AllowDestroy = judging(t, p, intent, changing(changes...)).Fingerprint

		j := judging(t, p, intent, changing(changes...))
		for address, rule := range mustRefuse {
			refuses := func(f report.Finding) bool {
				return f.Address == address && f.Rule == rule && f.Result == report.ResultRefused && !f.Waivable
			}
			waives := func(f report.Finding) bool {
				return f.Address == address && rule == "protect.p" && f.Result == report.ResultWaived
			}
			if j.Verdict != report.Refused || !slices.ContainsFunc(j.Findings, refuses) || slices.ContainsFunc(j.Findings, waives) {
				rt.Fatalf("%s is not held by %s: %s\n%s", address, rule, outline(j), hcl)
			}
		}
	})
}
