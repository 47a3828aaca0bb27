package policy_test

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
)

func ruleWhen(condition string) string {
	return "rule \"r\" {\n effect = \"deny\"\n when = " + condition + "\n}\n"
}

func regoIf(body string) string { return "package p\ndeny if {\n" + body + "\n}\n" }

// This is not parallel: the limit on Rego's memory would stop the other tests too.
func TestLimitsGiveErrors(t *testing.T) {
	aliases := "a: &a " + strings.Repeat("x", 10_000) + "\nb: &b [" + strings.Repeat("*a,", 100) + "]\nc: [" + strings.Repeat("*b,", 100) + "]"
	for _, c := range []struct{ name, text, want string }{
		{"p.hcl", ruleWhen(strings.Repeat("(", 100_000) + "true" + strings.Repeat(")", 100_000)), "p.hcl:3: over tfguard's limit"},
		{"p.hcl", ruleWhen("length(setproduct(range(100), range(100), range(100), range(100))) > 0"), "Value too large"},
		{"p.rego", regoIf(strings.Repeat("(", 200_000)), "recursion depth"},
		{"p.rego", regoIf(strings.Repeat("input.a\n", 10_001)), "more than 10000 expressions"},
		{"p.rego", regoIf("false") + strings.Repeat("else if false\n", 10_001), "more than 10000 else"},
		{"p.rego", regoIf("bits.lsh(1, 99999999999)"), "65536 bits"},
		{"p.rego", regoIf(`s := sprintf("%999999d", [1]); replace(s, " ", s)`), "larger than 256 MB"},
		{"p.rego", regoIf(`s := sprintf("%999999d", [1]); concat("", [s | some _ in numbers.range(1, 999)])`), "larger than 256 MB"},
		{"p.rego", regoIf(`s := sprintf("%999999s", ["a"]); [concat("", [s, s]) | some _ in numbers.range(1, 4000)]`), "MB of memory"},
		{"p.rego", regoIf("yaml.unmarshal(" + strconv.Quote(aliases) + ")"), "aliases expand"},
		{"p.rego", regoIf(`parse_config("yaml", ` + strconv.Quote(aliases) + ")"), "aliases expand"},
		{"data.yaml", aliases, "data.yaml:3: YAML aliases expand"},
		{"data.json", strings.Repeat("[", 200_000), "depth"},
	} {
		dir := folder(t, c.name, c.text, "other.rego", "package other")
		p, err := policy.Load("", filepath.Join(dir, c.name), filepath.Join(dir, "other.rego"))
		if err == nil {
			_, err = tryJudging(t, p, policy.Intent{}, changing(resizing("a.b", 1, 2)))
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %.200v, want %q", c.text, err, c.want)
		}
	}
}

func TestCancelStopsASlowRule(t *testing.T) {
	t.Parallel()
	p := loaded(t, "p.hcl", ruleWhen("[for a in range(1000) : [for b in range(1000) : b if a + b < 0]] == 0"))
	file, err := plan.Open(filepath.Join(folder(t, "plan.json", changing(resizing("a.b", 1, 2))), "plan.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := p.Judge(ctx, policy.Intent{}, file); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}
