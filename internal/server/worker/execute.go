package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/redact"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/run"
	"github.com/tfguard/tfguard/internal/run/hook"
	"github.com/tfguard/tfguard/internal/server/template"
	"github.com/tfguard/tfguard/internal/tfstate"
)

// inputs are the template, policy and variables of a run.
type inputs struct {
	template  *template.Prepared
	policy    *policy.Policy
	variables api.Variables // the cluster's, with the run's patch
	values    api.Variables // those, over the template's layered values
}

// loadInputs validates the request again, since earlier runs may have changed the cluster.
func (a *attempt) loadInputs(ctx context.Context) (in inputs, err error) {
	r, c := a.lease.Run, a.lease.Cluster
	if r.TemplateVersion < c.TemplateVersion && !r.MayPickOlder {
		return in, fmt.Errorf("the cluster has moved on to version %d of its template, "+
			"and only an admin may go back to %d", c.TemplateVersion, r.TemplateVersion)
	}
	t, err := a.Store.Template(ctx, c.Template, r.TemplateVersion)
	if err != nil {
		return in, err
	}
	if in.variables, err = template.RunVariables(t, c, r.Options, a.lease.Patch); err != nil {
		return in, err
	}
	if in.template, err = a.Templates.Get(ctx, t.Digest); err != nil {
		return in, err
	}
	a.output.hide(in.template.Secrets(append(in.template.Fallbacks(), in.variables)...)...)
	for name, value := range c.Values {
		if c.Masks(name) { // even if the next version does not mark it sensitive
			a.output.hide(redact.Scalars([]byte(value))...)
		}
	}
	if in.values, err = in.template.Values(c.Name, in.variables); err != nil {
		return in, err
	}
	a.output.hide(in.template.Secrets(in.values)...)
	state, err := a.Store.CurrentState(ctx, c.ID)
	if err != nil {
		return in, err
	}
	a.output.hide(tfstate.CopiedSecrets(state)...) // they need not be any variable's value today
	in.policy, err = a.loadPolicy(ctx, in.template)
	return in, err
}

// loadPolicy adds the protect blocks of the version that the cluster leaves.
// Otherwise one version could drop both a block and what it protects.
func (a *attempt) loadPolicy(ctx context.Context, next *template.Prepared) (*policy.Policy, error) {
	servers, errServer := a.Templates.ServerPolicy()
	own, err := next.Policy()
	if err := errors.Join(errServer, err); err != nil {
		return nil, err
	}
	c := a.lease.Cluster
	if a.lease.Run.TemplateVersion == c.TemplateVersion {
		return servers.With(own), nil
	}
	t, err := a.Store.Template(ctx, c.Template, c.TemplateVersion)
	if err != nil {
		return nil, err
	}
	previous, err := a.Templates.Protections(ctx, t.Digest)
	if err != nil {
		return nil, err
	}
	return servers.With(own).With(previous), nil
}

// execute takes the run through the pipeline, in a directory that is gone when it returns.
func (a *attempt) execute(ctx context.Context) (*report.Report, error) {
	r := a.lease.Run
	if r.LogSize > 0 && r.ApprovedBy == "" {
		fmt.Fprint(a.output, "\ntfguard: the run's worker stopped before anything was applied; planning again.\n")
	}
	in, err := a.loadInputs(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := a.dirs.acquire(ctx, r)
	if err != nil {
		return nil, err
	}
	session := a.backend.open(ctx, a.lease, a.Store)
	defer a.cleanUp(dir, session)
	a.output.hide(session.password)
	if err := in.template.Checkout(dir.config()); err != nil {
		return nil, err
	}

	env := slices.Concat(a.Templates.Env, session.env())
	pipeline := run.Pipeline{
		Engine: &engine.Engine{
			Binary: in.template.Binary, Dir: dir.config(), Env: env, Stdout: a.output, Stderr: a.output.stream(),
			Setup: engine.InitOptions{Never: true}, // it would write to the providers that other runs are using
		},
		Policy: in.policy,
		Hooks: hook.Runner{
			Hooks: in.template.Config.Hooks, Ledger: ledger{a}, Dir: dir.config(), Env: env, Output: a.hookLog(),
		},
		Scratch: dir.scratch(),
	}
	request := run.Request{
		Operation: r.Operation, Cluster: r.Cluster, AllowDestroy: r.AllowDestroy, Values: in.values,
		Strict:         a.Strict || r.Options.Strict,
		PreviewDestroy: r.Options.Previews == report.Destroy,
		Inspect:        func(file *plan.File) error { return a.inspect(file, in) },
		Proceed: func(ctx context.Context, verdict *report.Report) error {
			return a.proceed(ctx, verdict, in.variables)
		},
	}
	planFile := filepath.Join(dir.scratch(), "approval.tfplan")
	switch {
	case a.mayNeedApproval():
		request.Out = planFile
	case r.ApprovedBy != "":
		request.PlanFile = planFile
		if err := a.restorePlan(ctx, planFile); err != nil {
			return nil, err
		}
	}
	verdict, err := pipeline.Run(ctx, request)
	if errors.Is(err, errAwaitsApproval) {
		var unreadable error
		if a.plan, unreadable = os.ReadFile(planFile); unreadable != nil {
			return verdict, unreadable
		}
	}
	return verdict, err
}

func (a *attempt) restorePlan(ctx context.Context, path string) error {
	saved, err := a.lease.SavedPlan(ctx)
	if err != nil {
		return fmt.Errorf("read the plan that was approved: %w", err)
	}
	fmt.Fprintf(a.output, "\ntfguard: approved by %s; applying the plan above.\n", a.lease.Run.ApprovedBy)
	return os.WriteFile(path, saved, 0o600)
}

// cleanUp ends the run's credential and removes its directory, but not before
// any state that the engine left there is in the database.
func (a *attempt) cleanUp(dir *runDir, session *session) {
	a.stateIncomplete, a.stateOutage = session.close()
	left, err := dir.release(a.aborted)
	a.stateIncomplete = a.stateIncomplete || left
	if err != nil {
		a.log.Error("cannot clear the run's directory; it will be tried again", "error", err)
	}
}

// ledger keeps a cluster's owed hooks in the database.
type ledger struct{ *attempt }

func (l ledger) Owed(context.Context) (names []string, err error) {
	err = retryOutage(l.aborted, func(ctx context.Context) error {
		names, err = l.Store.OwedHooks(ctx, l.lease.Cluster.ID)
		return err
	})
	return names, err
}

func (l ledger) SetOwed(_ context.Context, names []string) error {
	return retryOutage(l.aborted, func(ctx context.Context) error { return l.lease.SetOwedHooks(ctx, names) })
}
