package hclfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/text/hclfile"
)

func nest(n int, open, middle, end string) string {
	return strings.Repeat(open, n) + middle + strings.Repeat(end, n)
}

// nestings returns a file for each way to nest n times.
func nestings(n int) map[string]string {
	return map[string]string{
		"parentheses":     "a = " + nest(n, "(", "1", ")"),
		"tuples":          "a = " + nest(n, "[", "1", "]"),
		"objects":         "a = " + nest(n, "{a=", "1", "}"),
		"calls":           "a = " + nest(n, "f(1,", "1", ")"),
		"not":             "a = " + nest(n, "!", "true", ""),
		"minus":           "a = " + nest(n, "-", "1", ""),
		"sums":            "a = " + nest(n, "1+", "1", ""),
		"or on lines":     "a = (" + nest(n, "x ||\n", "x", "") + ")",
		"or in a for":     "a = { # c\n for k in x : k => " + nest(n, "x || # c\n", "x", "") + "}",
		"conditionals":    "a = " + nest(n, "x ? 1 : ", "1", ""),
		"true branches":   "a = " + nest(n, "x ? ", "1", " : 1"),
		"indexes":         "a = " + nest(n, "", "x", "[x]"),
		"splats":          "a = " + nest(n, "", "x", "[*].a"),
		"templates":       "a = " + nest(n, `"${`, "1", `}"`),
		"heredocs":        "a = " + nest(n, "<<E\n${", "1", "}\nE\n"),
		"directives":      `a = "` + nest(n, "%{ if x }%{ else }", "", "%{ endif }") + `"`,
		"blocks":          nest(n, "b {\n", "", "}\n"),
		"chains of pairs": "a = " + nest(min(n/10, 300), "(", "1", strings.Repeat("+1", min(n/10, 300))+")"),
		"x.json":          `{"a":` + nest(n, "[", `"\"]"`, "]") + "}",
	}
}

func TestNestingIsLimited(t *testing.T) {
	t.Parallel()
	for name, text := range nestings(200) {
		if _, err := hclfile.NewParser().Parse([]byte(text), name); err != nil {
			t.Errorf("%s, 200 deep: %.200v", name, err)
		}
	}
	deep := nestings(2000)
	deep["unclosed"] = "a = " + strings.Repeat("(", 200_000)
	deep["mismatched"] = "a = " + strings.Repeat("(]", 2000)
	for name, text := range deep {
		_, err := hclfile.NewParser().Parse([]byte(text), name)
		if !errors.Is(err, hclfile.ErrLimit) || !strings.Contains(err.Error(), "1000 levels") || len(err.Error()) > 200 {
			t.Errorf("%s: %.300v", name, err)
		}
	}
}

func TestLongFilesAreNotDeep(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		strings.Repeat("b \"x\" {\n a = -f(1) + 2 # c\n}\n", 3000),
		"a = [" + strings.Repeat(`-1 + x["k"],`, 3000) + "]",
		"a = {\n" + strings.Repeat("\"k\" = [1] // c\n", 3000) + "}",
		"a = <<E\n" + strings.Repeat("((( ${x + 1} %{ if x }-%{ endif }\n", 3000) + "E\n",
		"a = " + strings.Repeat(`x == "w" || `, 450) + "false",
		"locals {\n a = " + nest(9, "[for x in [0,1,2,3,4,5,6,7,8,9] : ", "x", "]") + "\n}",
		"a = [for x in [" + strings.Repeat("1,", 300) + "] : [for y in [" + strings.Repeat("1,", 300) + "] : y]]",
	} {
		if _, err := hclfile.NewParser().Parse([]byte(text), "main.tf"); err != nil {
			t.Errorf("%.40s: %.200v", text, err)
		}
	}
}

func TestAMissingBracketIsASyntaxError(t *testing.T) {
	t.Parallel()
	text := "a = f(1\n" + strings.Repeat("resource \"t\" \"n\" {\n a = 1\n}\n", 2000)
	if _, err := hclfile.NewParser().Parse([]byte(text), "main.tf"); err == nil || errors.Is(err, hclfile.ErrLimit) {
		t.Errorf("%.200v", err)
	}
}

func TestConstantsCannotFillMemory(t *testing.T) {
	t.Parallel()
	const ten = "[0,1,2,3,4,5,6,7,8,9]"
	for name, text := range map[string]string{
		"nested loops":    nest(9, "[for x in "+ten+" : ", "x", "]"),
		"doubled strings": nest(40, "[for x in ", `["ab"]`, ` : "${x}${x}"]`),
		"doubled tuples":  nest(40, "[for x in ", "[1]", " : [x, x]]"),
		"templates":       `"` + nest(9, "%{ for x in "+ten+" }", "text", "%{ endfor }") + `"`,
		"exponent":        `"a${1e99999999}"`,
	} {
		if _, diags := hclfile.ParseExpression([]byte(text), name); hclfile.LimitError(diags) == nil {
			t.Errorf("%s: %v", name, diags)
		}
	}
}

func TestFileSizeIsLimited(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "big.hcl")
	if err := os.WriteFile(path, make([]byte, 64<<20+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := hclfile.ReadText(path); !errors.Is(err, hclfile.ErrLimit) {
		t.Error(err)
	}
}
