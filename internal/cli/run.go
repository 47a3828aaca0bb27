package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/format"
	"github.com/tfguard/tfguard/internal/run"
	"github.com/tfguard/tfguard/internal/run/hook"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

// runOptions are the flags that plan, apply and destroy share.
type runOptions struct {
	judgeFlags
	planFlags
	server serverFlags
}

func (o *runOptions) register(cmd *cobra.Command) {
	o.judgeFlags.register(cmd)
	o.planFlags.register(cmd)
}

// localRun is a run on this machine, ready to start.
type localRun struct {
	*app
	*target
	options  *runOptions
	pipeline run.Pipeline
	request  run.Request
}

// prepareRun checks all that can be checked before the engine starts.
func (a *app) prepareRun(ctx context.Context, o *runOptions, operation report.Operation) (*localRun, error) {
	t, err := a.target()
	if err != nil {
		return nil, err
	}
	rules, err := o.loadPolicy(a.dir)
	if err != nil {
		return nil, err
	}
	request := run.Request{Operation: operation, AllowDestroy: o.allowDestroy, Strict: o.strict}
	if request.Options, err = o.resolve(); err != nil {
		return nil, err
	}
	if files, err := tfconfig.Files(a.dir, true); err != nil || len(files) == 0 {
		return nil, errors.Join(err, fmt.Errorf("there is no configuration in %s: no .tf file; change to its directory, or use -chdir=DIR", a.dir))
	}
	if err := a.findEngine(ctx, t); err != nil {
		return nil, err
	}
	if err := readStreamedVariables(ctx, request.Options.Variables); err != nil {
		return nil, err
	}
	request.Cluster = t.cluster.Name
	if request.Values, err = t.values(); err != nil {
		return nil, err
	}

	log := a.logStream(o.format)
	t.engine.Stdout, t.engine.Color = log, colorful(log) && !o.noColor
	l := &localRun{app: a, target: t, options: o, request: request}
	l.pipeline = run.Pipeline{Engine: t.engine, Policy: rules, Hooks: t.hooks(log), Lock: l.lock, Vet: l.vet, Scratch: t.cluster.Scratch()}
	l.request.Inspect = a.markSecretFlags
	return l, nil
}

// logStream is where the engine and hooks write: a report for programs has standard output to itself.
func (a *app) logStream(f format.Format) io.Writer {
	if f == format.Text {
		return a.Out
	}
	return a.Err
}

func (l *localRun) lock(ctx context.Context, operation report.Operation) (unlock func(), err error) {
	if err := l.allowInit(l.options.setup); err != nil {
		return nil, err
	}
	return l.target.cluster.Lock(ctx, string(operation), l.request.Options.LockTimeout)
}

// vet sees whether the backend's state can be trusted, and whether the cluster is a new one.
func (l *localRun) vet(ctx context.Context) error {
	if err := l.checkUnsavedState(); err != nil {
		return err
	}
	if l.request.Operation == report.Destroy || l.request.PreviewDestroy {
		return l.mustExist(ctx)
	}
	return l.announceIfNew(ctx)
}

// run runs the pipeline and writes its report. The error stands for the exit code.
func (l *localRun) run(ctx context.Context) (*report.Report, error) {
	r, err := l.pipeline.Run(ctx, l.request)
	if errors.Is(err, engine.ErrStateNotSaved) {
		err = fmt.Errorf("%w; it is in %s, so %s", err, engine.UnsavedState, l.pushAdvice(l.engine.Workspace))
	}
	if failed, ok := errors.AsType[*hook.FailedError](err); ok {
		err = fmt.Errorf("%w; on a fresh CI runner, run `%s`", err, l.commandLine("hook", failed.Name, "--cluster", r.Cluster))
	}
	if r == nil {
		return nil, err
	}
	return r, l.conclude(ctx, &l.options.judgeFlags, l.target, format.Options{Retry: l.retryCommand()}, r, err)
}

// conclude writes the report of a run that ended with err. Its own error stands for the exit code.
func (a *app) conclude(ctx context.Context, f *judgeFlags, t *target, options format.Options, r *report.Report, err error) error {
	if err != nil && r.Error == "" {
		r.Error = err.Error()
	}
	a.addPlaces(f, t, r, nil)
	if f.format == format.Text {
		fmt.Fprintln(a.Out) // sets the report off from the engine's text
	}
	switch err = errors.Join(err, a.writeReportsWith(f, options, []*report.Report{r})); {
	case err != nil:
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case r.Refused():
		return exitRefused
	default:
		return nil
	}
}

// confirm shows what the guard found in an allowed plan, and asks the person at the terminal.
func (a *app) confirm(ctx context.Context, f *judgeFlags, r *report.Report, question, expected string) error {
	fmt.Fprintln(a.Err)
	if err := format.Text.Write(a.Err, format.Options{Color: colorful(a.Err) && !f.noColor}, r); err != nil {
		return err
	}
	return a.require(ctx, question, expected)
}
