//go:build unix

package bench

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/server/store"
	"github.com/tfguard/tfguard/internal/testenv"
)

// server is a `tfguard serve` process with the template "twenty".
type server struct {
	*servertest.Process
	b        *testing.B
	database string
}

// eachDatabase calls measure with a way to start servers, each on an empty database.
func eachDatabase(b *testing.B, measure func(b *testing.B, name string, start func(args ...string) server)) {
	for _, name := range []string{"SQLite", "PostgreSQL"} {
		b.Run(name, func(b *testing.B) {
			measure(b, name, func(args ...string) server {
				s := server{b: b, database: filepath.Join(b.TempDir(), "tfguard.db")}
				url := "sqlite://" + s.database
				if name == "PostgreSQL" {
					url = testenv.StartPostgres(b).URL()
					s.database = url
				}
				s.Process = servertest.NewProcess(b, url, args...).Start()
				s.Publish("twenty", servertest.Files{"main.tf": twenty})
				return s
			})
		})
	}
}

func (s server) addClusters(from, to int) {
	for i := from; i < to; i++ {
		s.CreateCluster(fmt.Sprint("c", i), "twenty", `{"revision": 0}`)
	}
}

func BenchmarkServerLatency(b *testing.B) {
	eachDatabase(b, func(b *testing.B, name string, start func(...string) server) {
		// The engine's launcher notes the moment, so the figure does not rest on the server's word.
		dir := b.TempDir()
		launcher, started := filepath.Join(dir, "terraform"), filepath.Join(dir, "started")
		script := fmt.Sprintf("#!/bin/bash\n[ \"$1\" != plan ] || printf %%s \"${EPOCHREALTIME//[.,]/}\" >'%s'\nexec '%s' \"$@\"\n", started, testenv.Tool(b, "terraform"))
		must(b, os.WriteFile(launcher, []byte(script), 0o755))
		s := start("--engine", launcher)
		s.addClusters(0, 1)
		wait := compare(31, func() sample {
			time.Sleep(250 * time.Millisecond) // idle again
			asked := time.Now()
			s.Run("c0", report.Plan, "{}", api.Succeeded)
			text, err := os.ReadFile(started)
			must(b, err)
			micros, err := strconv.ParseInt(string(text), 10, 64)
			must(b, err)
			return sample{time: time.UnixMicro(micros).Sub(asked)}
		})[0].time
		figure("Idle server on "+name+": request to engine start", "under 100 ms", wait < 100*time.Millisecond, "%s", round(wait))
	})
}

func BenchmarkServerThroughput(b *testing.B) {
	const workers, clusters, runsEach = 2, 6, 5
	eachDatabase(b, func(b *testing.B, name string, start func(...string) server) {
		s, revision := start("--workers", strconv.Itoa(workers)), 0
		s.addClusters(0, clusters)
		served := func() {
			var runs []api.Run
			for i := range clusters * runsEach {
				revision++
				runs = append(runs, s.Submit(fmt.Sprint("c", i%clusters), report.Apply, fmt.Sprintf(`{"variables":{"revision":%d}}`, revision)))
			}
			for _, run := range runs {
				s.Await(run.ID, api.Succeeded)
			}
		}
		var benches [workers]*workbench
		for i := range benches {
			benches[i] = newWorkbench(b, "terraform")
		}
		direct := func() {
			var all sync.WaitGroup
			for _, w := range benches {
				all.Go(func() {
					for range clusters * runsEach / workers {
						w.applyDirectly()
					}
				})
			}
			all.Wait()
		}
		r := compare(3, timed(served), timed(direct))
		share := ratio(r[1].time, r[0].time)
		figure("Runs a minute on "+name+", two workers", "at least 80%", share >= 0.8, "%.0f: %.0f%% of the engine run directly (%.0f)",
			clusters*runsEach/r[0].time.Minutes(), 100*share, clusters*runsEach/r[1].time.Minutes())
	})
}

func BenchmarkServerScale(b *testing.B) {
	eachDatabase(b, func(_ *testing.B, name string, start func(...string) server) {
		small, large := start(), start()
		small.addClusters(0, 100)
		empty := large.diskBytes()
		large.addClusters(0, 10_000)
		each := (large.diskBytes() - empty) / 10_000
		figure("Disk for a cluster with no state, on "+name, "under 4 KB", each < 4096, "%d bytes", each)

		small.addRuns()
		large.addRuns()
		worst, slowest := 0.0, time.Duration(0)
		for _, path := range []string{"/v1/clusters?limit=50", "/v1/clusters/c50", "/v1/clusters/c50/runs", "/v1/runs/run-50-5"} {
			r := compare(201, timed(func() { large.Get(path).Want(http.StatusOK) }), timed(func() { small.Get(path).Want(http.StatusOK) }))
			worst, slowest = max(worst, ratio(r[0].time, r[1].time)), max(slowest, r[0].time)
		}
		figure("List and get on "+name+", 10,000 clusters and 100,000 runs", "at most 2×", worst <= 2,
			"at most %s: at worst %.2f× the time at 100 clusters", round(slowest), worst)
	})
}

// query runs statements on the server's database, and returns the number that the last one selects.
func (s server) query(statements ...string) (n int64) {
	opened, err := store.Open(s.b.Context(), s.database)
	must(s.b, err)
	db, _ := opened.Pools()
	last := len(statements) - 1
	for _, statement := range statements[:last] {
		_, err := db.ExecContext(s.b.Context(), statement)
		must(s.b, err)
	}
	must(s.b, db.QueryRowContext(s.b.Context(), statements[last]).Scan(&n))
	must(s.b, opened.Close())
	return n
}

func (s server) diskBytes() int64 {
	if store.IsPostgres(s.database) {
		return s.query(`SELECT pg_database_size(current_database())`)
	}
	return s.query(`SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
}

// addRuns gives each cluster ten copies of one real run, since making 100,000 would take hours.
func (s server) addRuns() {
	s.Run("c0", report.Apply, "{}", api.Succeeded)
	const copied = `operation, status, user_name, request_version, may_pick_older, allow_destroy, template_version,
		started_at, finished_at, touched_at, report, sealed_variables`
	missing := s.query(
		`INSERT INTO runs (id, cluster_id, created_at, `+copied+`)
		 WITH RECURSIVE ten(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM ten WHERE n < 10), c AS (SELECT id FROM clusters)
		 SELECT 'run-' || c.id || '-' || n, c.id, created_at, `+copied+` FROM runs, ten, c ORDER BY n, c.id`,
		`UPDATE clusters SET last_run = (SELECT max(seq) FROM runs WHERE cluster_id = clusters.id)`,
		`SELECT 10 * (SELECT count(*) FROM clusters) + 1 - (SELECT count(*) FROM runs)`)
	if missing != 0 {
		s.b.Fatalf("%d runs are missing", missing)
	}
}
