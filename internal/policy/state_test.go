package policy_test

import (
	"fmt"
	"testing"

	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/policy/pin"
)

// afterLosing writes the plan for a state of total objects, of which refresh did not find gone.
func afterLosing(gone, total int) string {
	var drift, changes []entry
	for i := range total {
		e := entry{address: fmt.Sprint("vm.n", i), verbs: "no-op"}
		if i < gone {
			drift, e.verbs = append(drift, deleting(e.address)), "create"
		}
		changes = append(changes, e)
	}
	return `{"resource_drift": ` + entries(drift...) + `, "resource_changes": ` + entries(changes...) + "}"
}

func TestMostlyVanishedTakesMoreThanHalf(t *testing.T) {
	t.Parallel()
	play(t, []scene{
		{name: "half", plan: afterLosing(2, 4)},
		{name: "more", plan: afterLosing(3, 5), want: "mostly-vanished:warned"},
		{name: "an excerpt", plan: afterLosing(1, 1)},
		{name: "the only one", plan: `{"configuration": {},` + afterLosing(1, 1)[1:], want: "mostly-vanished:warned"},
		{name: "all", plan: afterLosing(2, 2), want: "mostly-vanished:warned"},
	})
}

func TestOnlyItsOwnFingerprintLiftsMostlyVanished(t *testing.T) {
	t.Parallel()
	p := loaded(t, "a.hcl", block(`allow "a"`, `types = ["*"]; reason = "r"`)).
		WithPins(&pin.File{Lineages: map[string]string{"prod": "1"}})
	own := judging(t, p, policy.Intent{}, afterLosing(3, 5)).Fingerprint
	for name, tc := range map[string]struct {
		intent policy.Intent
		gone   int
		want   string
	}{
		"no waiver":       {policy.Intent{}, 3, "refused"},
		"destroy":         {policy.Intent{Destroy: true}, 3, "refused"},
		"its fingerprint": {policy.Intent{AllowDestroy: own}, 3, "fingerprint"},
		"one more gone":   {policy.Intent{AllowDestroy: own}, 4, "refused"},
		"not pinned":      {policy.Intent{Cluster: "dev"}, 3, "warned"},
	} {
		if got := outline(judging(t, p, tc.intent, afterLosing(tc.gone, 5))); got != "mostly-vanished:"+tc.want {
			t.Errorf("%s: got %s, want it %s", name, got, tc.want)
		}
	}
}
