package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/format"
	"github.com/tfguard/tfguard/internal/run"
	"github.com/tfguard/tfguard/internal/run/hook"
	"github.com/tfguard/tfguard/internal/run/local"
	"github.com/tfguard/tfguard/internal/run/remote"
)

// runOptions are the flags that plan, apply, destroy and fix share.
type runOptions struct {
	judgeFlags
	engineFlags
	server remote.Inputs
}

func (o *runOptions) register(cmd *cobra.Command) {
	o.judgeFlags.register(cmd)
	o.engineFlags.register(cmd)
}

// registerServerFlags adds the flags of plan and apply that only a server has a use for.
func (o *runOptions) registerServerFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var((*cmdline.PositiveInt)(&o.server.TemplateVersion), "template-version",
		"on a server: move the cluster to this `version` of its template")
	flags.StringArrayVar(&o.server.Unset, "unset", nil,
		"on a server: take the variable `name` from the cluster; repeatable")
	flags.Var((*cmdline.Optional)(&o.server.VariablesFrom), "variables-from",
		"on a server: use the variables that were given to this `run`")
}

// runCommand is a run that the command line asks for, ready to start.
type runCommand struct {
	*app.App
	options *runOptions
	root    *local.Root
	request run.Request
	runner  run.Runner
	// advice has the commands that a result's report suggests.
	advice func(run.Result) format.Options
}

// newRun completes the request from the flags, and picks its runner.
func newRun(ctx context.Context, a *app.App, o *runOptions, req run.Request) (c *runCommand, err error) {
	c = &runCommand{App: a, options: o, request: req}
	c.request.Options, err = o.engineFlags.resolve(ctx, a)
	if err != nil {
		return nil, err
	}
	if a.Remote() {
		err = c.useServer()
	} else {
		err = c.useThisMachine(ctx)
	}
	c.request.AllowDestroy, c.request.Strict, c.request.Variables = o.allowDestroy, o.strict, o.variables
	return c, err
}

func (c *runCommand) useThisMachine(ctx context.Context) (err error) {
	o := c.options
	c.root, err = c.Root()
	if err != nil {
		return err
	}
	rules, err := o.loadPolicy(ctx, c.App)
	if err != nil {
		return err
	}
	if err := c.ReadStreamedVariables(ctx, o.variables); err != nil {
		return err
	}
	log := o.logStream(c.App)
	c.root.Engine.Stdout, c.root.Engine.Color = log, c.Colorful(log) && !o.noColor
	c.advice = func(result run.Result) format.Options { return localAdvice(c.App, c.request, result) }
	c.runner, err = local.NewRunner(ctx, c.root, rules, o.setup)
	return err
}

func (c *runCommand) useServer() error {
	o := c.options
	session, root, err := c.ConnectToCluster()
	if err != nil {
		return err
	}
	// Variables from TF_CLI_ARGS do not conflict: the earlier run was sent them too.
	typed := func(f cmdline.Flag) bool { return setsVariables(f) && f.From == "" }
	if o.server.VariablesFrom != "" && slices.ContainsFunc(c.Line.Flags, typed) {
		return errors.New("--variables-from stands for every -var, -var-file and --unset; give it or them")
	}
	session.Color = session.Color && !o.noColor
	c.root = root
	c.advice = func(result run.Result) format.Options { return serverAdvice(c.App, session, c.request, result) }
	c.runner = &remote.Runner{
		Session: session, ClusterName: root.Cluster.Name, Inputs: o.server, Log: o.logStream(c.App),
	}
	return o.judgeFlags.resolve(c.App)
}

// execute carries out the run and writes its report. The error stands for the exit code.
func (c *runCommand) execute(ctx context.Context, approve run.Approver) (*report.Report, error) {
	result, err := run.Execute(ctx, c.runner, c.request, approve)
	r := result.Report
	if r == nil {
		return nil, err
	}
	if failed, ok := errors.AsType[*hook.FailedError](err); ok {
		err = fmt.Errorf("%w; on a fresh CI runner, run `%s`",
			err, c.Command("hook", failed.Name, "--cluster", r.Cluster))
	}
	if err != nil && r.Error == "" {
		r.Error = err.Error()
	}
	addPlaces(c.App, &c.options.judgeFlags, c.root, r, nil)
	if c.options.format == format.Text {
		fmt.Fprintln(c.Out) // sets the report off from the engine's text
	}
	err = errors.Join(err, c.options.writeReports(c.App, c.advice(result), r))
	switch {
	case err != nil:
		return r, err
	case ctx.Err() != nil:
		return r, context.Cause(ctx)
	case r.Refused():
		return r, app.ExitRefused
	default:
		return r, nil
	}
}

// confirm shows what the guard found in an allowed plan, and asks the person at the terminal.
func (c *runCommand) confirm(ctx context.Context, r *report.Report, question, expected string) error {
	fmt.Fprintln(c.Err)
	if err := format.Text.Write(c.Err, format.Options{Color: c.Colorful(c.Err) && !c.options.noColor}, r); err != nil {
		return err
	}
	return c.Ask(ctx, question, expected)
}
