package proc

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// How long to wait for output from children that outlive the process.
const lingering = time.Second

// relay copies a process's output streams to writers, one write at a time.
type relay struct {
	readers, writers []*os.File
	copying          sync.WaitGroup
	mu               sync.Mutex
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
			r.mu.Lock()
			_, _ = destination.Write(buffer[:n])
			r.mu.Unlock()
			r.writing.Add(-1)
		}
	})
	return nil
}

// drain waits for the rest of the output: without limit for a slow writer, but
// only briefly for a child that keeps the pipes open.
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
