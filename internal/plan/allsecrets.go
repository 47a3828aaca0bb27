package plan

import (
	"errors"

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
	var found []string
	var document struct {
		Changes  []markedEntry `json:"resource_changes"`
		Drift    []markedEntry `json:"resource_drift"`
		Deferred []struct {
			Change markedEntry `json:"resource_change"`
		} `json:"deferred_changes"`
		Invocations []markedEntry          `json:"action_invocations"`
		Outputs     map[string]markedEntry `json:"output_changes"`
		Planned     markedValues           `json:"planned_values"`
		Prior       struct {
			Values markedValues `json:"values"`
		} `json:"prior_state"`
		Configuration struct {
			Root configModule `json:"root_module"`
		} `json:"configuration"`
	}
	readEntry := json.UnmarshalFromFunc(func(dec *jsontext.Decoder, _ *markedEntry) error {
		return readMarked(dec, func(scalar *tree) { found = append(found, scalar.text()) })
	})
	if json.UnmarshalRead(p.JSON(), &document, Lenient(), json.WithUnmarshalers(readEntry)) != nil {
		// The decoder's own message can quote a secret.
		return nil, errors.New("cannot find the plan's secrets: its JSON is not as the engine writes it")
	}
	return secrets.With(append(found, document.Configuration.Root.secrets(nil)...)...), nil
}

// markedEntry is an object with values and their sensitive marks. It stores nothing, so the plan is never in memory.
type markedEntry struct{}

type markedValues struct {
	Outputs map[string]markedEntry `json:"outputs"`
	Root    markedModule           `json:"root_module"`
}

type markedModule struct {
	Resources []markedEntry  `json:"resources"`
	Children  []markedModule `json:"child_modules"`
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

// readMarked reads one markedEntry, and visits its sensitive strings and numbers.
func readMarked(dec *jsontext.Decoder, visit func(scalar *tree)) error {
	var entry struct {
		Change          markedEntry    `json:"change"`
		Before          jsontext.Value `json:"before"`
		BeforeSensitive jsontext.Value `json:"before_sensitive"`
		After           jsontext.Value `json:"after"`
		AfterSensitive  jsontext.Value `json:"after_sensitive"`
		Values          jsontext.Value `json:"values"`
		SensitiveValues jsontext.Value `json:"sensitive_values"`
		Value           jsontext.Value `json:"value"`
		Sensitive       jsontext.Value `json:"sensitive"`
		Config          jsontext.Value `json:"config_values"`
		ConfigSensitive jsontext.Value `json:"config_sensitive"`
	}
	if err := json.UnmarshalDecode(dec, &entry); err != nil {
		return err
	}
	collect := func(value, marks jsontext.Value) { (&tree{raw: value}).eachMarked(&tree{raw: marks}, visit) }
	collect(entry.Before, entry.BeforeSensitive)
	collect(entry.After, entry.AfterSensitive)
	collect(entry.Values, entry.SensitiveValues)
	collect(entry.Value, entry.Sensitive)
	collect(entry.Config, entry.ConfigSensitive)
	return nil
}
