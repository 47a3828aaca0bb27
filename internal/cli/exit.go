package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/text/printable"
	"github.com/tfguard/tfguard/internal/workspace"
)

// exitCode, as an error, ends a command that has already said all there is to say.
type exitCode int

const (
	exitOK          exitCode = 0
	exitError       exitCode = 1
	exitChanges     exitCode = 2
	exitRefused     exitCode = 3
	exitLocked      exitCode = 4
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// exit reports how a command ended, and returns its exit code.
func (a *app) exit(ctx context.Context, err error) int {
	if err == nil {
		return int(exitOK)
	}
	code, silent := errors.AsType[exitCode](err)
	if !silent {
		code = exitError
		a.complain(err)
	}
	_, held := errors.AsType[*workspace.LockedError](err)
	switch {
	case ctx.Err() != nil:
		code = exitInterrupted
	case held, errors.Is(err, engine.ErrLocked):
		code = exitLocked
	}
	return int(code)
}

func (a *app) complain(err error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "  ").Replace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = printable.String(line)
	}
	fmt.Fprintln(a.Err, "tfguard:", strings.Join(lines, "\n"))
}
