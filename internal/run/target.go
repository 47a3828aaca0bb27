package run

import (
	"context"
	"fmt"
	"os"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/text/printable"
	"github.com/tfguard/tfguard/internal/workspace"
	"github.com/tfguard/tfguard/internal/workspace/config"
)

// Target is the cluster that an engine is pointed at.
type Target struct {
	Engine  *engine.Engine
	Cluster string
	// Named is set if the user asked for the cluster by name, so that it may not exist.
	Named bool
}

// AnnounceIfNew says so when a command is about to create the cluster.
func (t Target) AnnounceIfNew(ctx context.Context) error {
	exists, err := t.exists(ctx)
	if err == nil && !exists {
		fmt.Fprintf(t.Engine.Stderr, "Cluster %s does not exist yet: creating it as a new workspace.\n", t.Cluster)
	}
	return err
}

// MustExist keeps a misspelt name from passing for an empty cluster.
func (t Target) MustExist(ctx context.Context) error {
	exists, err := t.exists(ctx)
	if err == nil && !exists {
		return fmt.Errorf("there is no cluster %q here; `tfguard workspace list` shows those there are", t.Cluster)
	}
	return err
}

func (t Target) exists(ctx context.Context) (bool, error) {
	if t.Engine.Workspace == workspace.Default && t.Cluster != workspace.Default {
		taken, err := t.Engine.HasWorkspace(ctx, t.Cluster)
		if err == nil && taken {
			err = fmt.Errorf("%s calls the default workspace %q, but another workspace has that name; "+
				"choose a different one", config.FileName, t.Cluster)
		}
		return true, err
	}
	if !t.Named {
		return true, nil
	}
	return t.Engine.HasWorkspace(ctx, t.Engine.Workspace)
}

// checkUnsavedState stops a run that would build on a state that lacks an earlier apply: it would
// make that apply's objects again, and a second failure would overwrite their only record.
// The file does not name its workspace, so it blocks every cluster of the directory.
func (t Target) checkUnsavedState(req Request) error {
	path := t.Engine.Path(engine.UnsavedState)
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil
	}
	problem := fmt.Errorf("%s holds a state that the backend did not take, so a plan may not know all that exists; "+
		"unless that is done, %s", path, t.PushAdvice("CLUSTER"))
	if req.Applies() {
		return problem
	}
	fmt.Fprintln(t.Engine.Stderr, "tfguard: warning:", printable.String(problem.Error()))
	return nil
}

// PushAdvice says how to give a workspace the state that its backend did not take.
func (t Target) PushAdvice(workspace string) string {
	return fmt.Sprintf("push it with the engine itself: `TF_WORKSPACE=%s %s state push %s`. "+
		"Then remove the file: until then nothing is applied from this directory",
		workspace, t.Engine.Binary.Name(), engine.UnsavedState)
}
