package engine

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"

	"github.com/tfguard/tfguard/internal/engine/proc"
)

// ErrCtrlC is the cause of a context's end when the interrupt may have come from the terminal.
var ErrCtrlC = errors.New("interrupted")

// PassThrough runs the engine with the user's own arguments and returns its
// exit code. Its caller has checked that they cannot apply anything.
// If atTerminal is set the engine shares the terminal, so that it can prompt.
func (e *Engine) PassThrough(ctx context.Context, args []string, stdin io.Reader, atTerminal bool) (int, error) {
	cmd := e.command(e.Workspace, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, e.Stdout, e.Stderr
	diagnostics := &tail{next: e.Stderr}
	run := func() error {
		if atTerminal {
			return runAttached(ctx, cmd)
		}
		cmd.Stderr = diagnostics
		return proc.Run(ctx, cmd, proc.Gently)
	}
	var err error
	if args[0] == "init" || args[0] == "get" {
		err = withLock(ctx, e.Setup.Lock, func() error { return errors.Join(run(), e.nextGeneration()) })
	} else {
		err = run()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
		if failed := e.failure(ctx, args[0], exit, diagnostics.String()); errors.Is(failed, ErrLocked) {
			return 0, failed
		}
		return exit.ExitCode(), nil
	}
	return 0, err
}

func runAttached(ctx context.Context, cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() {
		if !errors.Is(context.Cause(ctx), ErrCtrlC) { // which the engine got too
			_ = cmd.Process.Signal(os.Interrupt) // fails if it has exited
		}
	})()
	return cmd.Wait()
}
