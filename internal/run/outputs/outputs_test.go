package outputs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/tfguard/tfguard/internal/run/outputs"
	"github.com/tfguard/tfguard/internal/testenv"
)

// awkward holds strings that some consumer would run, expand or take for another type.
var awkward = []string{
	"{{ 7 * 7 }}", "{% if true %}x{% endif %}", "a{# gone #}b", "#jinja2:variable_start_string:'[%'\n[% 1 }}", "{{ a }}: 1",
	"$(echo ran)", "`echo ran`", "$HOME ${HOME} ~", "it's", `it's "$x" \`, `a\nb`, "two\nlines\n", " padded ", "", "#", "a\r\x1b[31m\u0085\u2028😀",
	"no", "y", "null", "~", "123", "0755", "1.10", "12:30", "2024-01-02", "=", "<<", "*a", "!tag", "---", "[1, 2]", strings.Repeat("long  line ", 30),
}

func marshal[T any](t *testing.T, value T) json.RawMessage {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func encode(t *testing.T, format outputs.Format, o outputs.Outputs) string {
	t.Helper()
	data, err := format.Encode(o, outputs.Options{Cluster: "Prod_EU.1"})
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func run(t *testing.T, dir, tool string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, tool), args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(testenv.Environ(t), "LC_ALL=C.UTF-8"), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", tool, err, out, &stderr)
	}
	return out
}

func readFile(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// document is the awkward strings as values and as keys.
type document struct {
	List   []string          `json:"list" yaml:"list"`
	Keys   map[string]string `json:"keys" yaml:"keys"`
	Number json.Number       `json:"number" yaml:"number"`
	Flag   bool              `json:"flag" yaml:"flag"`
}

func awkwardDocument() document {
	d := document{List: awkward, Keys: map[string]string{}, Number: "123456789012345678901234567890", Flag: true}
	for _, text := range awkward {
		d.Keys[text] = text
	}
	return d
}

func TestShellsReadDotenvAsText(t *testing.T) {
	t.Parallel()
	o := outputs.Outputs{"a-list": {Value: json.RawMessage("[\n 1, \"$x\"\n]")}}
	script := `. ./out.env; printf '%s\0' "$a_list"`
	for i, text := range awkward {
		o[fmt.Sprint("v", i)] = outputs.Output{Value: marshal(t, text)}
		script += fmt.Sprintf(` "$v%d"`, i)
	}
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "out.env"), encode(t, outputs.Dotenv, o))
	for _, shell := range []string{"sh", "bash"} {
		got := strings.Split(strings.TrimSuffix(string(run(t, dir, shell, "-euc", script)), "\x00"), "\x00")
		if diff := cmp.Diff(append([]string{`[1,"$x"]`}, awkward...), got); diff != "" {
			t.Error(shell, diff)
		}
	}
}

func TestAnsibleReadsValuesAsText(t *testing.T) {
	t.Parallel()
	dir, want := t.TempDir(), awkwardDocument()
	testenv.WriteFile(t, filepath.Join(dir, "vars.yaml"), encode(t, outputs.Ansible, outputs.Outputs{"the-data": {Value: marshal(t, want)}}))
	testenv.WriteFile(t, filepath.Join(dir, "seen.j2"), "{{ the_data | to_json }}")
	testenv.WriteFile(t, filepath.Join(dir, "play.yaml"), `
- hosts: localhost
  connection: local
  gather_facts: false
  vars_files: [vars.yaml]
  tasks:
    - template: {src: seen.j2, dest: ./seen.json}
`)
	run(t, dir, "ansible-playbook", "play.yaml")
	var got document
	if err := json.Unmarshal(readFile(t, dir, "seen.json"), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestYAMLAndJSONHoldTheSameData(t *testing.T) {
	want := map[string]document{"on": awkwardDocument()}
	for format, unmarshal := range map[outputs.Format]func([]byte, any) error{outputs.JSON: json.Unmarshal, outputs.YAML: yaml.Unmarshal} {
		var got map[string]document
		err := unmarshal([]byte(encode(t, format, outputs.Outputs{"on": {Value: marshal(t, want["on"])}})), &got)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(format, err, diff)
		}
	}
}

func TestConfigMapHoldsOnlyStrings(t *testing.T) {
	got := encode(t, outputs.ConfigMap, outputs.Outputs{"port": {Value: marshal(t, 80)}, "on": {Value: marshal(t, true)}, "ips": {Value: marshal(t, []string{"a"})}})
	want := `apiVersion: v1
kind: ConfigMap
metadata:
  name: prod-eu-1-outputs
data:
  ips: "[\"a\"]"
  "on": "true"
  port: "80"
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSensitiveOutputsNeedAsking(t *testing.T) {
	o := outputs.Outputs{"password": {Value: marshal(t, "CANARY"), Sensitive: true}}
	for _, name := range outputs.Formats() {
		for _, asked := range []bool{false, true} {
			data, err := outputs.Format(name).Encode(o, outputs.Options{Sensitive: asked})
			if err != nil || strings.Contains(string(data), "CANARY") != (asked && name != "configmap") {
				t.Errorf("%s, asked %v: got %s, %v", name, asked, data, err)
			}
		}
	}
}

func TestWhatAFormatCannotHoldIsAnError(t *testing.T) {
	one := outputs.Output{Value: marshal(t, 1)}
	for _, c := range []struct {
		format  outputs.Format
		outputs outputs.Outputs
		want    string
	}{
		{outputs.Dotenv, outputs.Outputs{"a-b": one, "a_b": one}, "would both be the variable a_b"},
		{outputs.Dotenv, outputs.Outputs{"a;b": one}, "cannot be a variable"},
		{outputs.Ansible, outputs.Outputs{"größe": one}, "cannot be a variable"},
		{outputs.Dotenv, outputs.Outputs{"a": {Value: marshal(t, "\x00")}}, "NUL"},
		{outputs.ConfigMap, outputs.Outputs{"größe": one}, "cannot be a ConfigMap's key"},
		{outputs.ConfigMap, outputs.Outputs{"a": {Value: marshal(t, strings.Repeat("x", 1<<20+1))}}, "1 MiB"},
	} {
		if _, err := c.format.Encode(c.outputs, outputs.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestStateAndEngineGiveTheSameOutputs(t *testing.T) {
	t.Parallel()
	for _, engine := range testenv.Engines() {
		dir := t.TempDir()
		testenv.WriteFile(t, filepath.Join(dir, "main.tf"), `
output "big" { value = { n = [1e30, 0.1] } }
output "password" {
  value     = "CANARY"
  sensitive = true
}`)
		run(t, dir, engine, "apply", "-auto-approve")
		printed, errPrinted := outputs.Parse(run(t, dir, engine, "output", "-json"))
		stored, errStored := outputs.FromState(readFile(t, dir, "terraform.tfstate"))
		if errPrinted != nil || errStored != nil {
			t.Fatal(errPrinted, errStored)
		}
		for _, o := range []outputs.Outputs{printed, stored} {
			if got := encode(t, outputs.Dotenv, o); got != `big='{"n":[1000000000000000000000000000000,0.1]}'`+"\n" {
				t.Errorf("%s: got %s", engine, got)
			}
		}
	}
}

func TestUnreadableStateIsNotEmpty(t *testing.T) {
	for _, state := range []string{`{"version":3,"modules":[]}`, `{"encrypted_data":"x"}`, `{"version":4,"outputs":{"a":{}}}`, "CANARY"} {
		if _, err := outputs.FromState([]byte(state)); err == nil {
			t.Errorf("%s was read", state)
		}
	}
	if o, err := outputs.FromState(nil); err != nil || encode(t, outputs.YAML, o) != "{}\n" {
		t.Errorf("no state gave %v, %v", o, err)
	}
}
