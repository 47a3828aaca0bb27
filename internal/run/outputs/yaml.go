package outputs

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfguard/tfguard/internal/text/yamltext"
)

func encodeYAML(o Outputs) ([]byte, error) {
	root, err := yamlTree(o)
	if err != nil {
		return nil, err
	}
	return yamltext.Encode(root)
}

// encodeAnsible writes a variables file.
func encodeAnsible(o Outputs) ([]byte, error) {
	o, err := asVariables(o)
	if err != nil {
		return nil, err
	}
	root, err := yamlTree(o)
	if err != nil {
		return nil, err
	}
	markUnsafe(root)
	return yamltext.Encode(root)
}

// markUnsafe keeps Ansible from running a string as a template. Only strings that
// could be one get the tag, because Ansible reads !unsafe "123" as a number.
func markUnsafe(n *yaml.Node) {
	for _, opening := range []string{"{{", "{%", "{#", "#jinja2:"} {
		if strings.Contains(n.Value, opening) {
			n.Tag = "!unsafe"
		}
	}
	for _, child := range n.Content {
		markUnsafe(child)
	}
}

func yamlTree(o Outputs) (*yaml.Node, error) {
	data, err := encodeJSON(o)
	if err != nil {
		return nil, err
	}
	return yamltext.FromJSON(data)
}
