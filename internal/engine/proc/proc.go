// Package proc runs the engine and hooks so that tfguard alone decides when and how they stop.
package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// Stop is how a process is ended when its context is.
type Stop int

const (
	// Gently sends one interrupt and waits for as long as it takes. A second
	// interrupt would make the engine drop the resource in flight.
	Gently Stop = iota
	// AtOnce kills the process and all that it started.
	AtOnce
)

// How long output is awaited from children that outlive the process.
const lingering = time.Second

// Run runs cmd out of reach of the terminal's Ctrl-C, and stops it when ctx
// ends. A writer that fails loses output but does not disturb the process.
func Run(ctx context.Context, cmd *exec.Cmd, stop Stop) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var out relay
	defer out.drain()
	if err := errors.Join(out.intercept(&cmd.Stdout), out.intercept(&cmd.Stderr)); err != nil {
		return err
	}
	isolate(cmd, stop, out.readers)
	cmd.WaitDelay = lingering
	if err := cmd.Start(); err != nil {
		return err
	}
	halt := interrupt
	if stop == AtOnce {
		halt = killGroup
	}
	stopping, dismiss := stopIfOrphaned(cmd, stop)
	defer dismiss()
	disarm := context.AfterFunc(ctx, func() {
		stopping()
		halt(cmd.Process)
	})
	err := cmd.Wait()
	if !disarm() {
		// A wrapper that died of the interrupt has left the engine at work, and the engine holds the output open.
		if stop == Gently && cmd.ProcessState.ExitCode() < 0 {
			interruptGroup(cmd.Process)
			closeAll(out.writers)
			out.copying.Wait()
		}
		killGroup(cmd.Process) // what an interrupted provisioner left behind
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// relay copies a process's output streams to writers, one write at a time.
type relay struct {
	readers, writers []*os.File
	copying          sync.WaitGroup
	turn             sync.Mutex
	writing          atomic.Int32
}

func (r *relay) intercept(stream *io.Writer) error {
	destination := *stream
	if destination == nil {
		return nil
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	*stream = writer
	r.readers, r.writers = append(r.readers, reader), append(r.writers, writer)
	r.copying.Go(func() {
		buffer := make([]byte, 64<<10)
		for {
			n, err := reader.Read(buffer)
			if err != nil {
				return
			}
			r.writing.Add(1)
			r.turn.Lock()
			_, _ = destination.Write(buffer[:n])
			r.turn.Unlock()
			r.writing.Add(-1)
		}
	})
	return nil
}

// drain waits for the rest of the output. It outwaits a slow writer, but not
// a child that keeps the pipes open.
func (r *relay) drain() {
	closeAll(r.writers)
	done := make(chan struct{})
	go func() {
		r.copying.Wait()
		close(done)
	}()
	for waiting := true; waiting; {
		select {
		case <-done:
			waiting = false
		case <-time.After(lingering):
			waiting = r.writing.Load() > 0
		}
	}
	closeAll(r.readers)
	<-done
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close() // pipes have nothing to flush
	}
}
