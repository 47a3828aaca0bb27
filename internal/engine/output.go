package engine

import (
	"context"
	"encoding/json"
	"io"

	"github.com/hashicorp/terraform-exec/tfexec"
)

// Output returns the workspace's outputs as `output -json` prints them, secrets included.
func (e *Engine) Output(ctx context.Context) ([]byte, error) {
	var outputs map[string]tfexec.OutputMeta
	err := e.withInit(ctx, func(stderr io.Writer) error {
		c := call{verb: "output", flags: e.variablesFor(ctx, "output"), workspace: e.Workspace, stderr: stderr}
		return e.run(ctx, c, func(ctx context.Context, tf *tfexec.Terraform) (err error) {
			outputs, err = tf.Output(ctx)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(outputs)
}
