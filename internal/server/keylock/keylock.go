// Package keylock has mutexes by name, for which a wait can be canceled.
package keylock

import (
	"context"
	"sync"
)

// A Set has one lock for each key. The zero value is ready to use.
type Set struct {
	held sync.Map // of a channel that is closed on unlock, by key
}

// Lock waits until the key is free. If ctx ends first, it returns the cause.
func (s *Set) Lock(ctx context.Context, key string) (unlock func(), err error) {
	released := make(chan struct{})
	for {
		holder, taken := s.held.LoadOrStore(key, released)
		if !taken {
			return func() {
				s.held.Delete(key)
				close(released)
			}, nil
		}
		select {
		case <-holder.(chan struct{}):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
