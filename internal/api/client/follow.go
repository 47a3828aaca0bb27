package client

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/tfguard/tfguard/internal/api"
)

const mediaEvents = "text/event-stream"

// A Follower reads a run's live log. It keeps its place, so no line is lost or
// repeated when a connection drops, or when Follow is called again.
type Follower struct {
	Run string
	// Line gets each line of the log, without its end.
	Line func(string)
	// Status, if set, gets each new status but the last.
	Status func(api.Status)

	lastID string
	status api.Status
}

// Follow reads the log until the run ends, and returns the run.
func (c *Client) Follow(ctx context.Context, f *Follower) (api.Run, error) {
	err := c.retry(ctx, true, func(progress func()) error {
		r := request{
			method: http.MethodGet, path: path("runs", f.Run, "logs"), header: http.Header{"Accept": {mediaEvents}},
		}
		if f.lastID != "" {
			r.header.Set("Last-Event-ID", f.lastID)
		}
		return c.send(ctx, r, func(header http.Header, stream io.Reader) error {
			if !strings.HasPrefix(header.Get("Content-Type"), mediaEvents) {
				return c.notTfguard()
			}
			return f.read(bufio.NewReader(stream), progress)
		})
	})
	if err != nil {
		return api.Run{}, err
	}
	return c.Run(ctx, f.Run)
}

func (f *Follower) read(stream *bufio.Reader, progress func()) error {
	for {
		e, err := readEvent(stream)
		if errors.Is(err, io.EOF) {
			return &outage{cause: errors.New("the log was cut off"), sent: true}
		}
		if err != nil {
			return err
		}
		progress()
		switch e.kind {
		case "end":
			return nil
		case "status":
			if status := api.Status(strings.Join(e.data, "")); status != f.status && f.Status != nil {
				f.status = status
				f.Status(status)
			}
		case "":
			f.emit(e)
		}
	}
}

// emit passes on a message. It has several parts where the engine wrote a carriage return.
func (f *Follower) emit(e event) {
	for i, part := range e.data {
		if part != "" || len(e.data) == 1 || i < len(e.data)-1 {
			f.Line(part)
		}
	}
	if e.id != "" {
		f.lastID = e.id
	}
}

// An event is one server-sent event. A comment is an event with nothing in it.
type event struct {
	kind, id string
	data     []string
}

// readEvent returns only an event that has arrived whole.
func readEvent(stream *bufio.Reader) (e event, err error) {
	for {
		line, err := stream.ReadString('\n')
		if err != nil {
			return event{}, err
		}
		line = strings.TrimRight(line, "\r\n")
		if line == "" {
			return e, nil
		}
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch field {
		case "event":
			e.kind = value
		case "id":
			e.id = value
		case "data":
			e.data = append(e.data, value)
		}
	}
}
