package app

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tfguard/tfguard/internal/engine"
)

// Interactive reports whether a person can answer a question.
func (s Streams) Interactive() bool { return isTerminal(s.In) }

// Ask puts a question, and fails unless the answer is the expected one.
func (s Streams) Ask(ctx context.Context, question, expected string) error {
	fmt.Fprintf(s.Err, "\n%s ", question)
	answer, err := Interruptible(ctx, func() (string, error) { return bufio.NewReader(s.In).ReadString('\n') })
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if strings.TrimSpace(answer) != expected {
		return fmt.Errorf("the answer was not %q, so nothing was changed", expected)
	}
	return nil
}

// ReadStreamedVariables reads each -var-file that is a pipe or standard input. The
// engine has no standard input, and may run twice: either way it would see an empty file.
func (a *App) ReadStreamedVariables(ctx context.Context, variables []engine.Variable) error {
	for i, v := range variables {
		info, err := os.Stat(a.Path(v.File))
		descriptor := v.File == "/dev/stdin" || strings.Contains(v.File, "/fd/")
		if err != nil || info.Mode().IsRegular() && !descriptor {
			continue // the engine reports a missing file
		}
		variables[i].Content, err = a.ReadFile(ctx, v.File)
		if err != nil {
			return fmt.Errorf("-var-file: %w", err)
		}
	}
	return nil
}

// ReadFile reads a file that the user named, which may be a pipe.
func (a *App) ReadFile(ctx context.Context, path string) ([]byte, error) {
	return Interruptible(ctx, func() ([]byte, error) { return os.ReadFile(a.Path(path)) })
}

// Interruptible returns as soon as ctx ends, for work that can block on input and leaves nothing to clean up.
func Interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		var zero T
		return zero, context.Cause(ctx)
	}
}
