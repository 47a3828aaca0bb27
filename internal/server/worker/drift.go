package worker

import (
	"context"
	"slices"
	"time"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/plan"
)

const (
	// driftTick is how often to look for a drift check that is due.
	driftTick = 250 * time.Millisecond
	// maxDrifted limits the objects listed for a cluster, to keep the list of clusters small.
	maxDrifted = 100
)

// driftLoop starts the drift checks that are due, but only while most of this replica's workers are idle, so that
// users' runs need not wait.
func (p *Pool) driftLoop() {
	for sleep(p.draining, driftTick) {
		if 2*int(p.busy.Load()) >= p.Size {
			continue
		}
		ctx, cancel := context.WithTimeout(p.draining, p.Timeouts.Lease)
		err := p.Store.StartDriftCheck(ctx)
		cancel()
		if err != nil {
			p.warn("cannot start a drift check", err)
			sleep(p.draining, p.heartbeatInterval())
		}
	}
}

// driftedObjects lists what the engine's refresh found gone, and then what it found changed.
func driftedObjects(file *plan.File) []api.DriftedObject {
	var gone, changed []api.DriftedObject
	for _, p := range file.Plans {
		for _, c := range p.Drift {
			switch {
			case c.Managed() && c.Action == plan.Delete:
				gone = append(gone, api.DriftedObject{Address: c.Address, Gone: true})
			case c.Managed() && c.Action == plan.Update:
				changed = append(changed, api.DriftedObject{Address: c.Address})
			}
		}
	}
	objects := slices.Concat(gone, changed)
	return objects[:min(len(objects), maxDrifted)]
}
