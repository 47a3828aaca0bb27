package local

import (
	"context"
	"fmt"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/policy"
)

// Siblings returns a runner for each other cluster of the directory that may have objects.
// They judge under the guard alone. variables are for reading the backend.
func (r *Runner) Siblings(ctx context.Context, variables []engine.Variable) ([]*Runner, error) {
	var roots []*Root
	err := r.root.withVariables(ctx, pullState(variables), func() error {
		names, err := r.root.Engine.Workspaces(ctx)
		if err != nil {
			return err
		}
		for _, name := range names {
			if name == r.root.Cluster.Workspace {
				continue
			}
			root := r.root.Clone()
			root.Named, root.Engine.Lock = true, ""
			if err := root.setCluster(name); err != nil {
				return err
			}
			// If these variables do not open its state, its own may.
			if state, err := root.Engine.State(ctx); err != nil || len(state.Objects) > 0 {
				roots = append(roots, root)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	runners := make([]*Runner, len(roots))
	for i, root := range roots {
		if runners[i], err = newRunner(root, &policy.Policy{}, r.setup); err != nil {
			return nil, fmt.Errorf("cluster %s: %w", root.Cluster.Name, err)
		}
	}
	return runners, nil
}
