package policy_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/planfile"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/policy/pin"
	"github.com/tfguard/tfguard/internal/report"
)

const database = "aws_db_instance.main"

// drawLoss draws a way to lose the database, which a moved block may have given another address first.
func drawLoss(t *rapid.T) entry {
	e := entry{address: database, before: `{"id": "1", "backup_retention_period": 7}`}
	e.verbs = oneOf(t, "verbs", "delete", "delete,create", "create,delete", "forget", "forget,create", "update")
	if e.verbs == "update" {
		e.after = `{"id": "1", "backup_retention_period": 0}` // which only a pack sees
	}
	if to := oneOf(t, "moved to", "", "aws_db_instance.scratch", "module.m."+database, "vm.r1"); to != "" {
		e.from, e.address = database, to
	}
	return e
}

// drawSettings draws a tfguard.hcl that tries to let everything through, also by shadowing the protect block.
func drawSettings(t *rapid.T) string {
	blocks, _ := permissivePolicy(t)
	return blocks + oneOf(t, "own protect", "", block(`protect "p"`, `types = ["none"]`),
		block(`protect "p"`, `types = ["*"]; actions = ["create"]`))
}

func drawPins(t *rapid.T) *pin.File {
	if rapid.Bool().Draw(t, "no pins") {
		return nil
	}
	return &pin.File{Lineages: rapid.MapOf(rapid.SampledFrom([]string{"prod", "live", "default"}),
		rapid.SampledFrom([]string{"right", "wrong"})).Draw(t, "pins")}
}

// verdictWithEveryYes judges a plan on a state of that lineage, with its own fingerprint and --new-cluster.
func verdictWithEveryYes(t *rapid.T, p *policy.Policy, intent policy.Intent, lineage string, e entry) report.Verdict {
	file, err := plan.Decode(strings.NewReader(changing(e)))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	file.Plans[0].State = &planfile.State{Lineage: lineage, Objects: map[string]planfile.Object{database: {}}}
	intent.NewCluster, intent.Destroy = true, rapid.Bool().Draw(t, "destroy")
	first, err := p.Judge(t.Context(), intent, file)
	if err != nil {
		t.Fatal(err)
	}
	intent.AllowDestroy = first.Fingerprint
	second, err := p.Judge(t.Context(), intent, file)
	if err != nil {
		t.Fatal(err)
	}
	return second.Verdict
}

func drawProtect(t *rapid.T) string {
	return block(`protect "p"`, oneOf(t, "selector", `addresses = ["`+database+`"]`, `types = ["aws_db_*"]`)+
		oneOf(t, "clusters", "", `; clusters = ["prod*"]`))
}

func TestNoChangeLiftsAnOutsideProtect(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		outside := folder(t, "protect.hcl", drawProtect(rt))
		paths := []string{oneOf(rt, "path", outside, filepath.Join(outside, "protect.hcl"))}
		root := folder(t, "tfguard.hcl", drawSettings(rt), "more.hcl", block("packs", `exclude = ["*"]`))
		if rapid.Bool().Draw(rt, "a file of the repository is named too") {
			paths = rapid.Permutation(append(paths, filepath.Join(root, "more.hcl"))).Draw(rt, "order")
		}
		p, err := policy.Load(root, paths...)
		if err != nil && strings.Contains(err.Error(), "Duplicate") {
			return // two blocks of one name stop the run
		} else if err != nil {
			rt.Fatal(err)
		}
		intent := policy.Intent{Cluster: "prod"}
		if verdictWithEveryYes(rt, p.WithPins(drawPins(rt)), intent, "right", drawLoss(rt)) != report.Refused {
			rt.Fatal("the database was lost")
		}
	})
}

func settings(t rapid.TB, text string) *policy.Policy {
	t.Helper()
	p, err := policy.ParseSettings([]byte(text), "tfguard.hcl")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// drawChangeFrom draws the policy and the cluster's name after any change to a base whose cluster is prod.
func drawChangeFrom(t *rapid.T, base *policy.Policy) (*policy.Policy, policy.Intent) {
	intent := policy.Intent{Cluster: oneOf(t, "name", "prod", "live", "default")}
	if intent.Cluster != "prod" {
		intent.FormerNames = []string{"prod"}
	}
	text := oneOf(t, "tfguard.hcl", drawSettings(t), drawProtect(t)+block("packs", `exclude = ["aws"]`))
	return settings(t, text).WithPins(drawPins(t)).Under(policy.Base{Ref: "main", Policy: base}), intent
}

func TestNoChangeLiftsARefusalOfTheBaseThatNothingWaives(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		base, lineage := settings(rt, drawProtect(rt)), "right"
		switch oneOf(rt, "refusal", "protect", "deny", "pin") {
		case "deny":
			base = settings(rt, block(`rule "r0"`, `addresses = ["`+database+`"]; clusters = ["prod"]; effect = "deny"`))
		case "pin":
			base = settings(rt, "").WithPins(&pin.File{Lineages: map[string]string{"prod": "right"}})
			lineage = oneOf(rt, "lineage", "wrong", "")
		}
		p, intent := drawChangeFrom(rt, base)
		if rapid.Bool().Draw(rt, "--policy turns the packs off") {
			p = p.With(loaded(t, "p.hcl", block("packs", `exclude = ["*"]`)))
		}
		if verdictWithEveryYes(rt, p, intent, lineage, drawLoss(rt)) != report.Refused {
			rt.Fatal("the run was allowed")
		}
	})
}

func TestNoChangeWaivesWhatTheBaseRefuses(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		text, _ := permissivePolicy(rt)
		base := settings(rt, text+oneOf(rt, "scratch", "", block(`allow "s"`, `addresses = ["*.scratch"]; reason = "r"`)))
		loss, others := drawLoss(rt), []entry{deleting("db.r0"), replacing("vm.r2")}[:rapid.IntRange(0, 2).Draw(rt, "others")]
		unmoved := loss
		unmoved.address, unmoved.from = database, ""
		before := judging(t, base, policy.Intent{}, changing(append(slices.Clone(others), unmoved)...))

		p, intent := drawChangeFrom(rt, base)
		after := judging(t, p, intent, changing(append(slices.Clone(others), loss)...))
		changesType := loss.address == "vm.r1" && loss.verbs == "update" // no provider moves a database to such a type
		if before.Verdict == report.Refused && after.Verdict != report.Refused && !changesType {
			rt.Fatalf("the base has %s, and the change %s", outline(before), outline(after))
		}
	})
}

// drawDoomed draws a set of objects to destroy. Each differs from the others of its name in one locating value.
func drawDoomed(t *rapid.T) (objects []string, document string) {
	var changes []string
	for _, address := range []string{"t.a", "t.b"}[:rapid.IntRange(1, 2).Draw(t, "objects")] {
		id, place := oneOf(t, "id", "logs", "data"), oneOf(t, "place", "111", "222")
		location := fmt.Sprintf(oneOf(t, "located by", `"arn": %q}`, `"self_link": %q}`, `"filename": %q}`, `"metadata": [{"uid": %q}]}`,
			`"x": 1}, "before_identity": {"account": %q}`), place)
		objects = append(objects, address+" "+id+" "+location)
		changes = append(changes, fmt.Sprintf(
			`{"address": %q, "change": {"actions": ["delete"], "before": {"id": %q, "uptime": %d, %s}}`,
			address, id, rapid.Int().Draw(t, "uptime"), location))
	}
	changes = append(changes, entry{address: "t.new", verbs: oneOf(t, "harmless", "create", "update")}.String())
	return objects, `{"resource_changes": [` + strings.Join(rapid.Permutation(changes).Draw(t, "order"), ",") + "]}"
}

func TestAFingerprintIsAcceptedOnlyForTheSameObjects(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		shown, document := drawDoomed(rt)
		fingerprint := judging(t, &policy.Policy{}, policy.Intent{}, document).Fingerprint
		for range 20 { // so that near misses and true matches both come up
			doomed, other := drawDoomed(rt)
			intent := policy.Intent{Cluster: oneOf(rt, "cluster", "prod", "prod", "dev"), AllowDestroy: fingerprint}
			accepted := judging(t, &policy.Policy{}, intent, other).Verdict == report.Allowed
			if same := slices.Equal(shown, doomed) && intent.Cluster == "prod"; accepted != same {
				rt.Fatalf("the fingerprint of %q, for %q in %s: accepted is %t", shown, doomed, intent.Cluster, accepted)
			}
		}
	})
}
