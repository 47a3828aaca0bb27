package values_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace/values"
)

func TestLimits(t *testing.T) {
	t.Parallel()
	long, deep := strings.Repeat("x", 9000), strings.Repeat("[", 200_000)
	repeated := "\nb: &b [" + strings.Repeat("*a,", 100) + "]\nc: [" + strings.Repeat("*b,", 100) + "]"
	for _, c := range []struct{ name, text, want string }{
		{"v.yaml", "a: &a " + long + repeated, "v.yaml:3: YAML aliases expand to more than 32 MB"},
		{"v.yaml", "a: &a\n  ? " + long + "\n  : 1" + repeated, "aliases expand"},
		{"v.yaml", "a: &a [*a, *a]", "values nest"},
		{"v.yaml", "a: " + deep, "not valid YAML"},
		{"v.json", `{"a":` + deep, "not valid JSON"},
		{"v.tfvars", "a = " + deep, "v.tfvars:1: brackets, blocks and operators nest more than 1000"},
		{"v.tfvars", `a = "1e99999999" * 1`, "exponent"},
		{"v.tfvars", "a = " + strings.Repeat("[for x in ", 40) + `["a"]` + strings.Repeat(` : "${x}${x}"]`, 40), "64 MB"},
	} {
		if _, err := values.Parse(c.name, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %.200v, want %q", c.text, err, c.want)
		}
	}
	_, err := values.ParseVar("a", deep, tfconfig.Variable{Typed: true, Type: cty.List(cty.String)})
	if err == nil || !strings.Contains(err.Error(), "-var a: brackets") {
		t.Errorf("-var: %.200v", err)
	}
}
