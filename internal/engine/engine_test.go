//go:build unix

package engine_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/testenv"
)

func newEngine(t *testing.T, configuration string) (*engine.Engine, *bytes.Buffer) {
	t.Parallel()
	var out bytes.Buffer
	e := &engine.Engine{
		Binary: engine.Binary{Path: testenv.Tool(t, "terraform")},
		Dir:    t.TempDir(), Env: testenv.Environ(t), Stdout: &out, Stderr: &out,
	}
	testenv.WriteFile(t, filepath.Join(e.Dir, "main.tf"), configuration)
	return e, &out
}

func judged(t *testing.T, e *engine.Engine, destroy bool) (string, *policy.Saved) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tfplan")
	must(e.Plan(t.Context(), path, destroy, engine.Options{}))
	saved := must(new(policy.Policy).JudgeSaved(t.Context(), policy.Intent{Cluster: "default"}, e, path))
	t.Cleanup(func() { must(0, saved.File.Close()) })
	return path, saved
}

func TestOnlyAnUntouchedAllowedPlanIsApplied(t *testing.T) {
	e, out := newEngine(t, `resource "terraform_data" "db" { triggers_replace = sensitive("CANARY") }`)
	e.Env = append(e.Env, "TF_CLI_ARGS_apply=-help", "TF_WORKSPACE=other")
	state := filepath.Join(e.Dir, "terraform.tfstate")
	apply := func(c policy.Clearance) error { return e.Apply(t.Context(), c, engine.Options{}) }

	if err := apply(policy.Clearance{}); err == nil {
		t.Fatal("applied with no plan, which is a bare auto-approve")
	}
	_, create := judged(t, e, false)
	must(0, apply(create.Clearance))
	before := must(os.ReadFile(state))

	destroyPath, destroy := judged(t, e, true)
	if err := apply(destroy.Clearance); err == nil {
		t.Fatal("applied a refused plan")
	}
	harmlessPath, harmless := judged(t, e, false)
	must(0, os.Rename(destroyPath, harmlessPath))
	if err := apply(harmless.Clearance); err == nil || !strings.Contains(err.Error(), "changed after it was judged") {
		t.Fatalf("applying a swapped plan: %v", err)
	}
	if !bytes.Equal(before, must(os.ReadFile(state))) || !bytes.Contains(before, []byte(`"db"`)) {
		t.Error("the state is not as the one allowed apply left it")
	}
	if strings.Contains(out.String(), "CANARY") {
		t.Error("the plan's JSON reached the output")
	}
}

func TestAStateFileIsNotShownAsAnEmptyPlan(t *testing.T) {
	e, _ := newEngine(t, `resource "terraform_data" "db" {}`)
	_, create := judged(t, e, false)
	must(0, e.Apply(t.Context(), create.Clearance, engine.Options{}))
	if _, err := e.Show(t.Context(), "terraform.tfstate"); err == nil || !strings.Contains(err.Error(), "a state file") {
		t.Fatalf("got %v", err)
	}
}

func TestAnEarlyCancelIsAPrintableError(t *testing.T) {
	// With a backend block, only the engine can list the workspaces.
	e, _ := newEngine(t, "terraform {\n  backend \"local\" {}\n}")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, errPlan := e.Plan(ctx, "tfplan", false, engine.Options{})
	_, errVersion := e.Binary.Version(ctx, e.Env)
	_, errList := e.Workspaces(ctx)
	_, errState := e.State(ctx)
	for _, err := range []error{errPlan, errVersion, errList, errState} {
		if !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "canceled") {
			t.Errorf("got %v", err)
		}
	}
}

func TestOnlyAHeldBackendLockIsErrLocked(t *testing.T) {
	for status, want := range map[int]bool{http.StatusLocked: true, http.StatusForbidden: false} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			e, out := newEngine(t, "terraform {\n backend \"http\" {}\n}")
			backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method == "LOCK" {
					http.Error(w, `{"ID":"1","Who":"another runner"}`, status)
				}
			}))
			defer backend.Close()
			e.Env = append(e.Env, "TF_HTTP_ADDRESS="+backend.URL, "TF_HTTP_LOCK_ADDRESS="+backend.URL)
			e.Color = true // the diagnostics are matched through their decoration
			if _, err := e.Plan(t.Context(), "tfplan", false, engine.Options{}); err == nil || errors.Is(err, engine.ErrLocked) != want {
				t.Fatalf("got %v\n%s", err, out)
			}
		})
	}
}

func TestAStateThatTheBackendRejectsIsReported(t *testing.T) {
	e, out := newEngine(t, "terraform {\n backend \"http\" {}\n}\nresource \"terraform_data\" \"node\" {}")
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer backend.Close()
	e.Env = append(e.Env, "TF_HTTP_ADDRESS="+backend.URL)
	_, saved := judged(t, e, false)
	if err := e.Apply(t.Context(), saved.Clearance, engine.Options{}); !errors.Is(err, engine.ErrStateNotSaved) {
		t.Fatalf("got %v\n%s", err, out)
	}
	must(os.Stat(filepath.Join(e.Dir, "errored.tfstate")))
}
