package engine

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/hashicorp/terraform-exec/tfexec"
)

// HasWorkspace reports whether the workspace exists.
func (e *Engine) HasWorkspace(ctx context.Context, name string) (bool, error) {
	if name == defaultWorkspace {
		return true, nil
	}
	backend, err := e.Backend()
	if err == nil && backend.Type == localBackend && e.ModuleOrPartial().Backend == "" {
		return isDir(filepath.Join(e.Dir, "terraform.tfstate.d", name)), nil // spares a start of the engine
	}
	names, err := e.Workspaces(ctx)
	if lacksWorkspaces(err) {
		return false, nil
	}
	return slices.Contains(names, name), err
}

// Workspaces lists the backend's workspaces.
func (e *Engine) Workspaces(ctx context.Context) (names []string, err error) {
	const verb = "workspace list"
	err = e.withInit(ctx, func(stderr io.Writer) error {
		delayed := &delayedOutput{next: stderr}
		c := call{verb: verb, flags: e.variablesFor(ctx, verb), stderr: delayed}
		err := e.run(ctx, c, func(ctx context.Context, tf *tfexec.Terraform) (err error) {
			names, _, err = tf.WorkspaceList(ctx)
			return err
		})
		if !lacksWorkspaces(err) { // a backend without workspaces is no error to show
			delayed.flush()
		}
		return err
	})
	return names, err
}

func lacksWorkspaces(err error) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && failed.says("workspaces not supported")
}
