package engine

import (
	"bytes"
	"io"
	"slices"
)

// tail passes a stream on and keeps its end.
type tail struct {
	next io.Writer
	kept []byte
}

const tailSize = 64 << 10

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	if len(t.kept) > 2*tailSize {
		t.kept = slices.Clone(t.kept[len(t.kept)-tailSize:])
	}
	if t.next == nil {
		return len(p), nil
	}
	return t.next.Write(p)
}

func (t *tail) String() string { return string(t.kept) }

// delayedOutput keeps an attempt's errors back until it is known that no init
// will fix them. A debug log is too long for that, and is passed on.
type delayedOutput struct {
	next    io.Writer
	buffer  bytes.Buffer
	flushed bool
}

func (d *delayedOutput) Write(p []byte) (int, error) {
	d.buffer.Write(p)
	if d.flushed || d.buffer.Len() > tailSize {
		d.flush()
	}
	return len(p), nil
}

func (d *delayedOutput) flush() {
	if d.next != nil && d.buffer.Len() > 0 {
		_, _ = d.next.Write(d.buffer.Bytes()) // lost output must not fail a run
	}
	d.buffer.Reset()
	d.flushed = true
}
