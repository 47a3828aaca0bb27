package template

import (
	"github.com/tfguard/tfguard/internal/engine"
)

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
