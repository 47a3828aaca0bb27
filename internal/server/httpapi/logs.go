package httpapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/auth"
)

const mediaEvents = "text/event-stream"

// keepAlive is how long a stream may be silent before a proxy might close it.
const keepAlive = 15 * time.Second

type logQuery struct {
	IDParam
	After int64 `header:"Last-Event-ID" minimum:"0" doc:"Resume after the event with this id."`
}

func (h *handler) getLog(ctx context.Context, c caller, in *logQuery) (*huma.StreamResponse, error) {
	if _, err := c.run(h.Service.Run(ctx, c.Principal, in.ID)); err != nil {
		return nil, err
	}
	send := h.sendLog
	if strings.Contains(c.request.Header.Get("Accept"), mediaEvents) {
		send = h.streamLog
	}
	return &huma.StreamResponse{Body: func(huma.Context) {
		if err := send(ctx, c, in); err != nil {
			logOf(ctx).failure = err
			abort(c.writer)
		}
	}}, nil
}

// abort closes the connection, so that the client cannot take a partial response for a complete one.
func abort(w http.ResponseWriter) {
	w.WriteHeader(http.StatusServiceUnavailable) // if nothing was sent yet
	panic(http.ErrAbortHandler)
}

func (h *handler) sendLog(ctx context.Context, c caller, in *logQuery) error {
	c.writer.Header().Set("Content-Type", mediaText)
	return h.Service.ReadLog(ctx, c.Principal, in.ID, in.After, func(lines []api.LogLine) error {
		return c.send([]byte(api.LogText(lines)))
	})
}

// streamLog sends each line as a message, each new status as a status event,
// and the last status as an end event.
func (h *handler) streamLog(ctx context.Context, c caller, in *logQuery) error {
	c.writer.Header().Set("Content-Type", mediaEvents)
	c.writer.Header().Set("X-Accel-Buffering", "no") // for nginx
	var (
		status   api.Status
		lastSent time.Time
	)
	emit := func(lines []api.LogLine) error {
		var events bytes.Buffer
		for _, line := range lines {
			// A carriage return would end the field, and let the log write events of its own.
			fmt.Fprintf(&events, "id: %d\ndata: %s\n\n", line.End, strings.ReplaceAll(line.Text, "\r", "\ndata: "))
		}
		return c.send(events.Bytes())
	}
	onRun := func(run api.Run) error {
		var event string
		switch {
		case run.Status.Ended():
			event = fmt.Sprintf("event: end\ndata: %s\n\n", run.Status)
		case run.Status != status:
			event = fmt.Sprintf("event: status\ndata: %s\n\n", run.Status)
		case time.Since(lastSent) > keepAlive:
			// Check the token again, so that revoking it ends the stream.
			if _, err := h.authorize(c.request, auth.ReadRun); err != nil {
				return err
			}
			event = ": waiting\n\n"
		default:
			return nil
		}
		status, lastSent = run.Status, time.Now()
		return c.send([]byte(event))
	}
	err := h.Service.FollowLog(ctx, c.Principal, in.ID, in.After, emit, onRun)
	if errors.Is(err, context.Canceled) {
		return nil // with no end event, the client resumes
	}
	return err
}

func (c caller) send(data []byte) error {
	setDeadlines(c.writer, keepAlive+WriteTimeout)
	if _, err := c.writer.Write(data); err != nil {
		return err
	}
	return http.NewResponseController(c.writer).Flush()
}
