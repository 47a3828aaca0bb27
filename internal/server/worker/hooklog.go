package worker

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/tfguard/tfguard/internal/redact"
	"github.com/tfguard/tfguard/internal/run/outputs"
)

// A hookLog also masks the cluster's sensitive outputs, which the engine keeps
// out of its own text but a hook can read and print. It reads them at the first
// write: hooks run after the apply, so the state is by then the one that they see.
type hookLog struct{ open func() io.Writer }

func (l *hookLog) Write(p []byte) (int, error) { return l.open().Write(p) }

func (a *attempt) hookLog() *hookLog {
	return &hookLog{sync.OnceValue(func() io.Writer {
		stream := a.output.stream()
		if err := retryOutage(a.aborted, a.hideSensitiveOutputs); err != nil {
			fmt.Fprintf(stream, "tfguard: the hooks' output is omitted because it cannot be masked: %v\n", err)
			return io.Discard
		}
		return stream
	})}
}

func (a *attempt) hideSensitiveOutputs(ctx context.Context) error {
	state, err := a.Store.CurrentState(ctx, a.lease.Cluster.ID)
	if err != nil {
		return err
	}
	all, err := outputs.FromState(state)
	for _, output := range all {
		if output.Sensitive {
			a.output.hide(redact.Scalars(output.Value)...)
		}
	}
	return err
}
