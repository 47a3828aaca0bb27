package yamltext

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v3"
)

const (
	maxAliasBytes = 32 << 20
	// nodeBytes is what a node counts for, apart from its text.
	nodeBytes = 32
)

// ErrAliases says that a few aliases stand for more data than is safe to build.
var ErrAliases = fmt.Errorf("YAML aliases expand to more than %d MB", maxAliasBytes>>20)

// CheckAliases returns ErrAliases, and the line of the alias that passes the limit,
// if the text expands too far. It leaves syntax errors and cycles to the caller's parser.
func CheckAliases(text []byte) (line int, err error) {
	if !bytes.Contains(text, []byte("*")) {
		return 0, nil
	}
	sizes, expanded := map[*yaml.Node]int{}, 0
	var measure func(*yaml.Node) int
	measure = func(n *yaml.Node) int {
		if line > 0 {
			return 0
		}
		if n.Kind == yaml.AliasNode { // its anchor comes first, so it was measured already
			expanded += sizes[n.Alias]
			if expanded > maxAliasBytes {
				line, err = n.Line, ErrAliases
			}
			return sizes[n.Alias]
		}
		size := nodeBytes + len(n.Value)
		for _, child := range n.Content {
			size += measure(child)
		}
		if n.Anchor != "" {
			sizes[n] = size
		}
		return size
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return line, err
		}
		measure(&document)
	}
}
