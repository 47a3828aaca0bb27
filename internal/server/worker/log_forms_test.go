package worker

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/policy/fixture"
	"github.com/tfguard/tfguard/internal/testenv"
)

func TestLogsRulesRegoAndFixturesMaskTheSameForms(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "tfguard.hcl"), "rule \"r\" {\neffect = \"warn\"\nmessage = after.copy\n}")
	testenv.WriteFile(t, filepath.Join(dir, "policy", "p.rego"),
		"package main\nwarn contains input.resource_changes[0].change.after.copy if true")
	rules, err := policy.Load("", dir)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ secret, form string }{
		"plain":      {"hunter2", "hunter2"},
		"base64":     {"hunter2", "aHVudGVyMg=="},
		"Go":         {"hun\ater2", `hun\ater2`},
		"JSON":       {"hun<ter2", `hun\u003cter2`},
		"HCL":        {"hun${ter2}", "hun$${ter2}"},
		"normalised": {"hunte\u0301r2", "hunt\u00e9r2"},
		"one line":   {"first\n  hun ter2", "hun ter2"},
		"one word":   {"my hunter22 here", "hunter22"},
		"JSON part":  {`{"key": "hunter2"}`, "hunter2"},
	} {
		t.Run(name, func(t *testing.T) {
			printed := map[string]string{}
			log := newRunLog(0, func(_ int64, lines []byte) { printed["the log"] += string(lines) })
			log.hide(c.secret)
			fmt.Fprintln(log, "it is", c.form)
			log.Close()

			secret, _ := json.Marshal(c.secret)
			copied, _ := json.Marshal("it is " + c.form)
			file, err := plan.Decode(strings.NewReader(fmt.Sprintf(`{
				"resource_changes": [{"address": "a.b", "change": {"actions": ["create"], "after": {"copy": %s}}}],
				"output_changes": {"o": {"actions": ["create"], "after": %s, "after_sensitive": true}}}`, copied, secret)))
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			judged, err := rules.Judge(t.Context(), policy.Intent{}, file)
			if err != nil || len(judged.Findings) != 2 {
				t.Fatalf("%+v, %v", judged, err)
			}
			for _, f := range judged.Findings {
				printed[f.Rule] = f.Message
			}
			made, err := fixture.Make(file, false)
			if err != nil {
				t.Fatal(err)
			}
			_, after, _ := strings.Cut(string(made), `"copy"`)
			printed["the fixture"], _, _ = strings.Cut(after, "\n")

			for place, text := range printed {
				if !strings.Contains(text, "(sensitive") || strings.Contains(text, "hun") {
					t.Errorf("%s has %q", place, text)
				}
			}
		})
	}
}
