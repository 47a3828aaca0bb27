//go:build unix

package run_test

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tfguard/tfguard/internal/api/client"
	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/run"
	"github.com/tfguard/tfguard/internal/run/local"
	"github.com/tfguard/tfguard/internal/run/remote"
	"github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func localRunner(t *testing.T, env ...string) run.Runner {
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "main.tf"), servertest.Nodes()["main.tf"])
	root, err := local.Open(local.Options{
		Dir: dir, Env: append(testenv.Environ(t), env...), Cluster: "prod",
		Engine: engine.Search{Name: testenv.Tool(t, "terraform")}, Stdout: io.Discard, Stderr: io.Discard,
	})
	check(t, err)
	runner, err := local.NewRunner(t.Context(), root, &policy.Policy{}, engine.InitOptions{})
	check(t, err)
	return runner
}

func remoteRunner(t *testing.T, _ ...string) run.Runner {
	server := servertest.Start(t, "")
	server.Publish("app", servertest.Nodes())
	server.CreateCluster("prod", "app", "")
	c, err := client.New(server.URL, server.Token)
	check(t, err)
	return &remote.Runner{Session: &remote.Session{Client: c, Notices: io.Discard}, ClusterName: "prod", Log: io.Discard}
}

// TestRunners holds every Runner to the same promises.
func TestRunners(t *testing.T) {
	t.Parallel()
	for name, newRunner := range map[string]func(*testing.T, ...string) run.Runner{"local": localRunner, "remote": remoteRunner} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, runner := t.Context(), newRunner(t)
			yes := func(context.Context, *report.Report) error { return nil }
			expectNodes := func(when string, want int) {
				t.Helper()
				result, err := runner.Run(ctx, run.Request{Operation: report.Plan})
				check(t, err)
				if got := 2 - result.Report.Summary.Create; got != want {
					t.Fatalf("%s: %d nodes, want %d", when, got, want)
				}
			}
			expectNotApplied := func(req run.Request) *report.Report {
				t.Helper()
				plan, err := runner.Plan(ctx, req)
				check(t, err)
				defer plan.Close()
				if _, err := plan.Apply(ctx); !errors.Is(err, run.ErrNotAllowed) {
					t.Fatalf("applying %+v: %v", req, err)
				}
				return plan.Result().Report
			}

			apply, errNo := run.Request{Operation: report.Apply}, errors.New("no")
			_, err := run.Execute(ctx, runner, apply, func(context.Context, *report.Report) error { return errNo })
			if !errors.Is(err, errNo) {
				t.Fatalf("got %v, want the person's answer", err)
			}
			expectNodes("after a no", 0)
			result, err := run.Execute(ctx, runner, apply, yes)
			if err != nil || !result.Report.Applied {
				t.Fatalf("got %+v, %v", result.Report, err)
			}

			shrink := run.Request{Operation: report.Apply, Variables: []engine.Variable{{Assignment: "size=1"}}}
			refusal := expectNotApplied(shrink)
			if expectNotApplied(run.Request{Operation: report.Plan, PreviewDestroy: true}).Refused() || !refusal.Refused() {
				t.Fatal("want the preview of a destroy allowed, and the shrinking refused")
			}
			for _, confirm := range []string{"", "dev"} {
				_, err := run.Execute(ctx, runner, run.Request{Operation: report.Destroy, Confirm: confirm}, nil)
				if err == nil || !strings.Contains(err.Error(), "--confirm") {
					t.Fatalf("a destroy confirmed by %q: %v", confirm, err)
				}
			}
			expectNodes("after all that must not apply", 2)

			_, err = run.Execute(ctx, runner, run.Request{Operation: report.Destroy, Confirm: "prod"}, nil)
			check(t, err)
			expectNodes("after a destroy", 0)
		})
	}
}

func TestOneProcessRunsManyRootsAtOnce(t *testing.T) {
	t.Parallel()
	var runs sync.WaitGroup
	for size := 1; size <= 4; size++ {
		runner := localRunner(t, "TF_VAR_size="+strconv.Itoa(size))
		runs.Go(func() {
			result, err := runner.Run(t.Context(), run.Request{Operation: report.Apply})
			if err != nil || !result.Report.Applied || result.Report.Summary.Create != size {
				t.Errorf("the root of size %d: %+v, %v", size, result.Report, err)
			}
		})
	}
	runs.Wait()
}
