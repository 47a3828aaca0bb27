package launcher

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/tfguard/tfguard/internal/engine/proc"
)

const exitFailure = 125

// A launcher never reaches main. Starting in init puts it on the process's first
// thread, which outliveParent needs, and makes test binaries launchers too.
func init() {
	socket := os.Getenv(socketVariable)
	if socket == "" {
		return
	}
	outliveParent()
	proc.AbortOnCrash()
	// Only the socket stops the engine. These are caught, since the engine would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	syscall.Exit(launch(socket, os.Args[1:])) // os.Exit sleeps for a second under the race detector
}

// launch runs the command that the parent names for args, and returns its exit code.
func launch(socket string, args []string) int {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return exitFailure
	}
	parent := gob.NewEncoder(conn)
	var c Command
	if parent.Encode(args) != nil || gob.NewDecoder(conn).Decode(&c) != nil {
		return exitFailure
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, conn) // returns when the parent cancels or dies
		cancel()
		os.Remove(socket) // which a dead parent cannot do
		os.Remove(filepath.Dir(socket))
	}()

	cmd := exec.Command(c.Path, c.Args...)
	cmd.Dir, cmd.Env, cmd.Stdout = c.Dir, c.Env, os.Stdout
	cmd.Stderr = writerFunc(func(p []byte) error { return parent.Encode(event{Stderr: p}) })
	if c.RelayStdout {
		cmd.Stdout = writerFunc(func(p []byte) error { return parent.Encode(event{Stdout: p}) })
	}
	err = proc.RunEngine(ctx, cmd, c.Lock)
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
		return exit.ExitCode()
	}
	_ = parent.Encode(event{Failure: err.Error()}) // fails only if nobody is left to tell
	return exitFailure
}

type writerFunc func([]byte) error

func (write writerFunc) Write(p []byte) (int, error) { return len(p), write(p) }
