package addr_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfguard/tfguard/internal/plan/addr"
	"github.com/tfguard/tfguard/internal/testenv"
)

func TestParse(t *testing.T) {
	const text = `module.m["a.b"].data.disk.d["\"].x"]`
	a := addr.Parse(text)
	module, resource := a.Split()
	got := []string{a.String(), a.Block(), a.WithKeys(2), a.Type(), a.Key(), module.String(), resource.Block()}
	want := []string{
		text, "module.m.data.disk.d", `module.m["a.b"].data.disk.d`, "disk", `["\"].x"]`, `module.m["a.b"]`, "data.disk.d",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	for _, text := range []string{"", "a", `local.x[0]["y"].z`, `a.b["cut off`} {
		if got := addr.Parse(text).String(); got != text {
			t.Errorf("%q came back as %q", text, got)
		}
	}
}

func TestCompare(t *testing.T) {
	want := []string{"a.b", "a.b[2]", "a.b[10]", "a.c"}
	if got := slices.SortedFunc(slices.Values([]string{"a.c", "a.b[10]", "a.b", "a.b[2]"}), addr.Compare); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

const awkwardKeys = `
resource "terraform_data" "counted" { count = 1 }
resource "terraform_data" "single" {}
resource "terraform_data" "keyed" {
  for_each = toset([
    "$${x}", "%%{y}", "$$ {", "${"$"}$${z}", "a\"b\\c", "\n\t\r", "\u0007\u007f\u00a0\u2028", "é😀<&>", "\U000E0001", "a].b", "",
  ])
}`

func TestAddressesAreBuiltAsTheEnginesPrintThem(t *testing.T) {
	for _, engine := range testenv.Engines() {
		t.Run(engine, func(t *testing.T) {
			dir := t.TempDir()
			testenv.WriteFile(t, filepath.Join(dir, "main.tf"), awkwardKeys)
			run := func(args ...string) []byte {
				cmd := exec.Command(testenv.Tool(t, engine), args...)
				cmd.Dir, cmd.Env = dir, testenv.Environ(t)
				out, err := cmd.Output()
				if err != nil {
					t.Fatalf("%s: %v", args[0], err)
				}
				return out
			}
			run("plan", "-out=tfplan")
			var shown struct {
				Changes []struct {
					Address, Type, Name string
					Index               json.RawMessage
				} `json:"resource_changes"`
			}
			if err := json.Unmarshal(run("show", "-json", "tfplan"), &shown); err != nil || len(shown.Changes) != 13 {
				t.Fatalf("%d changes, %v", len(shown.Changes), err)
			}
			for _, c := range shown.Changes {
				if got := addr.FromState("", c.Type, c.Name, []byte(c.Index)).String(); got != c.Address {
					t.Errorf("FromState gives %s for %s", got, c.Address)
				}
				traversal, _ := hclsyntax.ParseTraversalAbs([]byte(c.Address), "", hcl.InitialPos)
				if got := addr.FromTraversal(traversal).String(); got != c.Address {
					t.Errorf("FromTraversal gives %s for %s", got, c.Address)
				}
				var want string
				isString := json.Unmarshal(c.Index, &want) == nil
				if got, ok := addr.UnquoteKey(addr.Parse(c.Address).Key()); got != want || ok != isString {
					t.Errorf("UnquoteKey gives %q, %t for %s", got, ok, c.Address)
				}
			}
		})
	}
}
