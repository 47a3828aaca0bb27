// Package hclfile reads the text files that people write, and shows their mistakes in place.
package hclfile

import (
	"bytes"
	"errors"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText returns a file as UTF-8 with no byte order mark, also if it was saved as UTF-16.
func ReadText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return EndLines(text), err
}

// EndLines gives line feeds to text whose lines end in CR alone, in which a comment would hide all that follows.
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
	parse := p.ParseHCL
	if strings.HasSuffix(path, ".json") {
		parse = p.ParseJSON
	}
	file, diags := parse(text, path)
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
		bare := &hcl.Diagnostic{Severity: d.Severity, Summary: d.Summary, Detail: d.Detail, Subject: d.Subject, Context: d.Context}
		if err := writer.WriteDiagnostic(bare); err != nil {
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
