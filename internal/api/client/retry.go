package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"time"
)

const (
	firstPause, longestPause = 50 * time.Millisecond, 3 * time.Second
	// firstContact is the patience for a server that has never answered.
	firstContact = 3 * time.Second
)

// ErrUnsure marks a failure after which the server may have carried out the request, or may not.
var ErrUnsure = errors.New("it may have carried out the request")

// An outage is a failure that trying again may mend.
type outage struct {
	cause error
	// sent is set if the server may have got the request.
	sent bool
}

func (o *outage) Error() string { return o.cause.Error() }
func (o *outage) Unwrap() error { return o.cause }

// failureToSend tells an outage from a fault in the settings.
func (c *Client) failureToSend(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%s: %w; if its certificate is from your own authority, name that in SSL_CERT_FILE", c.address, err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return fmt.Errorf("%s does not speak HTTPS; check the address", c.address)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return &outage{cause: err}
	}
	c.reached.Store(true)
	return &outage{cause: err, sent: true}
}

// persist calls try until it meets no outage, or one has lasted too long. A try
// that gets somewhere before it fails says so, and the next outage is a new one.
func (c *Client) persist(ctx context.Context, repeatable bool, try func(progress func()) error) error {
	var (
		since time.Time // when the outage began
		pause time.Duration
		sent  bool
	)
	for {
		err := try(func() { since = time.Time{} })
		failure, ok := errors.AsType[*outage](err)
		if !ok {
			return err
		}
		sent = sent || failure.sent
		if since.IsZero() {
			since, pause = time.Now(), firstPause
		}
		patience := c.Patience
		if !c.reached.Load() {
			patience = min(patience, firstContact)
		}
		if ctx.Err() != nil || time.Since(since) >= patience || sent && !repeatable {
			return c.giveUp(ctx, failure, sent)
		}
		// A single hiccup is not worth a line.
		if pause == 2*firstPause && c.reached.Load() && c.Retrying != nil {
			c.Retrying(failure)
		}
		select {
		case <-time.After(pause/2 + rand.N(pause)):
			pause = min(2*pause, longestPause)
		case <-ctx.Done():
			return c.giveUp(ctx, failure, sent)
		}
	}
}

func (c *Client) giveUp(ctx context.Context, failure *outage, sent bool) error {
	err := context.Cause(ctx)
	if err == nil {
		err = fmt.Errorf("no answer from %s: %w", c.address, failure.cause)
	}
	if sent {
		return unsure{err}
	}
	return err
}

// unsure is ErrUnsure with the text of another error, since it matters only to a caller who asked for a change.
type unsure struct{ error }

func (u unsure) Unwrap() []error { return []error{u.error, ErrUnsure} }
