package worker

import (
	"bytes"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/tfguard/tfguard/internal/redact"
)

const (
	flushEvery = 100 * time.Millisecond
	// A line without an end is cut here, so that it cannot take all memory.
	longestLine = 1 << 20
	// The bytes that one attempt may log. After that only errors are kept, up to as much again.
	largestLog = 32 << 20
)

// A runLog masks the engine's output line by line, and saves it in the
// background. Writing to it never fails and never waits for the database.
type runLog struct {
	*logStream
	stop   context.CancelFunc
	saving sync.WaitGroup

	mu         sync.Mutex
	secrets    redact.Secrets
	streams    []*logStream
	unsaved    []byte
	size       int
	firstError string
}

// A logStream buffers one writer's unfinished line, so that neither a second
// writer nor the end of a write can split a secret.
type logStream struct {
	log     *runLog
	partial []byte
}

func newRunLog(offset int64, save func(offset int64, lines []byte)) *runLog {
	ctx, stop := context.WithCancel(context.Background())
	l := &runLog{stop: stop}
	l.logStream = l.stream()
	l.saving.Go(func() {
		for open := true; open; {
			open = sleep(ctx, flushEvery)
			if lines := l.takeUnsaved(); len(lines) > 0 {
				save(offset, lines)
				offset += int64(len(lines))
			}
		}
	})
	return l
}

func (l *runLog) stream() *logStream {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streams = append(l.streams, &logStream{log: l})
	return l.streams[len(l.streams)-1]
}

func (s *logStream) Write(p []byte) (int, error) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	for piece := range bytes.Lines(p) {
		s.partial = append(s.partial, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) || len(s.partial) > longestLine {
			s.endLine()
		}
	}
	return len(p), nil
}

func (s *logStream) endLine() {
	l := s.log
	line := l.secrets.Redact(strings.TrimRight(string(s.partial), "\r\n"))
	s.partial = s.partial[:0]
	summary, isError := strings.CutPrefix(line, "Error: ")
	if isError && l.firstError == "" {
		l.firstError = summary
	}
	limit := largestLog
	if isError {
		limit *= 2
	}
	if l.size >= limit {
		return
	}
	l.unsaved = append(l.unsaved, strings.ToValidUTF8(line, "\uFFFD")+"\n"...)
	before := l.size
	l.size += len(line) + 1
	if before < largestLog && l.size >= largestLog {
		l.unsaved = append(l.unsaved, "tfguard: the log is too long; from here on only errors are kept.\n"...)
	}
}

func (l *runLog) takeUnsaved() (lines []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines, l.unsaved = l.unsaved, nil
	return lines
}

// Close saves the rest.
func (l *runLog) Close() {
	l.mu.Lock()
	for _, s := range l.streams {
		if len(s.partial) > 0 {
			s.endLine()
		}
	}
	l.mu.Unlock()
	l.stop()
	l.saving.Wait()
}

// hide masks the values from now on.
func (l *runLog) hide(values ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.secrets = l.secrets.With(values...)
}

func (l *runLog) mask(text string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.secrets.Redact(text)
}

// explain returns an error's text with the summary of the engine's first error, without secrets.
func (l *runLog) explain(err error) string {
	text := l.mask(err.Error())
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.firstError != "" {
		text += ": " + l.firstError[:min(len(l.firstError), 300)]
	}
	return text
}
