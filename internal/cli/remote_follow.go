package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/api/client"
	"github.com/tfguard/tfguard/internal/report/format"
	"github.com/tfguard/tfguard/internal/text/printable"
)

// afterInterrupt is how long each request that an interrupt calls for may take.
const afterInterrupt = 15 * time.Second

// carryOut queues a run and shows its log until it ends. When ctx ends, it cancels the run.
func (r *remoteRun) carryOut(ctx context.Context, submit func(context.Context) (api.Run, error)) (api.Run, error) {
	if ctx.Err() != nil {
		return api.Run{}, context.Cause(ctx)
	}
	// A request that is on its way is seen through: only its answer names the run to cancel.
	sending, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stop(nil)
	defer context.AfterFunc(ctx, func() { time.AfterFunc(afterInterrupt, func() { stop(context.Cause(ctx)) }) })()
	queued, err := submit(sending)
	if errors.Is(err, client.ErrUnsure) {
		err = fmt.Errorf("%w; the run may have been queued, so look at `%s` before you try again", err, r.serverCommand("run", "list", "--cluster", r.cluster.Name))
	}
	if err != nil {
		return api.Run{}, err
	}
	r.announce(queued)

	follower := r.follower(ctx, r.client, queued.ID, r.logStream(r.options.format), r.options.noColor)
	run, err := r.client.Follow(ctx, follower)
	if err != nil && ctx.Err() != nil {
		run, err = r.cancel(context.WithoutCancel(ctx), follower)
	}
	if err != nil {
		return api.Run{}, fmt.Errorf("%w\n%s may still be going on: `%s` follows it, and `%s` cancels it",
			err, queued.ID, r.serverCommand("run", "logs", "--follow", queued.ID), r.serverCommand("run", "cancel", queued.ID))
	}
	return run, r.runError(run)
}

func (r *remoteRun) announce(run api.Run) {
	c := r.cluster
	r.say("Cluster %s (template %s) on %s: %s", c.Name, c.Template, r.client.Address(), run.ID)
	if last := c.LastRun; last != nil && !last.Status.Ended() {
		r.say("It takes its turn after %s, the %s by %s (%s).", last.ID, last.Operation, last.User, last.Status)
		r.cluster.LastRun = nil
	}
}

// cancel stops the run, and follows it while its engine saves the state.
func (r *remoteRun) cancel(ctx context.Context, follower *client.Follower) (api.Run, error) {
	r.say("Canceling %s...", follower.Run)
	r.client.Patience, follower.Status = afterInterrupt, nil
	asking, stop := context.WithTimeoutCause(ctx, afterInterrupt, errors.New("the server did not answer"))
	defer stop()
	_, err := r.client.Cancel(asking, follower.Run)
	if problem, ok := errors.AsType[*api.Problem](err); err != nil && (!ok || problem.Status != http.StatusConflict) { // it had ended
		return api.Run{}, fmt.Errorf("cancel the run: %w", err)
	}
	return r.client.Follow(ctx, follower)
}

// follower writes a run's log, and says what must happen when the run stops for approval.
func (a *app) follower(ctx context.Context, c *client.Client, id string, log io.Writer, noColor bool) *client.Follower {
	return &client.Follower{
		Run:  id,
		Line: func(line string) { fmt.Fprint(log, printable.Lines(line+"\n")) },
		Status: func(status api.Status) {
			if status != api.AwaitingApproval {
				return
			}
			run, err := c.Run(ctx, id)
			if err != nil {
				a.say("%s awaits approval; `%s` says whose.", id, a.serverCommand("run", "show", id))
			} else if run.Status == api.AwaitingApproval && run.Report != nil {
				fmt.Fprintln(a.Err)
				_ = format.Text.Write(a.Err, format.Options{Color: colorful(a.Err) && !noColor}, run.Report) // like the log, it is only for show
				fmt.Fprintf(a.Err, "\n%s\nWaiting for that...\n", a.approvalNotice(run))
			}
		},
	}
}

// approvalNotice always names the server, since it is for another person's terminal.
func (a *app) approvalNotice(run api.Run) string {
	elsewhere := app{server: optionalString(a.serverAddress())}
	words := []string{"run", "approve", run.ID}
	if run.Report.Fingerprint != "" {
		words = append(words, "--fingerprint", run.Report.Fingerprint)
	}
	return printable.Lines(fmt.Sprintf(
		"%s awaits approval, and nothing has been changed yet.\nSomeone other than %s, with the destroyer or admin role on cluster %s, must run:\n\n  %s\n",
		run.ID, run.User, run.Cluster, elsewhere.serverCommand(words...)))
}

// say writes one line for a person, which may hold a server's text.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.Err, printable.String(fmt.Sprintf(format, args...)))
}
