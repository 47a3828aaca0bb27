package outputs

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfguard/tfguard/internal/text/yamltext"
)

// The limits that Kubernetes sets.
const (
	maxConfigMapBytes = 1 << 20
	maxConfigMapName  = 253
)

func encodeConfigMap(o Outputs, cluster string) ([]byte, error) {
	data, size := mapping(), 0
	for _, name := range o.names() {
		if !isName(name) || len(name) > maxConfigMapName {
			return nil, fmt.Errorf("the output %q cannot be a ConfigMap's key: "+
				"name it with at most %d ASCII letters, digits, _ and -", name, maxConfigMapName)
		}
		text, err := o[name].text()
		if err != nil {
			return nil, err
		}
		size += len(text)
		if size > maxConfigMapBytes {
			return nil, fmt.Errorf("with %q the outputs pass the 1 MiB that a ConfigMap holds", name)
		}
		data.Content = append(data.Content, yamltext.Key(name), yamltext.String(text))
	}
	word := yamltext.Key
	return yamltext.Encode(mapping(
		word("apiVersion"), word("v1"),
		word("kind"), word("ConfigMap"),
		word("metadata"), mapping(word("name"), word(configMapName(cluster))),
		word("data"), data,
	))
}

func mapping(keysAndValues ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: keysAndValues}
}

// configMapName returns CLUSTER-outputs as a DNS name.
func configMapName(cluster string) string {
	words := strings.FieldsFunc(strings.ToLower(cluster), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	return strings.Join(append(words, "outputs"), "-")
}
