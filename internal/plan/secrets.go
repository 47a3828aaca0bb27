package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfguard/tfguard/internal/redact"
)

// Secrets returns the values of the root module's sensitive variables, in every form
// that redact knows. The plan leaves these unmarked in attributes that are derived from them.
func (p *Plan) Secrets() (redact.Secrets, error) { return p.secrets() }

func (p *Plan) readSecrets() (redact.Secrets, error) {
	values, err := p.variableValues()
	return redact.Secrets{}.With(values...), err
}

func (p *Plan) readSensitiveVariables() (redact.Secrets, error) {
	var declared map[string]declaredVariable
	var given map[string]struct {
		Value jsontext.Value `json:"value"`
	}
	if err := cmp.Or(p.decode(p.declaredVariables, &declared), p.decode(p.variables, &given)); err != nil {
		return nil, fmt.Errorf("read the plan's variables: %w", err)
	}
	var found []string
	for name, variable := range declared {
		found = append(found, variable.secrets(given[name].Value)...)
	}
	return redact.Secrets{}.WithExact(found...), nil
}

type declaredVariable struct {
	Sensitive bool           `json:"sensitive"`
	Default   jsontext.Value `json:"default"`
}

func (v declaredVariable) secrets(value jsontext.Value) []string {
	if !v.Sensitive {
		return nil
	}
	return slices.Concat(redact.Scalars(v.Default), redact.Scalars(value))
}
