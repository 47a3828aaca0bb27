package plan_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfguard/tfguard/internal/plan"
)

const deletion = `{"format_version":"1.2","resource_changes":[{"address":"a.b","change":{"actions":["delete"],"before":{"id":"é-1"}}}]}`

func decode(t *testing.T, text string) *plan.File {
	t.Helper()
	file, err := plan.Decode(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

// bothWays reads the text as a file and as a stream.
func bothWays(t *testing.T, text string, check func(*plan.File, error)) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plan.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	check(plan.Open(path))
	check(plan.Decode(iotest.HalfReader(strings.NewReader(text))))
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

func TestPlansAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"BOM":              "\uFEFF" + deletion,
		"UTF-16LE":         utf16(unicode.LittleEndian, unicode.UseBOM, deletion+"\r\n"),
		"UTF-16BE":         utf16(unicode.BigEndian, unicode.UseBOM, deletion),
		"UTF-16, no BOM":   utf16(unicode.LittleEndian, unicode.IgnoreBOM, deletion),
		"CRLF and spaces":  strings.NewReplacer(",", " ,\r\n\t", ":", " : ").Replace(deletion),
		"escaped":          strings.NewReplacer("actions", `\u0061ctions`, "delete", `d\u0065lete`).Replace(deletion),
		"CI wrapper":       "[command]terraform show -json p\n" + deletion + "\n::debug::stdout: " + deletion + "\n::debug::exitcode: 0\n",
		"after a harmless": `{"planned_values":{}}` + "\n\uFEFF" + deletion,
		"past the memory":  `{"padding":"` + strings.Repeat("x", 9<<20) + `",` + deletion[1:],
		"nested 1,000":     `{"x":` + strings.Repeat("[", 999) + strings.Repeat("]", 999) + "," + deletion[1:],
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, text, func(file *plan.File, err error) {
				if err != nil {
					t.Fatal(err)
				}
				defer file.Close()
				d, err := file.Plans[len(file.Plans)-1].Changes[0].Diff()
				identity := d.Identity()
				if file.Summary() != (plan.Summary{Delete: 1}) || identity != "id é-1" || err != nil {
					t.Errorf("got %+v of %q (%v)", file.Summary(), identity, err)
				}
			})
		})
	}
}

func TestWhatIsNotAPlanIsNamed(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	change := func(body string) string { return `{"resource_changes":[{"address":"a.b","change":` + body + `}]}` }
	for _, c := range []struct{ text, want string }{
		{"", "is empty"},
		{"\uFEFF \n::debug::exitcode: 1\n", "is empty"},
		{deletion[:60], "cut off"},
		{deletion + deletion[:60], "after plan 1: the file is cut off"},
		{deletion + "\nCANARY", "stray text follows the plan on line 2"},
		{deletion + "\n::error::Terraform exited with code 1.", "stray text"},
		{"{\n\"a\": CANARY}", "damaged on line 2"},
		{`{"resource_changes":[],}`, "damaged"},
		{`{"version":4,"lineage":"x","resources":[]}`, "a state file"},
		{`{"format_version":"1.0","values":{"root_module":{}}}`, "a state file"},
		{`{"format_version":"1.0"}`, "an empty state"},
		{`{"@level":"info","type":"version"}`, "`plan -json`"},
		{"\nTerraform will perform the following actions:", "human-readable plan"},
		{"\nError: Failed to read the given file", "error message"},
		{"PK\x03\x04", "binary plan"},
		{"\x1f\x8b\x08\x00", "compressed"},
		{"[" + deletion + "]", "array"},
		{`{"plan":` + deletion + `}`, "other JSON"},
		{`{"resource_changes":null}`, "other JSON"},
		{`{"resource_changes":{}}`, "is not a list"},
		{`{"resource_changes":[],"errored":"true"}`, "not true or false"},
		{change(`{"actions":"delete"}`), "is not a list"},
		{change(`{"actions":["delete"],"actions":["create"]}`), "ambiguous"},
		{deletion[:len(deletion)-1] + `,"resource_changes":[]}`, "ambiguous"},
		{`{"planned_values":{},"Resource_Changes":[]}`, "ambiguous"},
		{`{"planned_values":{},"reſource_changes":[]}`, "ambiguous"},
		{`{"planned_values":{"root_module":{"child_modules":[{"resources":[{"mode":"data"},{}]}]}}}`, "stripped"},
		{`{"format_version":"2.0","resource_changes":[]}`, `"2.0"`},
		{`{"format_version":"10.1","resource_changes":[]}`, `"10.1"`},
		{`{"resource_changes":[],"x":` + nested(1000) + `}`, "deeper than 1000"},
		{change(`{"actions":["create"],"after":` + nested(997) + `}`), "deeper than 1000"},
		{change(`{"actions":["create"],"after":` + strings.Repeat("[", 1e6)), "deeper than 1000"},
	} {
		bothWays(t, c.text, func(_ *plan.File, err error) {
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "CANARY") {
				t.Errorf("%.80q: got %v, want %q", c.text, err, c.want)
			}
		})
	}
}

func TestAFileOver2GiBIsNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.json")
	if err := errors.Join(os.WriteFile(path, []byte(deletion), 0o600), os.Truncate(path, 2<<30+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := plan.Open(path); err == nil || !strings.Contains(err.Error(), "2 GiB") {
		t.Fatalf("got %v", err)
	}
}

func TestAStreamThatFailsAfterAWholePlanIsAnError(t *testing.T) {
	broken := errors.New("the connection broke")
	for _, text := range []string{deletion, deletion + "\n", deletion[:40]} {
		if _, err := plan.Decode(io.MultiReader(bytes.NewBufferString(text), iotest.ErrReader(broken))); !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}
	}
}

func TestActions(t *testing.T) {
	for verbs, want := range map[string]plan.Action{
		`"create"`: plan.Create, `"update"`: plan.Update, `"read"`: plan.Read, `"delete"`: plan.Delete,
		`"delete","create"`: plan.Replace, `"create","delete"`: plan.Replace,
		`"forget"`: plan.Forget, `"forget","create"`: plan.Forget, `"create","forget"`: plan.Forget,
		``: plan.Unknown, `null`: plan.Unknown, `"Delete"`: plan.Unknown, `"open"`: plan.Unknown, `"create","update"`: plan.Unknown,
		`"forget","delete"`: plan.Unknown, `"forget","shred"`: plan.Unknown, `"no-op","delete"`: plan.Unknown,
	} {
		text := fmt.Sprintf(`{"resource_changes":[{"address":"module.m[\"a.b\"].disk.d[\"].x\"]","change":{"actions":[%s]}}]}`, verbs)
		if c := decode(t, text).Plans[0].Changes[0]; c.Action != want || c.Type != "disk" || !c.Managed() {
			t.Errorf("[%s]: got %+v, want a managed disk with action %s", verbs, c, want)
		}
	}
}
