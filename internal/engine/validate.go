package engine

import (
	"context"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
)

// Validate checks an initialised configuration. An invalid one is a result, not an error.
func (e *Engine) Validate(ctx context.Context) (result *tfjson.ValidateOutput, err error) {
	err = e.run(ctx, call{verb: "validate"}, func(ctx context.Context, tf *tfexec.Terraform) (err error) {
		result, err = tf.Validate(ctx)
		return err
	})
	return result, err
}
