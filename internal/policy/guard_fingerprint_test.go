package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
)

func TestTheGuardsFingerprintNamesExactlyOneSet(t *testing.T) {
	change := func(address, deposed, verbs, before string) string {
		return fmt.Sprintf(`{"address":%q,"deposed":%q,"change":{"actions":[%s],"before":%s}}`, address, deposed, verbs, before)
	}
	fingerprint := func(cluster string, changes ...string) string {
		file, err := plan.Decode(strings.NewReader(`{"resource_changes":[` + strings.Join(changes, ",") + `]}`))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		judgement, err := new(policy.Policy).Judge(t.Context(), policy.Intent{Cluster: cluster}, file)
		if err != nil {
			t.Fatal(err)
		}
		return judgement.Fingerprint
	}
	a, b := change("t.a", "", `"delete"`, `{"id":"1"}`), change("t.b", "", `"delete"`, `{"name":"b","size":10}`)

	// A fingerprint from one release is passed to the next.
	const released = "a89fab5232dea496cea7"
	for name, got := range map[string]string{
		"as it is":         fingerprint("prod", a, b),
		"reordered":        fingerprint("prod", change("t.b", "", `"delete"`, `{"size":1e1, "name":"b"}`), a),
		"other changes":    fingerprint("prod", a, b, change("t.c", "", `"update"`, `{}`)),
		"other attributes": fingerprint("prod", change("t.a", "", `"delete"`, `{"id":"1","uptime":7}`), b),
	} {
		if got != released {
			t.Errorf("%s: got %s, want %s", name, got, released)
		}
	}

	seen := map[string]string{released: "the original", "": "no destruction"}
	for name, got := range map[string]string{
		"another cluster": fingerprint("stage", a, b),
		"one fewer":       fingerprint("prod", a),
		"one twice":       fingerprint("prod", a, a, b),
		"also deposed":    fingerprint("prod", a, b, change("t.a", "d1", `"delete"`, `{"id":"1"}`)),
		"another address": fingerprint("prod", change("t.c", "", `"delete"`, `{"id":"1"}`), b),
		"another action":  fingerprint("prod", change("t.a", "", `"delete","create"`, `{"id":"1"}`), b),
		"another id":      fingerprint("prod", change("t.a", "", `"delete"`, `{"id":"2"}`), b),
		"another object":  fingerprint("prod", a, change("t.b", "", `"delete"`, `{"name":"b","size":11}`)),
	} {
		if other, clash := seen[got]; clash {
			t.Errorf("%s has the fingerprint of %s", name, other)
		}
		seen[got] = name
	}
}

func TestFingerprintsOfVersion1AreAccepted(t *testing.T) {
	t.Parallel()
	unnamed := entry{address: "t.b", verbs: "delete", before: `{"name":"b","size":10}`}
	given := func(fingerprint string) policy.Intent { return policy.Intent{AllowDestroy: fingerprint} }
	play(t, []scene{
		{
			name: "deletes", plan: changing(deleting("t.a"), unnamed), intent: given("a1ef78e5c72c4fdc0919"),
			want: "t.a destroy:fingerprint; t.b destroy:fingerprint", note: "from an older tfguard",
		},
		{
			name: "in place", policy: shrinkRule, plan: changing(resizing("vm.a", 5, 3)), intent: given("af2150b92a40bf20d65a"),
			want: "vm.a rule.shrink:fingerprint", note: "from an older tfguard",
		},
		{
			name: "only for its own set", plan: changing(deleting("t.a")), intent: given("a1ef78e5c72c4fdc0919"),
			want: "t.a destroy:refused", note: "does not match",
		},
	})
}
