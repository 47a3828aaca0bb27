package format

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/text/printable"
)

// JUnit's XML, as GitLab and Jenkins read it.
type (
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCounts struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Line    int           `xml:"line,attr,omitempty"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitProblem struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
)

// writeJUnit writes a suite for each report and a case for each finding. Only a refused one fails.
func writeJUnit(w io.Writer, options Options, reports []*report.Report) error {
	all := junitSuites{junitCounts: junitCounts{Name: "tfguard"}}
	for _, r := range reports {
		all.add(printable.String(title(r)), junitCases(options, r))
	}
	for _, failure := range options.failures(reports) {
		text := printable.String(failure)
		all.add("errors", []junitCase{{Name: clip(text, maxLabel), Class: "tfguard", Error: &junitProblem{Message: text, Text: text}}})
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = w.Write(slices.Concat([]byte(xml.Header), data, []byte("\n")))
	}
	return err
}

func junitCases(options Options, r *report.Report) []junitCase {
	class := printable.String(title(r))
	if len(r.Findings) == 0 { // a report with no case looks like a job that did not run
		return []junitCase{{Name: "the plan", Class: class, Output: r.Counts()}}
	}
	cases, lifts := make([]junitCase, len(r.Findings)), r.FingerprintLifts()
	for i, f := range r.Findings {
		// Viewers merge cases of one name, and an object can break several rules.
		cases[i] = junitCase{Name: printable.String(f.Subject() + " [" + ruling(f) + "]"), Class: class, File: printable.String(f.Place.File), Line: f.Place.Line}
		story := strings.Join(options.story(r, f, lifts), "\n")
		if f.Result == report.ResultRefused {
			cases[i].Failure = &junitProblem{printable.String(f.Message), printable.String(f.Rule), story}
		} else {
			cases[i].Output = string(f.Result) + ": " + story
		}
	}
	return cases
}

func (all *junitSuites) add(name string, cases []junitCase) {
	suite := junitSuite{junitCounts{Name: name}, cases}
	for _, c := range cases {
		suite.count(c)
		all.count(c)
	}
	all.Suites = append(all.Suites, suite)
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	if c.Failure != nil {
		n.Failures++
	}
	if c.Error != nil {
		n.Errors++
	}
}
