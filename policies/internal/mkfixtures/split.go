package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// writeFixtures splits a plan into refused.json, warned.json and allowed.json
// by the first word of each case's key, so that each has a verdict of its own.
// A change takes one line, which keeps the files small and their diffs local.
func writeFixtures(planJSON []byte, dir string) error {
	var plan struct {
		FormatVersion    string            `json:"format_version"`
		TerraformVersion string            `json:"terraform_version"`
		Changes          []json.RawMessage `json:"resource_changes"`
	}
	if err := json.Unmarshal(planJSON, &plan); err != nil {
		return err
	}
	lines := map[string][]string{"refused": nil, "warned": nil, "allowed": nil}
	for _, raw := range plan.Changes {
		outcome, err := outcomeOf(raw)
		if err != nil {
			return err
		}
		if _, ok := lines[outcome]; !ok {
			return fmt.Errorf("a case's key starts with %q, not with refused, warned or allowed", outcome)
		}
		var line bytes.Buffer
		if err := json.Compact(&line, raw); err != nil {
			return err
		}
		lines[outcome] = append(lines[outcome], line.String())
	}
	for outcome, changes := range lines {
		text := fmt.Sprintf(
			"{\"format_version\":%q,\"terraform_version\":%q,\"planned_values\":{},\"resource_changes\":[\n%s\n]}\n",
			plan.FormatVersion, plan.TerraformVersion, strings.Join(changes, ",\n"))
		if err := os.WriteFile(filepath.Join(dir, outcome+".json"), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// outcomeOf reads a case's intended outcome from its key. A case that is not
// an update would pass as a near miss without meeting any rule.
func outcomeOf(raw json.RawMessage) (string, error) {
	var resource struct {
		Address string `json:"address"`
		Change  struct {
			Actions []string `json:"actions"`
		} `json:"change"`
	}
	if err := json.Unmarshal(raw, &resource); err != nil {
		return "", err
	}
	if !slices.Equal(resource.Change.Actions, []string{"update"}) {
		return "", fmt.Errorf("%s plans as %v, not as an update", resource.Address, resource.Change.Actions)
	}
	_, key, _ := strings.Cut(resource.Address, `["`)
	outcome, _, _ := strings.Cut(key, "_")
	return outcome, nil
}
