package plan

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfguard/tfguard/internal/redact"
)

// AllSecrets returns every value that the plan marks sensitive anywhere, and
// those of the sensitive variables of every module, in every form that redact
// knows. It reads the whole plan again, and nothing is cached.
func (p *Plan) AllSecrets() (redact.Secrets, error) {
	secrets, err := p.Secrets()
	if err != nil {
		return nil, err
	}
	var configuration struct {
		Root configModule `json:"root_module"`
	}
	if p.configuration.length > 0 && json.UnmarshalRead(p.Configuration(), &configuration, Lenient()) != nil {
		// The decoder's own message can quote a secret.
		return nil, errors.New("find the plan's secrets: its configuration is not as the engine writes it")
	}
	s := markScanner{newScanner(p.source, p.whole.offset), configuration.Root.secrets(nil)}
	s.members(s.section)
	if s.err != nil {
		return nil, fmt.Errorf("find the plan's secrets: %w", s.err)
	}
	return secrets.With(s.found...), nil
}

// markScanner collects the strings and numbers that a plan marks sensitive, one resource or output at a time.
type markScanner struct {
	*scanner
	found []string
}

func (s *markScanner) section(name []byte) {
	switch string(name) {
	case "resource_changes", "resource_drift", "deferred_changes", "action_invocations", "resources":
		s.array(s.entry)
	case "output_changes", "outputs":
		s.members(func([]byte) { s.entry() })
	case "planned_values", "prior_state", "values", "root_module":
		s.members(s.section)
	case "child_modules":
		s.array(func() { s.members(s.section) })
	default:
		s.skip()
	}
}

func (s *markScanner) entry() {
	if s.expect('{', "an object") {
		s.collect(&tree{raw: s.value()})
	}
}

// marksOf names, for each field that has values, the field that has their sensitive marks.
var marksOf = map[string]string{
	"before": "before_sensitive", "after": "after_sensitive", "values": "sensitive_values",
	"value": "sensitive", "config_values": "config_sensitive",
}

func (s *markScanner) collect(entry *tree) {
	if !entry.is('{') || !entry.mayHaveTrue() {
		return
	}
	for values, marks := range marksOf {
		entry.field(values).eachMarked(entry.field(marks), func(t *tree) { s.found = append(s.found, t.text()) })
	}
	s.collect(entry.field("resource_change"))
	s.collect(entry.field("change"))
}

type configModule struct {
	Variables map[string]declaredVariable `json:"variables"`
	Outputs   map[string]struct {
		Sensitive  bool     `json:"sensitive"`
		Expression constant `json:"expression"`
	} `json:"outputs"`
	Calls map[string]struct {
		Arguments map[string]constant `json:"expressions"`
		Module    configModule        `json:"module"`
	} `json:"module_calls"`
}

type constant struct {
	Value jsontext.Value `json:"constant_value"`
}

func (m configModule) secrets(arguments map[string]constant) (found []string) {
	for name, variable := range m.Variables {
		found = append(found, variable.secrets(arguments[name].Value)...)
	}
	for _, output := range m.Outputs {
		if output.Sensitive {
			found = append(found, redact.Scalars(output.Expression.Value)...)
		}
	}
	for _, call := range m.Calls {
		found = append(found, call.Module.secrets(call.Arguments)...)
	}
	return found
}
