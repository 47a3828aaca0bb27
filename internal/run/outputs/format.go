package outputs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Format is a way to write outputs.
type Format string

// The formats.
const (
	JSON      Format = "json"
	YAML      Format = "yaml"
	Ansible   Format = "ansible"
	ConfigMap Format = "configmap"
	Dotenv    Format = "dotenv"
)

// Formats lists the names of the formats.
func Formats() []string {
	return []string{string(JSON), string(YAML), string(Ansible), string(ConfigMap), string(Dotenv)}
}

// ParseFormat checks the name of a format.
func ParseFormat(name string) (Format, error) {
	if !slices.Contains(Formats(), name) {
		return "", fmt.Errorf("there is no output format %q: use %s", name, strings.Join(Formats(), ", "))
	}
	return Format(name), nil
}

// ContentType returns the format's media type, for HTTP.
func (f Format) ContentType() string {
	switch f {
	case JSON:
		return "application/json"
	case Dotenv:
		return "text/plain; charset=utf-8"
	default:
		return "application/yaml"
	}
}

// Options says what to write.
type Options struct {
	// Cluster gives a ConfigMap its name.
	Cluster string
	// Sensitive includes sensitive outputs, in any format but ConfigMap.
	Sensitive bool
}

// Withheld lists the sensitive outputs that Encode leaves out.
func (f Format) Withheld(o Outputs, options Options) []string {
	if options.Sensitive && f != ConfigMap {
		return nil
	}
	return slices.DeleteFunc(o.names(), func(name string) bool { return !o[name].Sensitive })
}

// Encode returns the outputs as one document. It fails if the format cannot hold one of them.
func (f Format) Encode(o Outputs, options Options) ([]byte, error) {
	shown := maps.Clone(o)
	for _, name := range f.Withheld(o, options) {
		delete(shown, name)
	}
	switch f {
	case YAML:
		return encodeYAML(shown)
	case Ansible:
		return encodeAnsible(shown)
	case ConfigMap:
		return encodeConfigMap(shown, options.Cluster)
	case Dotenv:
		return encodeDotenv(shown)
	default:
		return encodeJSON(shown)
	}
}

func encodeJSON(o Outputs) ([]byte, error) {
	values := make(map[string]json.RawMessage, len(o))
	for name, output := range o {
		values[name] = output.Value
	}
	data, err := json.MarshalIndent(values, "", "  ")
	return append(data, '\n'), err
}

// asVariables renames the outputs to what shells and Ansible accept as variables: a dash becomes an underscore.
func asVariables(o Outputs) (Outputs, error) {
	renamed, from := Outputs{}, map[string]string{}
	for _, name := range o.names() {
		if !isName(name) {
			return nil, fmt.Errorf("the output %q cannot be a variable: name it with ASCII letters, digits, _ and -",
				name)
		}
		variable := strings.ReplaceAll(name, "-", "_")
		if other, taken := from[variable]; taken {
			return nil, fmt.Errorf("the outputs %q and %q would both be the variable %s: rename one",
				other, name, variable)
		}
		renamed[variable], from[variable] = o[name], name
	}
	return renamed, nil
}

func isName(name string) bool {
	const first = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return strings.IndexAny(name, first) == 0 && strings.Trim(name, first+"0123456789-") == ""
}
