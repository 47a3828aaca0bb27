package policy_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report"
)

// BenchmarkPacks reads and judges 10,000 databases of which 500 are updated, with the guard alone and with the packs.
func BenchmarkPacks(b *testing.B) {
	var object strings.Builder
	for i := range 70 {
		fmt.Fprintf(&object, `"attribute_%d": "a value of some length", `, i)
	}
	changes := make([]entry, 10_000)
	for i := range changes {
		e := entry{address: fmt.Sprintf("aws_db_instance.a[%d]", i), verbs: "no-op", before: "{" + object.String() + `"backup_retention_period": 7}`}
		e.after = e.before
		if i%20 == 0 {
			e.verbs, e.after = "update", strings.Replace(e.before, ": 7}", ": 14}", 1)
		}
		changes[i] = e
	}
	path := filepath.Join(folder(b, "plan.json", changing(changes...)), "plan.json")
	for name, p := range map[string]*policy.Policy{"guard": {}, "packs": loaded(b)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				file, err := plan.Open(path)
				if err != nil {
					b.Fatal(err)
				}
				if j, err := p.Judge(b.Context(), policy.Intent{}, file); err != nil || j.Verdict != report.Allowed {
					b.Fatal(j, err)
				}
				file.Close()
			}
		})
	}
}
