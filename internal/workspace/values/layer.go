package values

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tfguard/tfguard/internal/text/hclfile"
)

// maxDepth bounds nesting, which YAML aliases can make endless.
const maxDepth = 100

// Layer is one set of values, not yet merged or typed. The zero Layer is empty.
type Layer struct{ root *node }

// Parse reads UTF-8 text in the format that the file's name gives.
func Parse(name string, text []byte) (Layer, error) { return parse(name, filepath.Ext(name), text) }

// ParseTFVars reads the text as a .tfvars file, whatever its name.
func ParseTFVars(name string, text []byte) (Layer, error) { return parse(name, ".tfvars", text) }

func parse(name, extension string, text []byte) (Layer, error) {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) // or a heredoc would differ between checkouts
	text = hclfile.EndLines(text)
	line := 0
	for content := range bytes.Lines(text) {
		line++
		if !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
			return Layer{}, Origin{name, line}.errorf("this is not UTF-8 text; save the file as UTF-8")
		}
	}

	var read func(string, []byte) (*node, error)
	switch strings.ToLower(extension) {
	case ".yaml", ".yml":
		read = readYAML
	case ".json":
		read = readJSON
	case ".tfvars":
		read = readTFVars
	default:
		return Layer{}, Origin{File: name}.errorf("the name of a values file ends in .yaml, .yml, .json or .tfvars")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return Layer{}, nil
	}
	root, err := read(name, text)
	switch {
	case err != nil || root.kind == kindNull:
		return Layer{}, err
	case root.kind != kindMap:
		return Layer{}, root.errorf("a values file maps variable names to values, but this is %s", root.kind)
	}
	return Layer{root}, nil
}

// JSONLayer makes a layer of variables that come from no file. Errors call it by the name.
func JSONLayer(name string, variables map[string]json.RawMessage) (Layer, error) {
	origin := Origin{File: name}
	root := newMap(origin)
	for key, raw := range variables {
		value, err := readJSONValue(source{name: name, text: raw, noLines: true})
		if err != nil {
			return Layer{}, err
		}
		root.fields[key] = value
	}
	return Layer{root}, nil
}

// lineAt returns the line of a byte offset.
func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}
