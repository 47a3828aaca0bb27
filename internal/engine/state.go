package engine

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfguard/tfguard/internal/plan/planfile"
)

// State returns what identifies the workspace's state and its objects. It is zero if there is no state.
func (e *Engine) State(ctx context.Context) (planfile.State, error) {
	const verb = "state pull"
	var text string
	err := e.withInit(ctx, func(stderr io.Writer) error {
		c := call{verb: verb, flags: e.variablesFor(ctx, verb), workspace: e.Workspace, stderr: stderr}
		return e.run(ctx, c, func(ctx context.Context, tf *tfexec.Terraform) (err error) {
			text, err = tf.StatePull(ctx)
			return err
		})
	})
	if err != nil || strings.TrimSpace(text) == "" {
		return planfile.State{}, err
	}
	state, err := planfile.DecodeState(strings.NewReader(text))
	if err != nil {
		return state, fmt.Errorf("read the output of %s %s: %w", e.Binary.Name(), verb, err)
	}
	return state, nil
}
