// Package client calls a tfguard server, over a network that may fail at any moment.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tfguard/tfguard/internal/api"
)

// A Client calls one server with one token. A refusal by the server is an *api.Problem.
type Client struct {
	// Patience is how long it goes on trying a server that has stopped answering.
	Patience time.Duration
	// Silence is how long a connection may say nothing before it counts as dropped.
	Silence time.Duration
	// Retrying, if set, hears why a request is being tried again, once for each outage.
	Retrying func(error)

	address, token string
	http           http.Client
	// reached is set once a connection has been made. Until then the likely fault is a wrong address.
	reached atomic.Bool
}

// New checks the address and the token, and connects to nothing yet. No error quotes either.
func New(address, token string) (*Client, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("the server's address must be a URL such as https://tfguard.example.com")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("the server's address cannot hold a user, a password or a query; the token goes in TFGUARD_TOKEN")
	}
	token = strings.TrimSpace(token)
	if token == "" {
		return nil, errors.New("TFGUARD_TOKEN is not set; an admin makes a token with `tfguard token create`")
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return nil, errors.New("TFGUARD_TOKEN holds a line break or another control character")
	}
	return &Client{
		Patience: 2 * time.Minute,
		Silence:  45 * time.Second, // a log that has nothing to say sends a comment every 15
		address:  strings.TrimRight(u.String(), "/"),
		token:    token,
		http:     http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}, nil
}

// Address returns the server's URL.
func (c *Client) Address() string { return c.address }

// uploadSilence covers sending a large body and, for a template, installing its providers.
const uploadSilence = 15 * time.Minute

// A request can be sent any number of times.
type request struct {
	method, path string
	query        url.Values
	header       http.Header
	// The body is value as JSON, or else upload as it is.
	value  any
	upload []byte
	// repeatable is set if it does no harm for the server to get it twice. A GET always is.
	repeatable bool
}

// path joins segments, any of which may be a user's text.
func path(segments ...string) string {
	joined := "/v1"
	for _, segment := range segments {
		joined += "/" + strings.ReplaceAll(url.PathEscape(segment), ".", "%2E")
	}
	return joined
}

// call sends a request and decodes its answer.
func call[T any](ctx context.Context, c *Client, r request) (answer T, err error) {
	body, err := c.fetch(ctx, r)
	if err == nil && json.Unmarshal(body, &answer) != nil {
		err = c.notTfguard()
	}
	return answer, err
}

func (c *Client) notTfguard() error {
	return fmt.Errorf("%s does not answer as a tfguard server does; check the address", c.address)
}

// fetch sends a request, again if need be and if that is safe, and returns the whole answer.
func (c *Client) fetch(ctx context.Context, r request) (body []byte, err error) {
	err = c.persist(ctx, r.repeatable || r.method == http.MethodGet, func(func()) error {
		return c.exchange(ctx, r, func(_ http.Header, answer io.Reader) error {
			body, err = io.ReadAll(answer)
			return err
		})
	})
	return body, err
}

// exchange sends a request once, and passes read an answer that is a success.
func (c *Client) exchange(ctx context.Context, r request, read func(http.Header, io.Reader) error) error {
	silence := c.Silence
	if r.upload != nil {
		silence = uploadSilence
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silence, func() { cancel(fmt.Errorf("the server said nothing for %s", silence)) })
	defer watchdog.Stop()

	outgoing, err := c.build(ctx, r)
	if err != nil {
		return err
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return c.failureToSend(err)
	}
	defer response.Body.Close()
	c.reached.Store(true)
	body := watchedReader{response.Body, func() { watchdog.Reset(silence) }}
	if response.StatusCode >= http.StatusMultipleChoices {
		return c.refusal(response, body)
	}
	return read(response.Header, body)
}

func (c *Client) build(ctx context.Context, r request) (*http.Request, error) {
	body := r.upload
	if r.value != nil {
		var err error
		if body, err = json.Marshal(r.value); err != nil {
			return nil, err
		}
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, c.address+r.path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	outgoing.URL.RawQuery = r.query.Encode()
	outgoing.Header.Set("Authorization", "Bearer "+c.token)
	outgoing.Header.Set("User-Agent", "tfguard")
	if body != nil {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	for name := range r.header {
		outgoing.Header.Set(name, r.header.Get(name))
	}
	return outgoing, nil
}

// refusal makes an error of an answer that is no success. What stands between
// here and the server may quote the request, so the token is taken out.
func (c *Client) refusal(response *http.Response, body io.Reader) error {
	scrub := strings.NewReplacer(c.token, "(token)").Replace
	status := response.StatusCode
	if status < http.StatusBadRequest {
		elsewhere := "another address"
		if u, err := response.Location(); err == nil {
			elsewhere = scrub(u.Scheme + "://" + u.Host)
		}
		return fmt.Errorf("%s redirects to %s, and the token follows no redirect; give --server the server's own address", c.address, elsewhere)
	}
	text, err := io.ReadAll(io.LimitReader(body, 1<<20))
	if err != nil {
		return err
	}
	problem := &api.Problem{}
	if json.Unmarshal(text, problem) != nil || problem.Detail == "" {
		problem = api.Problemf(status, "%s answered %d %s, and not as a tfguard server does", c.address, status, http.StatusText(status))
	}
	problem = api.Problemf(status, "%s", scrub(problem.Error()))
	switch status {
	case http.StatusUnauthorized:
		return fmt.Errorf("the server does not accept TFGUARD_TOKEN: %w", problem)
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return &outage{cause: problem, sent: true}
	default:
		return problem
	}
}

// A watchedReader reports each sign of life, and calls a failure to read an outage.
type watchedReader struct {
	io.Reader
	alive func()
}

func (r watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.alive()
	if err != nil && !errors.Is(err, io.EOF) {
		err = &outage{cause: err, sent: true}
	}
	return n, err
}
