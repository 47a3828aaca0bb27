package template

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/tfguard/tfguard/internal/engine"
)

// serveEmptyState is an `http` state backend with no state, since init reads the backend.
func serveEmptyState(ctx context.Context) (address string, stop func(), err error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := &http.Server{Handler: http.NotFoundHandler(), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}

func errOwnBackend() error {
	return invalid("one of its override files sets a backend that would win over the server's; " +
		"remove that block, since the server holds the state")
}

// checkBackend makes sure that no setting can send a cluster's state elsewhere.
func checkBackend(e *engine.Engine) error {
	backend, err := e.Backend()
	if err != nil {
		return err
	}
	for _, setting := range backend.Config {
		if string(setting) != "null" {
			return errOwnBackend()
		}
	}
	if backend.Type != "http" {
		return errOwnBackend()
	}
	return nil
}
