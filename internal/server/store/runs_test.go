package store_test

import (
	"path/filepath"
	"testing"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/store"
)

// BenchmarkRuns lists a page of 100,000 runs on 1,000 clusters. A caller who is
// limited to some clusters should take a small multiple of the time of one who is not.
func BenchmarkRuns(b *testing.B) {
	db := open(b, filepath.Join(b.TempDir(), "runs.db"))
	pool, _ := db.Pools()
	_, err := pool.Exec(`
		PRAGMA foreign_keys = OFF;
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
		INSERT INTO clusters (name, template, template_version, sealed_variables, require_approval, created_by, created_at)
		SELECT 'c' || i, 't', 1, x'', FALSE, 'ci', 0 FROM n;
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
		INSERT INTO runs (id, cluster_id, operation, status, user_name, request_version, may_pick_older, allow_destroy,
			template_version, created_at, finished_at, touched_at, sealed_variables)
		SELECT 'run-' || i, 1 + i % 1000, 'plan', 'succeeded', 'ci', 0, FALSE, '', 1, 0, 0, 0, x'' FROM n`)
	if err != nil {
		b.Fatal(err)
	}
	for name, query := range map[string]store.RunQuery{
		"unlimited":        {},
		"one cluster":      {Patterns: []string{"c7"}},
		"one, by status":   {Patterns: []string{"c7"}, Status: api.Succeeded},
		"no cluster":       {Patterns: []string{"other-*"}},
		"many clusters":    {Patterns: []string{"c*"}},
		"many, few to see": {Patterns: []string{"c*"}, Status: api.Failed},
	} {
		b.Run(name, func(b *testing.B) {
			query.Limit = 51
			for b.Loop() {
				if _, err := db.Runs(b.Context(), query); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
