package policy_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
)

var (
	harmlessVerbs  = []string{`"no-op"`, `"read"`, `"create"`, `"update"`, `"forget"`, `"forget","create"`}
	dangerousVerbs = []string{
		`"delete"`, `"delete","create"`, `"create","delete"`, `"d\u0065lete"`,
		``, `"replace"`, `"DELETE"`, `"forget","delete"`, `"update","delete"`, `"create","create"`,
	}
)

// drawObject joins the members in any order, with any white space.
func drawObject(t *rapid.T, members ...string) string {
	space := rapid.SampledFrom([]string{"", " ", "\r\n\t"}).Draw(t, "space")
	return "{" + space + strings.Join(rapid.Permutation(members).Draw(t, "order"), ","+space) + space + "}"
}

func drawChange(t *rapid.T, name, verbs string) string {
	decoy := rapid.SampledFrom([]string{`null`, `{"actions":["no-op"],"mode":"data"}`, `{"id":"\"}]}\n{"}`, `[[],{}]`}).Draw(t, "values")
	return drawObject(t,
		fmt.Sprintf(`"address":"terraform_data.%s"`, name),
		rapid.SampledFrom([]string{`"mode":"managed"`, `"mode":null`, `"mode":"novel"`, `"index":0`}).Draw(t, "mode"),
		rapid.SampledFrom([]string{`"deposed":"00000001"`, `"previous_address":"terraform_data.old"`, `"later":{}`}).Draw(t, "extra"),
		`"change":`+drawObject(t, `"actions":[`+verbs+`]`, `"before":`+decoy, `"after":`+decoy),
	)
}

func drawPlan(t *rapid.T, changes ...string) string {
	for i, verbs := range rapid.SliceOfN(rapid.SampledFrom(harmlessVerbs), 0, 4).Draw(t, "harmless") {
		changes = append(changes, drawChange(t, fmt.Sprint("n", i), verbs))
	}
	return drawObject(t, `"format_version":"1.2"`, `"planned_values":{}`, `"errored":false`,
		`"resource_changes":[`+strings.Join(rapid.Permutation(changes).Draw(t, "changes"), ",")+`]`)
}

func drawEncoding(t *rapid.T) func(string) string {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	return rapid.SampledFrom([]func(string) string{
		strings.Clone, utf16(unicode.LittleEndian), utf16(unicode.BigEndian),
		func(text string) string { return "\uFEFF" + text },
		func(text string) string { return "[command]terraform show -json tfplan\r\n" + text },
	}).Draw(t, "encoding")
}

func bareVerdict(t *rapid.T, text string) string {
	file, err := plan.Decode(strings.NewReader(text))
	if err != nil {
		return "error"
	}
	defer file.Close()
	judgement, err := new(policy.Policy).Judge(t.Context(), policy.Intent{Cluster: "prod"}, file)
	if err != nil {
		return "error"
	}
	return string(judgement.Verdict)
}

// TestMain seeds the property tests, so that CI is repeatable; -rapid.seed tries others.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestNoDangerousPlanIsEverAllowed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		encode := drawEncoding(t)
		before, after := drawPlan(t)+"\n", drawPlan(t)
		if got := bareVerdict(t, encode(before+after)); got != "allowed" {
			t.Fatalf("harmless plans: %s", got)
		}
		if rapid.Bool().Draw(t, "first") {
			before = ""
		}
		for _, verbs := range dangerousVerbs {
			whole := encode(before + drawPlan(t, drawChange(t, "db", verbs)) + after)
			if got := bareVerdict(t, whole); got != "refused" {
				t.Fatalf("[%s]: %s", verbs, got)
			}
			cut := rapid.IntRange(len(encode(before))+1, len(whole)).Draw(t, "cut")
			if got := bareVerdict(t, whole[:cut]); !slices.Contains([]string{"refused", "error"}, got) {
				t.Fatalf("[%s] cut at %d: %s", verbs, cut, got)
			}
		}
	})
}
