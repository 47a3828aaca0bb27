// Package report holds the outcome of a run and writes it in each format.
//
// A Report is plain data that survives JSON, so that every format can be
// written from a stored one. It never holds a sensitive value.
package report

import (
	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report/explain"
	"github.com/tfguard/tfguard/internal/tfconfig/locate"
)

// FormatVersion changes only if a field is removed or changes its meaning.
const FormatVersion = "1"

// Operation is the command that a report is for.
type Operation string

// The operations.
const (
	Plan    Operation = "plan"
	Apply   Operation = "apply"
	Destroy Operation = "destroy"
	Check   Operation = "check"
	// RunHook is for the empty report that `tfguard hook` gives its hook.
	RunHook Operation = "hook"
)

// Report is the outcome of one run, or of checking one file.
type Report struct {
	FormatVersion string    `json:"format_version"`
	Operation     Operation `json:"operation"`
	// Source is the file that check read.
	Source  string         `json:"source,omitempty"`
	Cluster string         `json:"cluster"`
	Verdict policy.Verdict `json:"verdict"`
	// Applied is set once the engine has applied the whole plan.
	Applied bool `json:"applied"`
	// Changes is set when the plan has anything to do, if only to an output.
	Changes     bool          `json:"changes"`
	Strict      bool          `json:"strict,omitempty"`
	Summary     plan.Summary  `json:"summary"`
	Fingerprint string        `json:"fingerprint,omitempty"`
	Findings    []Finding     `json:"findings"`
	Fixes       []explain.Fix `json:"fixes"`
	Notes       []string      `json:"notes,omitempty"`
	Hooks       []Hook        `json:"hooks,omitempty"`
	// Error says what went wrong after the verdict.
	Error string `json:"error,omitempty"`
}

// Finding is a finding of the judge, with its explanation.
type Finding struct {
	policy.Finding
	Cause *explain.Cause `json:"cause,omitempty"`
	// Place is relative to the repository, with forward slashes. It belongs to one checkout, so it is not stored.
	Place locate.Place `json:"-"`
}

// HookStatus is how a hook ended.
type HookStatus string

// The ways in which a hook ends. After any but the first it is still owed.
const (
	HookSucceeded   HookStatus = "succeeded"
	HookFailed      HookStatus = "failed"
	HookTimedOut    HookStatus = "timed_out"
	HookInterrupted HookStatus = "interrupted"
)

// Hook is one hook that was due in the run.
type Hook struct {
	Name   string     `json:"name"`
	Status HookStatus `json:"status"`
	Error  string     `json:"error,omitempty"`
}

// New makes the report of a judgement.
func New(operation Operation, intent policy.Intent, file *plan.File, judgement *policy.Judgement) *Report {
	r := &Report{
		FormatVersion: FormatVersion,
		Operation:     operation,
		Cluster:       intent.Cluster,
		Verdict:       judgement.Verdict,
		Changes:       file.HasChanges(),
		Strict:        intent.Strict,
		Summary:       file.Summary(),
		Fingerprint:   judgement.Fingerprint,
		Findings:      make([]Finding, len(judgement.Findings)),
		Fixes:         []explain.Fix{},
		Notes:         judgement.Notes,
	}
	for i, finding := range judgement.Findings {
		r.Findings[i].Finding = finding
	}
	return r
}

// Refused reports whether the plan may not be applied.
func (r *Report) Refused() bool { return r.Verdict != policy.Allowed }

// With returns the findings that have the result.
func (r *Report) With(result policy.Result) []Finding {
	var findings []Finding
	for _, f := range r.Findings {
		if f.Result == result {
			findings = append(findings, f)
		}
	}
	return findings
}

// FingerprintLifts reports whether passing the fingerprint would turn this refusal into an allowed run.
func (r *Report) FingerprintLifts() bool {
	for _, f := range r.With(policy.ResultRefused) {
		if !f.Waivable {
			return false
		}
	}
	return r.Refused() && !r.Strict
}
