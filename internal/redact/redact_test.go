package redact_test

import (
	"slices"
	"testing"

	"github.com/tfguard/tfguard/internal/redact"
)

func TestRedact(t *testing.T) {
	secrets := redact.Secrets{}.With("hunter2", "hunter2-longer", "tive", "no", "")
	for text, want := range map[string]string{
		"a hunter2 and hunter2-longer": "a (sensitive) and (sensitive)",
		"no":                           "(sensitive)",
		`say "no"`:                     "say (sensitive)",
		"no, nothing":                  "no, nothing",
		"":                             "",
	} {
		if got := secrets.Redact(text); got != want || secrets.In(text) != (text != want) {
			t.Errorf("%q became %q, and In is %t", text, got, secrets.In(text))
		}
	}
	if got := secrets.RedactWords("no, nothing: hunter2"); got != "(sensitive), nothing: (sensitive)" {
		t.Errorf("RedactWords gives %q", got)
	}
}

func TestWithExactAddsNoForms(t *testing.T) {
	if got := (redact.Secrets{}).WithExact(`a"b`, "hunter2", `a"b`); !slices.Equal(got, []string{"hunter2", `a"b`}) {
		t.Errorf("got %q", got)
	}
}

func TestScalars(t *testing.T) {
	if got := redact.Scalars([]byte(`{"a": ["x", 1.5, true, null], "b": {"c": "\u003c"}}`)); !slices.Equal(got, []string{"x", "1.5", "<"}) {
		t.Errorf("got %q", got)
	}
}
