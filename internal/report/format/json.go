package format

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/text/printable"
)

// writeJSON writes one report a line.
func writeJSON(w io.Writer, reports []*report.Report) error {
	for _, r := range reports {
		if err := writeJSONLine(w, r); err != nil {
			return err
		}
	}
	return nil
}

// writeJSONLine also escapes what is valid in JSON but would drive a terminal or a CI log.
func writeJSONLine[T any](w io.Writer, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(printable.JSON(encoded.Bytes()))
	return err
}
