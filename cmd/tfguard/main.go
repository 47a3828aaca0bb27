// Command tfguard runs Terraform or OpenTofu, and refuses any plan that destroys what nobody asked it to.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/tfguard/tfguard/internal/cli"
	"github.com/tfguard/tfguard/internal/engine/proc"
)

func main() {
	proc.AbortOnCrash()
	// A reader of the output that goes away must not end an apply halfway.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(cli.Main(untilSignal(), os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}

// untilSignal returns a context that the first signal ends. Later signals are
// absorbed, so that the engine can save its state.
func untilSignal() context.Context {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		if <-signals == os.Interrupt {
			cancel(proc.ErrCtrlC)
		} else {
			cancel(errors.New("interrupted"))
		}
		for range signals {
			fmt.Fprintln(os.Stderr, "tfguard: already stopping; waiting for the engine to save its state")
		}
	}()
	return ctx
}
