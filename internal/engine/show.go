package engine

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/planfile"
)

// Show reads a plan file through the engine. The JSON, which holds secrets, goes to no writer.
func (e *Engine) Show(ctx context.Context, path string) (file *plan.File, err error) {
	saved, _ := planfile.Read(e.Path(path)) // an encrypted one tells nothing; the engine reports a damaged one
	// An engine reads only the plans of its own version, so this spares asking it.
	if v, err := version.NewVersion(saved.Version()); err == nil && e.version == nil {
		e.version = v
	}
	err = e.withInit(ctx, func(stderr io.Writer) error {
		c := e.call("show", append(e.variablesFor(ctx, "show"), "-json")...)
		reader, writer := io.Pipe()
		c.stdout, c.stderr = writer, stderr
		ran := make(chan error)
		go func() {
			// ShowPlanFile would decode the whole plan into memory. This way the JSON streams to the reader.
			err := e.run(ctx, c, func(ctx context.Context, tf *tfexec.Terraform) error {
				_, err := tf.ShowPlanFileRaw(ctx, e.Path(path))
				return err
			})
			writer.CloseWithError(err)
			ran <- err
		}()

		var errRead error
		file, errRead = plan.Decode(reader)
		reader.CloseWithError(errRead) // unblocks the engine if reading stopped early
		if err := <-ran; err != nil {
			return err
		}
		if errRead != nil {
			return fmt.Errorf("read the output of %s show: %w", e.Binary.Name(), errRead)
		}
		return nil
	})
	if err != nil && file != nil {
		return nil, errors.Join(err, file.Close())
	}
	if err != nil {
		return nil, err
	}
	// Terraform 1.5 leaves this out of the JSON.
	if saved.Errored() {
		file.Plans[0].Errored = true
	}
	return file, nil
}
