// Package hclfile reads the text files that people write, within limits, and reports errors with file and line.
package hclfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 64 << 20

// ReadText returns a file as UTF-8 with no byte order mark, also if it was saved as UTF-16.
func ReadText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return DecodeText(file, path)
}

// DecodeText is ReadText for a file that is open already.
func DecodeText(file io.Reader, path string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s: %w: the file is larger than %d MB", path, ErrLimit, maxFileBytes>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return EndLines(text), err
}

// EndLines turns CR line endings into LF. Otherwise the first comment would hide the rest of the file.
func EndLines(text []byte) []byte {
	if bytes.Contains(text, []byte("\n")) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// Parser parses files and keeps their source for its errors.
type Parser struct{ *hclparse.Parser }

// NewParser returns a parser that has seen no file.
func NewParser() Parser { return Parser{hclparse.NewParser()} }

// Read parses the file at path, as JSON if its name says so.
func (p Parser) Read(path string) (hcl.Body, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return p.Parse(text, path)
}

// Parse parses text, as JSON if the name says so.
func (p Parser) Parse(text []byte, name string) (hcl.Body, error) {
	parse := ParseConfig
	if strings.HasSuffix(name, ".json") {
		parse = parseJSON
	}
	file, diags := parse(text, name)
	if err := LimitError(diags); err != nil {
		return nil, err
	}
	p.AddFile(name, file)
	if diags.HasErrors() {
		return nil, p.Explain(diags)
	}
	return file.Body, nil
}

// Explain turns diagnostics into an error with file, line and snippet. It returns nil if none is an error.
func (p Parser) Explain(diags hcl.Diagnostics) error {
	if !diags.HasErrors() {
		return nil
	}
	var text strings.Builder
	writer := hcl.NewDiagnosticTextWriter(&text, p.Files(), 0, false)
	for _, d := range diags {
		// With an expression the writer would print its variables, which can be secret.
		bare := *d
		bare.Expression, bare.EvalContext = nil, nil
		if err := writer.WriteDiagnostic(&bare); err != nil {
			return errors.Join(diags, err)
		}
	}
	return errors.New(strings.TrimPrefix(strings.TrimSpace(text.String()), "Error: "))
}

// Problem returns one error about a place in a file.
func Problem(place hcl.Range, summary, detail string) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &place}}
}

// Attribute returns the expression of one attribute, or nil, whatever else the body holds.
func Attribute(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if attr, ok := content.Attributes[name]; ok {
		return attr.Expr
	}
	return nil
}
