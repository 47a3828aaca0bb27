package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/workspace"
)

// ExitCode is an error that only sets the exit code: the command has printed its own message.
type ExitCode int

// The exit codes.
const (
	ExitOK          ExitCode = 0
	ExitError       ExitCode = 1
	ExitChanges     ExitCode = 2
	ExitRefused     ExitCode = 3
	ExitLocked      ExitCode = 4
	ExitInterrupted ExitCode = 130
)

func (c ExitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Exit reports how a command ended, and returns its exit code.
func (a *App) Exit(ctx context.Context, err error) ExitCode {
	if err == nil {
		return ExitOK
	}
	code, silent := errors.AsType[ExitCode](err)
	if !silent {
		code = ExitError
		a.PrintError(err)
	}
	_, locked := errors.AsType[*workspace.LockedError](err)
	switch {
	case ctx.Err() != nil:
		return ExitInterrupted
	case locked, errors.Is(err, engine.ErrLocked):
		return ExitLocked
	default:
		return code
	}
}
