package policy

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
)

// Intent is what the person asked for. It comes from the command, never from the plan.
type Intent struct {
	Cluster string
	// Destroy is set for an explicit destroy, or the preview of one.
	Destroy bool
	// AllowDestroy is the fingerprint of the destruction that is meant.
	AllowDestroy string
	// Strict ignores AllowDestroy, allow blocks and pack exclusions.
	Strict bool
	// Now is when allow blocks must not have expired. Zero means the present.
	Now time.Time
}

func (i Intent) now() time.Time {
	if i.Now.IsZero() {
		return time.Now()
	}
	return i.Now
}

// Judgement is the outcome of judging a file of plans.
type Judgement struct {
	Verdict  report.Verdict
	Findings []report.Finding
	// Fingerprint names the set of waivable findings, and is empty if there is none.
	Fingerprint string
	// Notes say why a waiver that was offered did not count.
	Notes []string
}

// Report returns the report of the judgement, without causes.
func (j *Judgement) Report(operation report.Operation, intent Intent, file *plan.File) *report.Report {
	return &report.Report{
		FormatVersion: report.FormatVersion,
		Operation:     operation,
		Cluster:       intent.Cluster,
		Verdict:       j.Verdict,
		Changes:       file.HasChanges(),
		Strict:        intent.Strict,
		Summary:       file.Summary(),
		Fingerprint:   j.Fingerprint,
		Findings:      append([]report.Finding{}, j.Findings...),
		Fixes:         []report.Fix{},
		Notes:         j.Notes,
	}
}

// Judge decides whether the plans may be applied.
func (p *Policy) Judge(ctx context.Context, intent Intent, file *plan.File) (*Judgement, error) {
	j := &Judgement{}
	held := map[*plan.Change]bool{} // by a protect block
	for _, pl := range file.Plans {
		findings, err := p.examine(ctx, intent, pl)
		if err != nil {
			return nil, err
		}
		protections, changes := p.protected(pl, intent.Cluster, findings)
		for _, c := range changes {
			held[c] = true
		}
		j.Findings = append(append(j.Findings, findings...), protections...)
	}
	slices.SortStableFunc(j.Findings, compareFindings)
	// Policies that were combined can share a block.
	j.Findings = slices.CompactFunc(j.Findings, func(a, b report.Finding) bool { return a == b && a.Change != nil })
	if intent.Strict && slices.ContainsFunc(j.Findings, p.isExcluded) {
		j.Notes = append(j.Notes, "The packs' exclusions were ignored, because strict mode is on.")
	}
	j.applyAllows(p.allows, intent, held)

	var err error
	if j.Fingerprint, err = fingerprint(intent.Cluster, j.Findings); err != nil {
		return nil, err
	}
	j.waive(intent, held)

	j.Verdict = report.Allowed
	if slices.ContainsFunc(j.Findings, func(f report.Finding) bool { return f.Result == report.ResultRefused }) {
		j.Verdict = report.Refused
	}
	return j, nil
}

// examine returns the findings of the guard, the rules and Rego. Each only adds to the others.
func (p *Policy) examine(ctx context.Context, intent Intent, pl *plan.Plan) ([]report.Finding, error) {
	secrets := sync.OnceValues(pl.AllSecrets)
	ruled, err := interruptible(ctx, func() ([]report.Finding, error) { return p.ruled(pl, intent, secrets) })
	if err != nil {
		return nil, err
	}
	rego, err := p.regoFindings(ctx, pl, secrets)
	if err != nil {
		return nil, err
	}
	return slices.Concat(guard(pl), ruled, rego), nil
}

// interruptible returns as soon as ctx is cancelled, even from within one slow function call,
// and leaves the rules to stop by themselves.
func interruptible(ctx context.Context, evaluate func() ([]report.Finding, error)) ([]report.Finding, error) {
	var findings []report.Finding
	done := make(chan error, 1)
	go func() {
		var err error
		findings, err = evaluate()
		done <- err
	}()
	select {
	case err := <-done:
		return findings, cmp.Or(context.Cause(ctx), err)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// waive lifts the destruction that was asked for by name. What is held stays
// in the fingerprint, which is thus the same with and without a protect block.
func (j *Judgement) waive(intent Intent, held map[*plan.Change]bool) {
	named := j.acceptFingerprint(intent)
	for i := range j.Findings {
		switch f := &j.Findings[i]; {
		case !f.Waivable:
		case held[f.Change]:
			f.Waivable = false
		case intent.Destroy && f.Rule != report.RuleVanished: // a destroy in the wrong account would only empty the state
			f.Result, f.WaivedBy = report.ResultWaived, report.WaivedByDestroy
		case named:
			f.Result, f.WaivedBy = report.ResultWaived, report.WaivedByFingerprint
		}
	}
}

// acceptFingerprint reports whether the right fingerprint was given, and notes why one does not count.
func (j *Judgement) acceptFingerprint(intent Intent) bool {
	vanished := slices.ContainsFunc(j.Findings, func(f report.Finding) bool { return f.Rule == report.RuleVanished })
	switch {
	case j.Fingerprint == "", intent.AllowDestroy == "", intent.Destroy && !vanished:
	case intent.Strict:
		j.Notes = append(j.Notes, "The fingerprint was ignored, because strict mode is on.")
	case intent.AllowDestroy != j.Fingerprint:
		j.Notes = append(j.Notes, "The fingerprint that was given does not match: it stands for other destruction, or for another cluster.")
	default:
		return true
	}
	return false
}
