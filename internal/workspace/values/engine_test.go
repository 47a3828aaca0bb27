package values_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace/values"
)

func TestParseVarAgreesWithTheEngine(t *testing.T) {
	cases := [][2]string{
		{"", `["a"]`}, {"", "1"}, {"type = string", `"1.10" ${x}`}, {"type = number", "0755"}, {"type = number", "1.50"},
		{"type = bool", "1"}, {"type = any", `{a = [1, null], b = null}`}, {"type = list(string)", `[1.10, "a", true]`},
		{"type = map(number)", `{"a": "1"}`}, {"type = string", ""}, {"type = string", "null"}, {"type = list(string)", "null"},
	}
	dir := t.TempDir()
	var config string
	var flags, names []string
	for i, c := range cases {
		config += fmt.Sprintf("variable \"v%d\" {\n%s\n}\n", i, c[0])
		flags = append(flags, fmt.Sprintf("-var=v%d=%s", i, c[1]))
		names = append(names, fmt.Sprintf("var.v%d", i))
	}
	testenv.WriteFile(t, filepath.Join(dir, "main.tf"), config)
	m, err := tfconfig.Load(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	parsed := map[string]json.RawMessage{}
	for i, c := range cases {
		name := fmt.Sprint("v", i)
		if parsed[name], err = values.ParseVar(name, c[1], m.Variables[name]); err != nil {
			t.Fatal(err)
		}
	}
	data, err := json.Marshal(parsed)
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, filepath.Join(dir, "parsed.json"), string(data))

	console := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "terraform"), append([]string{"console"}, args...)...)
		cmd.Dir, cmd.Env = dir, testenv.Environ(t)
		cmd.Stdin = strings.NewReader("jsonencode([" + strings.Join(names, ",") + "])")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	if got, want := console("-var-file=parsed.json"), console(flags...); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestParseVarHidesABadValue(t *testing.T) {
	for _, name := range []string{"n", "b", "names", "secret"} {
		_, err := values.ParseVar(name, "CANARY", variables(t)[name])
		if err == nil || !strings.HasPrefix(err.Error(), "-var "+name+": ") || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
