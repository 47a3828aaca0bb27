package values

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/tfguard/tfguard/internal/text/yamltext"
)

var versionHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:#.*\n|\s*\n)*%YAML +)1\.2\b`)
})

type yamlReader struct {
	name string
	// open holds the anchors that are being read, to find an alias inside its own anchor.
	open map[*yaml.Node]bool
}

func readYAML(name string, text []byte) (*node, error) {
	// The parser accepts only a 1.1 header. The versions differ in how they read
	// unquoted words, and here the variable's type decides that instead.
	text = versionHeader().ReplaceAll(text, []byte("${1}1.1"))
	documents, err := decodeYAML(text)
	if err != nil {
		return nil, yamlProblem(name, text, err)
	}
	if line, err := yamltext.CheckAliases(text); err != nil {
		return nil, Origin{name, line}.errorf("%v", err)
	}
	reader := yamlReader{name: name, open: map[*yaml.Node]bool{}}
	root := &node{kind: kindNull}
	for _, document := range documents {
		value, err := reader.read(document, 0)
		switch {
		case err != nil:
			return nil, err
		case value.kind == kindNull:
			continue // as after a closing ---
		case root.kind != kindNull:
			return nil, value.errorf("a second YAML document starts here; give each layer a file of its own")
		default:
			root = value
		}
	}
	return root, nil
}

func decodeYAML(text []byte) (documents []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document.Content...)
	}
}

// yamlProblem finds the line of a syntax error, and removes the alias name, which could be a secret.
func yamlProblem(name string, text []byte, err error) error {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	line := 1
	if rest, ok := strings.CutPrefix(problem, "line "); ok {
		var number string
		number, problem, _ = strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number) // the parser printed it
	}
	// The parser names the line where the enclosing block starts, or none. The
	// mistake is on the first line at which the text so far fails in the same way.
	const searched = 2000
	lines := bytes.SplitAfter(text, []byte("\n"))
	for end := max(line, 1); end <= min(len(lines), searched); end++ {
		if _, partial := decodeYAML(bytes.Join(lines[:end], nil)); partial != nil && partial.Error() == err.Error() {
			line = end
			break
		}
	}
	written := ""
	if 0 < line && line <= len(lines) {
		written = strings.TrimLeft(string(lines[line-1]), " ")
	}
	switch {
	case strings.HasPrefix(problem, "unknown anchor"):
		problem = "this alias has no anchor; quote a value that starts with *"
	case strings.HasPrefix(written, "\t"):
		problem = "indent with spaces, not tabs"
	case strings.HasPrefix(written, "```"):
		problem = "remove the Markdown fence"
	case bytes.Contains(text, []byte(":\u00a0")):
		line = lineAt(text, bytes.Index(text, []byte(":\u00a0")))
		problem = "a no-break space follows the colon; type a plain space"
	}
	return Origin{name, line}.errorf("this is not valid YAML: %s", problem)
}

func (r *yamlReader) read(y *yaml.Node, depth int) (*node, error) {
	origin := Origin{r.name, y.Line}
	if depth > maxDepth || r.open[y] {
		return nil, origin.errorf("values nest more than %d deep", maxDepth)
	}
	if y.Anchor != "" {
		r.open[y] = true
		defer delete(r.open, y)
	}
	if y.Style&yaml.TaggedStyle != 0 && yamlTagKinds[y.Tag] == "" {
		return nil, origin.errorf("this YAML tag is not supported; quote a value that starts with !")
	}
	switch y.Kind {
	case yaml.AliasNode:
		return r.read(y.Alias, depth+1)
	case yaml.MappingNode:
		return r.mapping(y, depth)
	case yaml.SequenceNode:
		return newList(origin, y.Content, func(_ int, item *yaml.Node) (*node, error) { return r.read(item, depth+1) })
	default:
		return yamlScalar(y, origin)
	}
}

// yamlTagKinds has the tags that are supported.
var yamlTagKinds = map[string]kind{
	"!!str": kindString, "!!int": kindNumber, "!!float": kindNumber, "!!bool": kindBool, "!!null": kindNull,
	"!!map": kindPlain, "!!seq": kindPlain, "!!timestamp": kindPlain,
}

func yamlScalar(y *yaml.Node, origin Origin) (*node, error) {
	n := &node{Origin: origin, kind: kindPlain, text: y.Value}
	switch {
	case y.Style&yaml.TaggedStyle != 0:
		n.kind = yamlTagKinds[y.Tag]
	case y.Style != 0:
		n.kind = kindString
	case y.Anchor != "" && y.Value == "":
		return nil, origin.errorf("this anchor has no value; quote a value that starts with &")
	case y.ShortTag() == "!!null":
		n.kind = kindNull
	}
	return n, nil
}

func (r *yamlReader) mapping(y *yaml.Node, depth int) (*node, error) {
	mapping := newMap(Origin{r.name, y.Line})
	var inherited []*node
	for i := 0; i < len(y.Content); i += 2 {
		key, line := y.Content[i], y.Content[i].Line
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		value, err := r.read(y.Content[i+1], depth+1)
		switch {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode:
			err = Origin{r.name, line}.errorf("a key must be a string; quote a value that starts with {{")
		case y.Style&yaml.FlowStyle != 0 && value.kind == kindNull && y.Content[i+1].Value == "":
			// {size:1} is one such key, which a merge would drop.
			err = Origin{r.name, line}.errorf("a key in { } has no value; write {key: value} " +
				"with a space after the colon, quote a value that holds a comma, or write null")
		case key.ShortTag() != "!!merge":
			err = mapping.set(key.Value, line, value)
		case value.kind == kindList:
			inherited = append(inherited, value.items...)
		default:
			inherited = append(inherited, value)
		}
		if err != nil {
			return nil, err
		}
	}
	// YAML's own << is shallow: a map's own keys win, and then the first that it inherits.
	for _, parent := range inherited {
		if parent.kind != kindMap {
			return nil, mapping.errorf("<< takes a map or a list of maps")
		}
		for key, value := range parent.fields {
			if mapping.fields[key] == nil {
				mapping.fields[key] = value
			}
		}
	}
	return mapping, nil
}
