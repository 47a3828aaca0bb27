package suite

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/text/junit"
	"github.com/tfguard/tfguard/internal/text/printable"
)

// WriteText writes the summary for a person.
func (s *Summary) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	line := func(format string, args ...any) { fmt.Fprintln(out, printable.String(fmt.Sprintf(format, args...))) }
	for _, o := range s.Tests {
		if o.Passed {
			line("ok    %s", o.Name)
			continue
		}
		line("FAIL  %s (%s:%d)", o.Name, o.File, o.Line)
		for _, detail := range o.details() {
			line("      %s", detail)
		}
	}
	if len(s.Unexercised) > 0 {
		line("")
		line("Not exercised by any test:")
	}
	for _, block := range s.Unexercised {
		line("  %s (%s:%d)", block.Name, block.File, block.Line)
	}
	line("")
	line("%d passed, %d failed", s.Passed, s.Failed)
	return out.Flush()
}

// details says why a test failed, line by line.
func (o Outcome) details() []string {
	if o.Error != "" {
		return strings.Split(o.Error, "\n")
	}
	var lines []string
	for _, m := range o.Mismatches {
		lines = append(lines, "expected: "+m.Expected, "actual:   "+m.Actual)
	}
	for _, f := range o.Findings {
		lines = append(lines, "found:    "+describe(f))
	}
	return append(lines, o.Notes...)
}

func describe(f report.Finding) string {
	result := string(f.Result)
	if f.WaivedBy != "" {
		result += " by " + f.WaivedBy
	}
	return fmt.Sprintf("%s [%s, %s]: %s", f.Subject(), f.Rule, result, f.Message)
}

// WriteJSON writes the summary as one object.
func (s *Summary) WriteJSON(w io.Writer) error { return json.NewEncoder(w).Encode(s) }

// WriteJUnit writes a test suite for each file.
func (s *Summary) WriteJUnit(w io.Writer) error {
	var suites []junit.Suite
	for i, o := range s.Tests {
		if i == 0 || s.Tests[i-1].File != o.File {
			suites = append(suites, junit.Suite{Name: o.File})
		}
		c := junit.Case{Name: o.Name, Class: o.File}
		if !o.Passed {
			details := o.details()
			c.Failure = &junit.Problem{Message: details[0], Text: strings.Join(details, "\n")}
		}
		suite := &suites[len(suites)-1]
		suite.Cases = append(suite.Cases, c)
	}
	return junit.Report{Name: "tfguard test", Suites: suites}.Write(w)
}
