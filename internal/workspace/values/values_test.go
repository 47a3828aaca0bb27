package values_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfguard/tfguard/internal/testenv"
	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace/values"
)

const declarations = `
variable "s" { type = string }
variable "n" { type = number }
variable "b" { type = bool }
variable "a" { type = any }
variable "untyped" {}
variable "names" { type = list(string) }
variable "same" { type = list(any) }
variable "pair" { type = tuple([string, number]) }
variable "pools" { type = map(object({ size = number, image = optional(string), tags = optional(map(string), {}) })) }
variable "secret" {
  type      = map(object({ pin = number }))
  sensitive = true
}
variable "token" {
  type      = string
  ephemeral = true
}
`

func variables(t testing.TB) map[string]tfconfig.Variable {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "main.tf"), declarations)
	m, err := tfconfig.Load(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	return m.Variables
}

// load merges files, given as a name and a content each, in the test's own directory.
func load(t *testing.T, files ...string) (*values.Values, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	var paths []string
	for i := 0; i < len(files); i += 2 {
		testenv.WriteFile(t, files[i], files[i+1])
		paths = append(paths, files[i])
	}
	return values.Load(variables(t), paths)
}

func wantJSON[T any](t *testing.T, got T, want string) {
	t.Helper()
	if data, err := json.Marshal(got); err != nil || string(data) != want {
		t.Errorf("got  %s (%v)\nwant %s", data, err, want)
	}
}

func rawMap(t *testing.T, text string) (raw map[string]json.RawMessage) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &raw); err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestFilesKeepTheirMeaning(t *testing.T) {
	const big = "123456789012345678901234567890"
	for _, c := range [][3]string{
		{"v.yaml", "names: [no, 1.10, 0755, 1e3, 2024-01-02, 12:30, True, 0x1F, " + big + "]",
			`{"names":["no","1.10","0755","1e3","2024-01-02","12:30","True","0x1F","` + big + `"]}`},
		{"v.yaml", "n: " + big + "\nb: no\na: " + big, `{"a":` + big + `,"b":false,"n":` + big + `}`},
		{"v.yaml", "n: 0o755\nb: ON", `{"b":true,"n":493}`},
		{"v.yaml", "n: -1_000", `{"n":-1000}`},
		{"v.yaml", "n: +.5", `{"n":0.5}`},
		{"v.yaml", "n: '42'\nb: 'true'", `{"b":true,"n":42}`},
		{"v.yaml", `a: [1.5, 10, 0, true, "no", 1.2.3, 10.0.0.0/8, 1box, ~, !!str 1.10, y, .env]`,
			`{"a":[1.5,10,0,true,"no","1.2.3","10.0.0.0/8","1box",null,"1.10","y",".env"]}`},
		{"v.yaml", "a: {no: 1, 1.10: 2, null: 3, '<<': 4}", `{"a":{"1.10":2,"\u003c\u003c":4,"no":1,"null":3}}`},
		{"v.yaml", "s: ${file(x)} %{if}", `{"s":"${file(x)} %{if}"}`},
		{"v.YML", "\ufeff---\r\ns: |\r\n  a\r\n  b\r\n---\r\n", `{"s":"a\nb\n"}`},
		{"v.yaml", "\xff\xfes\x00:\x00 \x00\xe9\x00", `{"s":"é"}`},
		{"v.yaml", "s: &v 1.10\nn: *v", `{"n":1.10,"s":"1.10"}`},
		{"v.yaml", "pools:\n  a: &a {size: 1, image: x}\n  b: &b {size: 2}\n  c: {image: z, <<: [*b, *a]}",
			`{"pools":{"a":{"image":"x","size":1},"b":{"size":2},"c":{"image":"z","size":2}}}`},
		{"v.yaml", "", `{}`},
		{"v.yaml", "# nothing yet\n", `{}`},
		{"v.yaml", "---\n", `{}`},
		{"v.json", "\ufeff \r\n", `{}`},
		{"v.tfvars", "# nothing yet", `{}`},
		{"v.tfvars", "s = 01.10\nn = 01.10\nuntyped = 01.5", `{"n":1.10,"s":"01.10","untyped":1.5}`},
		{"v.tfvars.json", `{"//": "note", "s": 1.10, "n": ` + big + `, "a": ["${x}", "no", "\ud83d\ude00\/"]}`,
			`{"a":["${x}","no","😀/"],"n":` + big + `,"s":"1.10"}`},
		{"v.tfvars", "s = 1.10\r\nn = 0755\r\na = [-1, 2 * 3, \"$${x}\", { for k in [\"k\"] : k => true }]\r\nuntyped = <<-E\r\n  x\r\n  E\r\n",
			`{"a":[-1,6,"${x}",{"k":true}],"n":755,"s":"1.10","untyped":"x\n"}`},
	} {
		t.Run(c[1], func(t *testing.T) {
			v, err := load(t, c[0], c[1])
			if err != nil {
				t.Fatal(err)
			}
			wantJSON(t, v.Raw(), c[2])
		})
	}
}

func TestMistakesHaveAPlaceAndNoValue(t *testing.T) {
	bomb := "a:\n  k0: &k0 [x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("  k%d: &k%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*k%d,", i-1), 9))
	}
	for _, c := range [][3]string{
		{"v.yaml", "s: x\npool: null", `v.yaml:2: no variable "pool" is declared; did you mean "pools"?`},
		{"v.yaml", "pools:\n  web:\n    size: 1\n    imgae: x", `v.yaml:4: the type of pools.web has no attribute "imgae"; did you mean "image"?`},
		{"v.yaml", "pools:\n  a.b:\n    image: x", `v.yaml:2: pools["a.b"] lacks the required attribute "size"`},
		{"v.yaml", "secret:\n  CANARY:\n    pin: CANARY", "v.yaml:3: secret must be a number"},
		{"v.yaml", "secret:\n  k:\n    CANARY: 1", "v.yaml:3: the type of secret has no such attribute"},
		{"v.yaml", "s: [CANARY]", "v.yaml:1: s must be a string, not a list"},
		{"v.yaml", "names: CANARY", "v.yaml:1: names must be a list, not a single value"},
		{"v.yaml", "names:\n- a\n- {k: CANARY}", "v.yaml:3: names[1] must be a string, not a map"},
		{"v.yaml", "pair: [a]", "v.yaml:1: pair must have 2 elements, not 1"},
		{"v.yaml", "same: [CANARY, [b]]", "v.yaml:1: the elements of same must all have the same type"},
		{"v.yaml", "b: CANARY", "v.yaml:1: b must be true or false"},
		{"v.yaml", "n: 0755", "v.yaml:1: n has a leading zero"},
		{"v.yaml", "n: .inf", "v.yaml:1: n must be a number"},
		{"v.yaml", "n: 1,5", "v.yaml:1: n must be a number"},
		{"v.json", `{"n": -1E-100000}`, "v.json:1: n is too small"},
		{"v.yaml", "# sizes\n%YAML 1.2\n---\nn: 1e-999", "v.yaml:4: n is too small"},
		{"v.yaml", "n: 1e999999999", "v.yaml:1: n is too large"},
		{"v.yaml", "n: " + strings.Repeat("9", 200), "v.yaml:1: n is too large"},
		{"v.yaml", "untyped: {country: no}", "v.yaml:1: untyped.country has no declared type and could be a word or a boolean"},
		{"v.yaml", "a: 1.10", "v.yaml:1: a has no declared type and would not keep its spelling"},
		{"v.yaml", "a: 0755", "v.yaml:1: a has no declared type and would not keep its spelling"},
		{"v.yaml", "a: 1234e56", "v.yaml:1: a has no declared type and would not keep its spelling"},
		{"v.yaml", "n: 1\ns: *CANARY\nb: true", "v.yaml:2: this is not valid YAML: this alias has no anchor"},
		{"v.yaml", "s: !CANARY", "v.yaml:1: this YAML tag is not supported"},
		{"v.yaml", "s: &CANARY", "v.yaml:1: this anchor has no value"},
		{"v.yaml", "s: {{ CANARY }}", "v.yaml:1: a key must be a string"},
		{"v.yaml", "s: a\na: {size:1}", "v.yaml:2: a key in { } has no value"},
		{"v.yaml", "a: {size = 1}", "v.yaml:1: a key in { } has no value"},
		{"v.yaml", "a: {zones: x,CANARY}", "v.yaml:1: a key in { } has no value"},
		{"v.yaml", "s: a\nn: 1\ns: b", "v.yaml:3: this key is already set on line 1"},
		{"v.yaml", "s: a\n---\nn: 1", "v.yaml:3: a second YAML document"},
		{"v.yaml", "a:\n\tk: 1", "v.yaml:2: this is not valid YAML: indent with spaces"},
		{"v.yaml", "n: 1\na:\n    k: 1\n    l: 2\n  m: CANARY\nb: true", "v.yaml:5: this is not valid YAML"},
		{"v.yaml", "s:\u00a0CANARY\nn: 1", "v.yaml:1: this is not valid YAML: a no-break space"},
		{"v.yaml", "```yaml\nn: 1\n```", "v.yaml:1: this is not valid YAML: remove the Markdown fence"},
		{"v.yaml", "a: &a [*a]", "v.yaml:1: values nest"},
		{"v.yaml", bomb, "aliases expand"},
		{"v.yaml", "a: {<<: 1}", "v.yaml:1: << takes a map"},
		{"v.yaml", "n: 1\ns: caf\xe9", "v.yaml:2: this is not UTF-8"},
		{"v.yaml", "s = \"CANARY\"", "v.yaml:1: a values file maps variable names to values"},
		{"v.json", "{\n\"s\": CANARY\n}", "v.json:2: this is not valid JSON"},
		{"v.json", "{\"s\": \"a\",\n\"s\": \"b\"}", "v.json:2: this key is already set on line 1"},
		{"v.json", `{"a":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}", "v.json:1: values nest"},
		{"v.tfvars", "n = 1\ns = CANARY", "v.tfvars:2: variables not allowed; put text in double quotes"},
		{"v.tfvars", "s = \"CANARY\\q\"", "v.tfvars:1: invalid escape sequence"},
		{"v.tfvars", "pools {\n}", "v.tfvars:1: a .tfvars file holds no blocks"},
		{"v.tfvars", "n = 1/0", "v.tfvars:1: n must be a number"},
		{"v.toml", "", "v.toml: the name of a values file ends in"},
	} {
		t.Run(c[2], func(t *testing.T) {
			_, err := load(t, c[0], c[1])
			if _, ok := errors.AsType[*values.Error](err); !ok || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "CANARY") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestLayersMergeAndExplainThemselves(t *testing.T) {
	v, err := load(t,
		"base.yaml", "s: gone\nnames: [a, b]\npools:\n  web: &p {size: 1, image: x}\n  db: *p\n  old: *p\ntoken: CANARY\nn: replaced before it is typed",
		"more.json", `{"names": ["c"], "s": null, "n": 2, "a": {"k": null}, "secret": {"CANARY": {"pin": 1234}}}`,
		"prod.tfvars", "pools = {\n  web = { size = 3 }\n  old = null\n}")
	if err != nil {
		t.Fatal(err)
	}
	wantJSON(t, v.Raw(), `{"a":{},"n":2,"names":["c"],"pools":{"db":{"image":"x","size":1},"web":{"image":"x","size":3}},"secret":{"CANARY":{"pin":1234}},"token":"CANARY"}`)
	wantJSON(t, v.Masked()["secret"], `"(sensitive)"`)
	wantJSON(t, v.Entries()[6:8], `[{"key":"pools.web.size","value":3,"file":"prod.tfvars","line":2},{"key":"secret","value":"(sensitive)","file":"more.json","line":1}]`)

	text, err := v.YAML(true)
	want := `a: {} # more.json:1
"n": 2 # more.json:1
names: # more.json:1
  - "c"
pools:
  db:
    image: "x" # base.yaml:4
    size: 1 # base.yaml:4
  web:
    image: "x" # base.yaml:4
    size: 3 # prod.tfvars:2
secret: "(sensitive)" # more.json:1
token: "(sensitive)" # base.yaml:7
`
	if diff := cmp.Diff(want, string(text)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAClustersVariablesLieOnTop(t *testing.T) {
	base, err := values.Parse("base.yaml", []byte("pools: {web: {size: 1, image: x}}"))
	if err != nil {
		t.Fatal(err)
	}
	merge := func(text string) (*values.Values, error) {
		top, err := values.JSONLayer("variables", rawMap(t, text))
		if err != nil {
			t.Fatal(err)
		}
		return values.Merge(variables(t), base, top)
	}
	v, err := merge(`{"pools": {"web": {"size": "2"}}}`)
	if err != nil {
		t.Fatal(err)
	}
	wantJSON(t, v.Raw(), `{"pools":{"web":{"image":"x","size":2}}}`)
	if _, err := merge(`{"n": "CANARY"}`); err == nil || err.Error() != "variables: n must be a number" {
		t.Errorf("got %v", err)
	}
}

func TestPatchKeepsLargeNumbers(t *testing.T) {
	got, err := values.Patch(rawMap(t, `{"a":{"b":1,"c":9007199254740993},"s":"x","token":"t","gone":1}`), rawMap(t, `{"a":{"b":null,"d":[null]},"s":null}`))
	if err != nil {
		t.Fatal(err)
	}
	wantJSON(t, got, `{"a":{"c":9007199254740993,"d":[null]},"gone":1,"token":"t"}`)
}

func FuzzMerge(f *testing.F) {
	f.Add("a: &a {k: [1, no]}\nsame: [*a]\nn: 0x1f")
	f.Add(`{"pools": {"web": {"size": 1}}}`)
	f.Add(`a = [for x in [1] : { (x) = -x }]`)
	declared := variables(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"v.yaml", "v.json", "v.tfvars"} {
			layer, err := values.Parse(name, []byte(text))
			if err != nil {
				continue
			}
			if v, err := values.Merge(declared, layer); err == nil {
				if _, err := json.Marshal(v.Raw()); err != nil {
					t.Errorf("%s gave invalid JSON: %v", name, err)
				}
			}
		}
	})
}
