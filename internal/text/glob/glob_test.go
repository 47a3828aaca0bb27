package glob_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfguard/tfguard/internal/text/glob"
)

func TestMatchAgreesWithARegularExpression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[a.\[*]{0,5}`).Draw(t, "pattern")
		reference := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`[a.\[]{0,5}`), 20, 20).Draw(t, "texts") {
			if got := glob.Match(pattern, text); got != reference.MatchString(text) {
				t.Fatalf("Match(%q, %q) = %t", pattern, text, got)
			}
		}
	})
}
