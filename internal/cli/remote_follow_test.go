//go:build unix

package cli_test

import (
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/creack/pty"
	"github.com/google/go-cmp/cmp"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server/servertest"
)

func TestRemotePrompts(t *testing.T) {
	t.Parallel()
	r := newRemote(t, servertest.Nodes())
	r.converse(1, "Only 'yes'", "y\n", "apply")
	r.converse(130, "Only 'yes'", "\x03", "apply")
	r.converse(1, "", "", "apply", "-input=false")
	if slices.ContainsFunc(r.runs(), func(run api.Run) bool { return run.Operation != report.Plan }) {
		t.Fatalf("an apply was queued unasked: %+v", r.runs())
	}
	r.converse(0, "Only 'yes'", "yes\n", "apply")
	r.converse(0, "", "", "apply") // nothing to do, so nothing to ask
	retry := strings.Fields(r.suggested(r.converse(3, "", "", "apply", "-no-color", "-var=size=1")))
	r.converse(0, "Only 'yes'", "yes\n", retry[1:]...)

	// The cluster grows while the question is on the screen, so the answer does not cover it.
	cmd, out := r.command("destroy")
	keyboard, terminal, err := pty.Open()
	r.must(err)
	defer keyboard.Close()
	defer terminal.Close()
	cmd.Stdin = terminal
	r.must(cmd.Start())
	r.await("the question", func() bool { return strings.Contains(out.String(), "type its name") })
	r.server.Run("prod", report.Apply, `{"variables": {"size": 2}}`, api.Succeeded)
	_, err = keyboard.WriteString("prod\n")
	r.must(err)
	r.expectExit(1, cmd, out)
	if r.contains(out.String(), "no longer the one"); r.server.Cluster("prod").Objects != 2 {
		t.Errorf("objects were destroyed unseen")
	}

	r.converse(1, "type its name", "yes\n", "destroy", "-auto-approve")
	r.converse(0, "type its name", "prod\n", "destroy")
	r.converse(0, "", "", "apply", "-auto-approve")
}

func TestRemoteCtrlCCancelsTheRun(t *testing.T) {
	t.Parallel()
	gate := servertest.NewGate(t)
	r := newRemote(t, gate.Template())
	applying, applyingOut := r.command("apply")
	r.must(applying.Start())
	r.await("the live log", func() bool { return strings.Contains(applyingOut.String(), "at the gate") })

	// This one is interrupted before it has heard that its run was queued.
	interrupted := make(chan struct{})
	slow := r.with("TFGUARD_SERVER=" + r.server.Proxy(t, func(w http.ResponseWriter, request *http.Request, forward http.Handler) {
		select {
		case <-interrupted:
		default:
			if request.Method == http.MethodPost {
				defer func() { <-interrupted }()
				servertest.LoseAnswer(request, forward)
			}
		}
		forward.ServeHTTP(w, request)
	}))
	queued, queuedOut := slow.command("apply")
	r.must(queued.Start())
	r.await("the second run", func() bool { return len(r.runs()) == 2 })
	r.must(queued.Process.Signal(os.Interrupt))
	close(interrupted)
	r.expectExit(130, queued, queuedOut)

	r.must(applying.Process.Signal(os.Interrupt))
	r.expectExit(130, applying, applyingOut)
	if runs := r.runs(); len(runs) != 2 || runs[0].Status != api.Canceled || runs[1].CanceledBy != "admin" || !runs[1].Status.Ended() {
		t.Errorf("%+v", runs)
	}
	r.contains(queuedOut.String(), "takes its turn after")
	r.contains(r.run(3, "plan"), "`tfguard untaint --cluster prod terraform_data.gated`")
	r.run(0, "untaint", "--cluster", "prod", "terraform_data.gated")
	r.run(0, "plan")
}

func TestRemoteRunOverAFlakyNetwork(t *testing.T) {
	t.Parallel()
	r := newRemote(t, servertest.Files{"main.tf": `
resource "terraform_data" "noisy" {
  provisioner "local-exec" { command = "seq 200; printf '\\033]0;title\\007\\n'" }
}
output "escape" { value = "a\n\u001b]0;title\u0007" }`})
	var posts atomic.Int32
	flaky := r.with("TFGUARD_SERVER=" + r.server.Proxy(t, func(w http.ResponseWriter, request *http.Request, forward http.Handler) {
		if request.Method == http.MethodPost && posts.Add(1) < 3 {
			servertest.LoseAnswer(request, forward)
		}
		forward.ServeHTTP(servertest.CutAfter(w, 1500), request)
	}))
	out := flaky.stdout(0, "apply")
	runs := r.runs()
	if stored := r.stdout(0, "run", "logs", runs[0].ID); len(runs) != 1 || !strings.Contains(stored, ": 200\n") || !strings.HasPrefix(out, stored+"\nApplied") {
		t.Errorf("want one run, not %d, and its log once:\n%s", len(runs), cmp.Diff(stored, out))
	}
	if shown := out + r.converse(0, "", "", "output") + r.converse(0, "", "", "output", "-raw", "escape"); strings.ContainsAny(shown, "\x1b\a") {
		t.Errorf("the server's text could drive the terminal: %q", shown)
	}
}

func TestRemoteApproval(t *testing.T) {
	t.Parallel()
	r := newRemote(t, servertest.Nodes())
	r.run(0, "apply")
	r.run(0, "cluster", "set", "prod", "--require-approval")
	reviewer := r.with("TFGUARD_SERVER=", "TFGUARD_TOKEN="+r.server.As("reviewer", api.Destroyer).Token)
	awaitApproval := func(args ...string) (*exec.Cmd, *transcript) {
		cmd, out := r.command(args...)
		r.must(cmd.Start())
		r.await("the notice", func() bool { return strings.Contains(out.String(), "Waiting for that") })
		return cmd, out
	}

	cmd, out := awaitApproval(strings.Fields(r.suggested(r.run(3, "apply", "-var=size=1")))[1:]...)
	r.contains(out.String(), "Someone other than admin", "destroyer")
	id := r.runs()[0].ID
	r.contains(r.shell(1, r.suggested(out.String())), "someone else must approve")
	r.contains(reviewer.run(1, "--server", r.server.URL, "run", "approve", id), "terraform_data.node[1]", "nothing was approved")
	r.contains(r.run(0, "run", "show", id), r.suggested(out.String()))
	reviewer.shell(0, r.suggested(out.String()))
	r.expectExit(0, cmd, out)

	cmd, out = awaitApproval("destroy", "--confirm=prod")
	r.run(0, "run", "cancel", r.runs()[0].ID)
	r.expectExit(1, cmd, out)
	r.contains(out.String(), "canceled by admin")

	cmd, out = awaitApproval("destroy", "--confirm=prod")
	reviewer.converse(0, "type the cluster's name", "prod\n", "--server", r.server.URL, "run", "approve", r.runs()[0].ID)
	r.expectExit(0, cmd, out)
	r.run(0, "cluster", "delete", "prod")
}
