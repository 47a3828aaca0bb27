package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/api/client"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/format"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

// remoteRun is a plan, apply or destroy on a server, ready to be sent.
type remoteRun struct {
	*app
	client    *client.Client
	target    *target
	options   *runOptions
	operation report.Operation
	// destroys is set for a destroy, and for the plan of one.
	destroys  bool
	cluster   api.Cluster
	variables map[string]tfconfig.Variable
	request   api.PlanRequest
}

// prepareRemoteRun checks all that can be checked before anything is queued.
func (a *app) prepareRemoteRun(ctx context.Context, o *runOptions, operation report.Operation, destroys bool) (r *remoteRun, err error) {
	r = &remoteRun{app: a, options: o, operation: operation, destroys: destroys}
	if r.client, r.target, err = a.remoteTarget(); err != nil {
		return nil, err
	}
	if err := o.settle(); err != nil {
		return nil, err
	}
	if r.cluster, err = r.client.Cluster(ctx, r.target.cluster.Name); err != nil {
		return nil, err
	}
	if r.cluster.Held && operation != report.Plan {
		return nil, fmt.Errorf("cluster %s is held because %s; only plans run until an admin runs `%s`",
			r.cluster.Name, r.cluster.HoldCause(), a.serverCommand("cluster", "recover", r.cluster.Name))
	}
	r.request.Strict = o.strict
	return r, r.chooseInputs(ctx)
}

func (a *app) planOnServer(ctx context.Context, o *planOptions) error {
	r, err := a.prepareRemoteRun(ctx, &o.runOptions, report.Plan, o.destroy)
	if err != nil {
		return err
	}
	submit := func(ctx context.Context) (api.Run, error) { return r.client.Plan(ctx, r.cluster.Name, r.request) }
	if o.destroy || o.allowDestroy != "" {
		submit = r.preview
	}
	run, err := r.carryOut(ctx, submit)
	if err = r.finish(ctx, run, err); err == nil && o.detailedExitCode && run.Report.Changes {
		return exitChanges
	}
	return err
}

func (a *app) applyOnServer(ctx context.Context, o *applyOptions) error {
	r, err := a.prepareRemoteRun(ctx, &o.runOptions, report.Apply, false)
	if err != nil {
		return err
	}
	var ask func(*report.Report) error
	if a.interactive() && !o.autoApprove {
		ask = func(shown *report.Report) error { return a.approveApply(ctx, o, shown) }
	}
	return r.change(ctx, ask, func(ctx context.Context, reviewed string) (api.Run, error) {
		return r.client.Apply(ctx, r.cluster.Name, api.ApplyRequest{PlanRequest: r.request, AllowDestroy: o.allowDestroy, Reviewed: reviewed})
	})
}

func (a *app) destroyOnServer(ctx context.Context, o *destroyOptions) error {
	r, err := a.prepareRemoteRun(ctx, &o.runOptions, report.Destroy, true)
	if err != nil {
		return err
	}
	name := r.cluster.Name
	mustAsk, err := a.mustAskToDestroy(o, name)
	if err != nil {
		return err
	}
	var ask func(*report.Report) error
	if mustAsk {
		ask = func(shown *report.Report) error {
			return a.confirm(ctx, &o.judgeFlags, shown, destroyQuestion(name), name)
		}
	}
	return r.change(ctx, ask, func(ctx context.Context, reviewed string) (api.Run, error) {
		return r.client.Destroy(ctx, name, api.DestroyRequest{Confirm: name, Strict: o.strict, Reviewed: reviewed})
	})
}

func (r *remoteRun) preview(ctx context.Context) (api.Run, error) {
	request := api.PreviewRequest{PlanRequest: r.request, Operation: report.Apply, AllowDestroy: r.options.allowDestroy}
	if r.destroys {
		request.Operation = report.Destroy
	}
	return r.client.Preview(ctx, r.cluster.Name, request)
}

// change applies or destroys. If there is someone to ask, a preview comes
// first, so that nobody waits for the cluster while they read. The server then
// makes only the changes that they were shown.
func (r *remoteRun) change(ctx context.Context, ask func(*report.Report) error, submit func(ctx context.Context, reviewed string) (api.Run, error)) error {
	var shown api.Run
	if ask != nil {
		var err error
		if shown, err = r.carryOut(ctx, r.preview); shown.Report != nil {
			shown.Report.Operation = r.operation
		}
		if err == nil && shown.Status == api.Succeeded {
			err = ask(shown.Report)
		}
		if err != nil || shown.Status != api.Succeeded {
			return r.finish(ctx, shown, err)
		}
		fmt.Fprintln(r.Err, "\nThe server plans again, and goes on only if the plan is still the same.")
	}
	run, err := r.carryOut(ctx, func(ctx context.Context) (api.Run, error) { return submit(ctx, shown.ID) })
	return r.finish(ctx, run, err)
}

// finish writes a run's report. The error stands for the exit code.
func (r *remoteRun) finish(ctx context.Context, run api.Run, err error) error {
	if run.Report == nil || !run.Status.Ended() {
		return err
	}
	for i := range run.Report.Findings {
		run.Report.Findings[i].Place.File = "main.tf" // code scanning needs a file, and this directory may have none
	}
	return r.conclude(ctx, &r.options.judgeFlags, r.target, r.adviceFor(run, r.retryCommand(run)), run.Report, err)
}

// retryCommand repeats the variables that were given, unless one is a secret: then it names the run that has them.
func (r *remoteRun) retryCommand(run api.Run) string {
	retry := *r.app
	if slices.ContainsFunc(r.flags, r.isSecret) {
		retry.flags = append(slices.DeleteFunc(slices.Clone(r.flags), setsVariables), givenFlag{name: "variables-from", value: run.ID})
	}
	return retry.repeatCommand(r.operation, r.destroys, r.cluster.Name, r.variables, "")
}

// adviceFor spells the commands that a report suggests for a run on a server.
func (a *app) adviceFor(run api.Run, retry string) format.Options {
	return format.Options{Retry: retry, NoTargets: true, Commands: map[string]string{
		"fix":     a.serverCommand("run", "fixes", run.ID),
		"untaint": a.serverCommand("untaint", "--cluster", run.Cluster),
	}}
}

// runError is nil for a run that has a verdict and did all that the verdict allowed.
func (a *app) runError(run api.Run) error {
	switch {
	case run.Status == api.Interrupted:
		return fmt.Errorf("%s was interrupted: %s (`%s`)", run.ID, run.Error, a.serverCommand("cluster", "recover", run.Cluster))
	case run.Status == api.Failed && run.Error != "":
		return errors.New(run.Error)
	case run.Report != nil && (run.Status == api.Succeeded || run.Status == api.Refused && run.Report.Refused()):
		return nil
	default:
		return fmt.Errorf("%s ended as %s: %s", run.ID, run.Status, run.Error)
	}
}
