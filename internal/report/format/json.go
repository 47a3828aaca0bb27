package format

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/tfguard/tfguard/internal/text/printable"
)

// writeJSON writes one value a line. It also escapes what is valid in JSON but would drive a terminal or a CI log.
func writeJSON[T any](w io.Writer, values ...T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	_, err := w.Write(printable.JSON(encoded.Bytes()))
	return err
}
