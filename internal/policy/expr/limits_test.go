package expr_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/tfguard/tfguard/internal/policy/expr"
)

func TestHugeValuesAreRefused(t *testing.T) {
	t.Parallel()
	const megabyte = `format("%1000000s", "")`
	doubled := func(step string) string {
		return strings.Repeat("[for x in ", 40) + "[" + megabyte + "]" + strings.Repeat(" : "+step+"]", 40)
	}
	for _, value := range []string{
		`setproduct(range(100), range(100), range(100), range(100))`,
		`setproduct([for i in range(99) : range(1000)]...)`,
		`format("%9999999999s", "")`, `format("%.9999999999f", 1)`, `format("%d", "1e99999999")`,
		`format(join("", [for i in range(1000) : "%[1]s"]), ` + megabyte + `)`,
		`formatlist("%s%s", range(1000), ` + megabyte + `)`,
		`indent(9999999999, "a\nb")`, `indent("9999999999", "")`,
		`join(` + megabyte + `, range(1000))`,
		`replace(` + megabyte + `, " ", ` + megabyte + `)`, `replace(` + megabyte + `, "/ /", ` + megabyte + `)`,
		`split("", indent(9, replace(` + megabyte + `, " ", "\n")))`, `regexall("()()()", ` + megabyte + `)`,
		`csvdecode(replace(` + megabyte + `, " ", ",,,"))`, `jsondecode(replace(` + megabyte + `, " ", "["))`,
		`"a${tonumber("1e99999999")}"`, `{(tonumber("1e99999999")) = 1}`,
		`[for x in [` + megabyte + `] : [for i in range(1000) : x]]`,
		doubled(`[x, x]`),
	} {
		// try and can must not hide a limit.
		for _, form := range []string{"try(length([%]) > 0, false)", "!can([%]) && false"} {
			_, diags := expr.Scope{}.Decide(parse(t, strings.Replace(form, "%", value, 1)))
			if !diags.HasErrors() || !strings.Contains(diags[0].Summary, " too ") {
				t.Errorf("%.100s: %v", value, diags)
			}
		}
	}
	if _, diags := (expr.Scope{}).Render(parse(t, `"is ${tonumber("1e99999999")}"`)); !diags.HasErrors() {
		t.Error("a message printed a huge number")
	}
}

func TestLargeValuesStillWork(t *testing.T) {
	t.Parallel()
	for _, condition := range []string{
		`length(setproduct(range(100), range(100))) == 10000`,
		`alltrue([for a in range(300) : anytrue([for b in range(300) : a == b])])`,
		`format("%s %d%%", "1e99999999", 1) == "1e99999999 1%"`,
		`try(tonumber("12e45678") > 7, false) && tonumber("12e45678") != 7`,
	} {
		if got, diags := (expr.Scope{}).Decide(parse(t, condition)); got != expr.True {
			t.Errorf("%s: %v", condition, diags)
		}
	}
}

const endless = `[for r in [range(1000)] : [for a in r : [for b in r : [for c in r : [for d in r : d if false]][0]]]] == 0`

func TestIterationsAreLimited(t *testing.T) {
	t.Parallel()
	if _, diags := (expr.Scope{}).Decide(parse(t, endless)); !strings.Contains(diags.Error(), "Too many iterations") {
		t.Error(diags)
	}
}

func TestCancelStopsALoop(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, diags := (expr.Scope{Context: ctx}).Decide(parse(t, endless)); !strings.Contains(diags.Error(), "Interrupted") {
		t.Error(diags)
	}
}
