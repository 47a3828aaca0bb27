package console

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server/service"
)

// walk calls see for each node, and says whether it shows without a click.
func walk(s siblings, open bool, see func(n *node, open bool)) {
	for i, n := range slices.Concat(s.Shown, s.More) {
		see(n, open && i < len(s.Shown))
		walk(n.Children, open && i < len(s.Shown), see)
	}
}

func TestAThousandFindingsStayReadableAndNoneIsLost(t *testing.T) {
	t.Parallel()
	const total = 1000
	instance := func(i int) string { return fmt.Sprintf("x.node[%d]", i) }
	block := func(i int) string { return fmt.Sprintf("x.node_%d", i) }
	after := func(name func(int) string, parent func(int) int) func(int) (string, report.Cause) {
		return func(i int) (string, report.Cause) {
			via := "x.root"
			if parent(i) >= 0 {
				via = name(parent(i))
			}
			return name(i), report.Cause{Kind: report.CauseCascade, Root: "x.root", RootEvent: "is updated", Via: []string{via}}
		}
	}
	for shape, finding := range map[string]func(int) (string, report.Cause){
		"a fan of instances": after(instance, func(int) int { return -1 }),
		"a fan of blocks":    after(block, func(int) int { return -1 }),
		"a chain":            after(block, func(i int) int { return i - 1 }),
		"a binary tree":      after(block, func(i int) int { return i/2 - 1 }),
		"a broad tree":       after(block, func(i int) int { return i/9 - 1 }),
		"a ring":             after(block, func(i int) int { return (i + 1) % total }),
		"a way out for each": func(i int) (string, report.Cause) {
			return block(i), report.Cause{Kind: report.CauseTainted, Advice: "Untaint " + block(i)}
		},
	} {
		r := &report.Report{Summary: plan.Summary{Replace: total}}
		for i := range total {
			address, cause := finding(i)
			r.Findings = append(r.Findings, report.Finding{
				Address: address, Action: plan.Replace, Rule: report.RuleDestroy, Result: report.ResultRefused,
				Waivable: true, Cause: &cause,
			})
		}
		run := api.Run{RunSummary: api.RunSummary{Status: api.Refused}, Report: r}
		sections, shown, objects := sectionsOf(run), 0, 0
		for i, g := range slices.Concat(sections[0].Groups, sections[0].More) {
			walk(g.Roots, i < len(sections[0].Groups), func(n *node, open bool) {
				if open {
					shown++
				}
				for _, member := range n.Members {
					objects += len(member.Findings)
				}
			})
		}
		if shown > 40 || objects != total {
			t.Errorf("%s: %d nodes show at first, and %d objects can be reached", shape, shown, objects)
		}
		if lost := lossesOf(r); lost.Objects != total || len(lost.Blocks) > blocksNamed {
			t.Errorf("%s: the verdict has %d objects in %d blocks", shape, lost.Objects, len(lost.Blocks))
		}
		var html strings.Builder
		if err := pages()["run"].ExecuteTemplate(&html, "findings", runPage{RunReview: service.RunReview{Run: run}, Sections: sections}); err != nil || strings.Count(html.String(), ">x.<wbr>node") < total {
			t.Errorf("%s: the page names %d objects, %v", shape, strings.Count(html.String(), ">x.<wbr>node"), err)
		}
	}
}

func TestALongLogKeepsItsEnd(t *testing.T) {
	t.Parallel()
	var tail logTail
	for i := range tailLines + 5 {
		if err := tail.add([]api.LogLine{{End: int64(i + 1), Text: fmt.Sprintf("%d\t\x1b[0m", i)}}); err != nil {
			t.Fatal(err)
		}
	}
	if text := tail.Text(); tail.Skipped != 5 || tail.End != tailLines+5 || !strings.HasPrefix(text, "[5 lines not shown here]\n"+`5    \x1b[0m`+"\n") {
		t.Errorf("skipped %d, up to %d: %.30q", tail.Skipped, tail.End, text)
	}
}
