package format_test

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/report/format"
	"github.com/tfguard/tfguard/internal/text/printable"
)

// rendered returns the HTML of GitHub-flavoured Markdown, with raw HTML let through.
func rendered(t *testing.T, markdown string) string {
	t.Helper()
	var out strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := renderer.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func FuzzMarkdownKeepsAKeyAsText(f *testing.F) {
	for _, key := range hostileKeys {
		f.Add(key)
	}
	tags, codes := regexp.MustCompile(`<[^>]*>`), regexp.MustCompile(`<code[^>]*>[^<]*</code>`)
	label := `"(?:[A-Za-z0-9 ._…-]|#[0-9]+;|<br>)*"`
	node := `n[0-9]+(?:\[` + label + `\])?`
	graph := regexp.MustCompile("\n```mermaid\nflowchart LR\n(?:  " + node + ` -->(?:\|` + label + `\|)? ` + node + "\n)+```\n")
	f.Fuzz(func(t *testing.T, key string) {
		r := cascadeOf(key)
		r.Source, r.Findings[0].Message = key+".json", "holds "+key
		r.Fixes = []report.Fix{{Kind: "moved", From: r.Findings[0].Address, To: "t.new"}}
		markdown := written(t, format.Markdown, format.Options{}, r)
		page := rendered(t, markdown)
		if len(key) < 20 && !strings.Contains(html.UnescapeString(page), "<code>"+printable.String(r.Findings[0].Address)+"</code>") {
			t.Errorf("the address is not there as it is:\n%s", page)
		}
		outside := codes.ReplaceAllString(page, "")
		for _, tag := range tags.FindAllString(outside, -1) {
			if !slices.Contains([]string{"h2", "p", "strong", "ul", "li", "pre"}, strings.Trim(tag, "</>")) {
				t.Errorf("the key made a %s:\n%s", tag, page)
			}
		}
		if strings.ContainsAny(outside, "@#$`&") {
			t.Errorf("a forge could act on:\n%s", outside)
		}
		if len(key) < 200 && !graph.MatchString(markdown) {
			t.Errorf("the graph is not just labels and arrows:\n%s", markdown)
		}
	})
}

func TestMarkdownDrawsTheCascade(t *testing.T) {
	r := cascadeOf("a", "b")
	r.Findings[0].Address = "module.www.t.a"
	r.Findings[1].Cause = &report.Cause{Kind: report.CauseCascade, Candidates: []string{"t.root", "t.other"}}
	want := `flowchart LR
  n0["t.root<br>vanished"] -->|"a"| n1["module.www#46;t.a<br>replace"]
  n0 -.-> n2["t.n#91;#34;b#34;#93;<br>replace"]
  n3["t.other"] -.-> n2
`
	if got := written(t, format.Markdown, format.Options{}, r); !strings.HasPrefix(got, "## ⛔ Refused: plan for cluster `prod`\n") || !strings.Contains(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	for _, key := range []string{"k", strings.Repeat("<😀|", 500)} {
		var keys []string
		for i := range 1000 {
			keys = append(keys, fmt.Sprint(i, key))
		}
		r := cascadeOf(keys...)
		r.Source, r.Notes = key, keys
		for i := range 100 {
			r.Findings[i].Result, r.Findings[100+i].Result = report.ResultWaived, report.ResultWarned
			r.Fixes = append(r.Fixes, report.Fix{Kind: "moved", From: keys[i], To: keys[i]})
		}
		for _, files := range []int{1, 2, 300} {
			got := written(t, format.Markdown, format.Options{}, slices.Repeat([]*report.Report{r}, files)...)
			page := rendered(t, got)
			if len(got) > 64_000 || !strings.HasPrefix(got, "## ⛔ Refused") || !strings.Contains(got, "--allow-destroy "+someFingerprint) ||
				!strings.Contains(got, "**Refused** (800)") || !strings.Contains(got, "more do not fit") || strings.Count(page, "<details>") != strings.Count(page, "</details>") {
				t.Errorf("%d files gave %d bytes:\n%.2000s", files, len(got), got)
			}
			if key == "k" && !strings.Contains(page, "<details>") {
				t.Errorf("%d files: nothing is folded", files)
			}
		}
	}
}

func TestMarkdownNeverAllowsWhatWasNotRead(t *testing.T) {
	got := written(t, format.Markdown, format.Options{Unread: []string{"b.json: cut off"}}, &report.Report{Source: "a.json", Verdict: report.Allowed})
	if !strings.HasPrefix(got, "## ❌ Not completed: 1 of 2") || !strings.Contains(got, "`b.json`: cut off") {
		t.Errorf("got:\n%s", got)
	}
}
