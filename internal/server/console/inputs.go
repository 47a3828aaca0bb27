package console

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/api"
)

// An input is a variable in a cluster's form.
type input struct {
	api.Variable
	Name    string
	Current json.RawMessage // nil if the template decides
	// Since is the version that brings a variable which the cluster's version lacks.
	Since int
	typed string
}

// Typed returns what to put back into a refused form, which is never a secret.
func (in input) Typed() string {
	if in.Sensitive {
		return ""
	}
	return in.typed
}

func inputsOf(v *visit, cluster api.Cluster, current, newest api.Template) []input {
	declared := map[string]api.Variable{}
	maps.Copy(declared, newest.Variables)
	maps.Copy(declared, current.Variables)
	var inputs []input
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		in := input{
			Variable: declared[name], Name: name, Current: cluster.Variables[name], typed: v.field("var." + name),
		}
		in.Sensitive = in.Sensitive || newest.Variables[name].Sensitive
		if _, known := current.Variables[name]; !known {
			in.Since = newest.Version
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// patchOf reads the fields that were filled in: a string as it was typed, and any other type as JSON.
func patchOf(inputs []input) (api.Variables, error) {
	patch := api.Variables{}
	for _, in := range inputs {
		raw := json.RawMessage(strings.TrimSpace(in.typed))
		if len(raw) == 0 {
			continue
		}
		switch {
		case in.Type != "string" && json.Valid(raw):
			patch[in.Name] = raw
		case in.Type == "string", in.Type == "any" && !strings.ContainsAny(string(raw[:1]), `[{"`):
			patch[in.Name], _ = json.Marshal(in.typed) // a string always encodes
		default:
			return nil, api.Problemf(http.StatusUnprocessableEntity,
				`%s has the type %s, so write its value as JSON, such as 3, true, ["a"] or {"a": 1}`, in.Name, in.Type)
		}
	}
	return patch, nil
}
