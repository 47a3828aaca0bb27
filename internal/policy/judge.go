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
	// AllowDestroy is the fingerprint given with --allow-destroy.
	AllowDestroy string
	// Strict ignores AllowDestroy, allow blocks and pack exclusions.
	Strict bool
	// Now is the time at which allow blocks are checked for expiry. Zero means the present.
	Now time.Time
}

// Judgement is the outcome of judging a file of plans.
type Judgement struct {
	Verdict  report.Verdict
	Findings []report.Finding
	// Fingerprint names the set of waivable findings, and is empty if there is none.
	Fingerprint string
	// Notes say why a fingerprint, an allow block or an exclusion was not applied.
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
	isProtected := map[*plan.Change]bool{} // by a protect block
	for _, pl := range file.Plans {
		findings, err := p.findings(ctx, intent, pl)
		if err != nil {
			return nil, err
		}
		protections := p.protectFindings(pl, intent.Cluster, findings, isProtected)
		j.Findings = append(append(j.Findings, findings...), protections...)
	}
	slices.SortStableFunc(j.Findings, compareFindings)
	// Policies that were combined can share a block.
	j.Findings = slices.CompactFunc(j.Findings, func(a, b report.Finding) bool { return a == b && a.Change != nil })
	if intent.Strict && slices.ContainsFunc(j.Findings, p.isExcluded) {
		j.Notes = append(j.Notes, "The packs' exclusions were ignored, because strict mode is on.")
	}
	j.applyAllows(p.allows, intent, isProtected)

	var err error
	j.Fingerprint, err = fingerprint(intent.Cluster, j.Findings)
	if err != nil {
		return nil, err
	}
	j.waive(intent, isProtected)

	j.Verdict = report.Allowed
	if slices.ContainsFunc(j.Findings, func(f report.Finding) bool { return f.Result == report.ResultRefused }) {
		j.Verdict = report.Refused
	}
	return j, nil
}

// findings returns the findings of the guard, the rules and Rego. None can remove another's.
func (p *Policy) findings(ctx context.Context, intent Intent, pl *plan.Plan) ([]report.Finding, error) {
	secrets := sync.OnceValues(pl.AllSecrets)
	ruled, err := interruptible(ctx, func() ([]report.Finding, error) {
		return p.ruleFindings(ctx, pl, intent, secrets)
	})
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

// waive applies the destroy command and --allow-destroy. Protected objects stay
// in the fingerprint, so that it is the same with and without a protect block.
func (j *Judgement) waive(intent Intent, isProtected map[*plan.Change]bool) {
	matches := j.acceptFingerprint(intent)
	for i := range j.Findings {
		f := &j.Findings[i]
		if !f.Waivable {
			continue
		}
		switch {
		case isProtected[f.Change]:
			f.Waivable = false
			// A destroy does not waive a vanished object: in the wrong account it would only empty the state.
		case intent.Destroy && f.Rule != report.RuleVanished:
			f.Result, f.WaivedBy = report.ResultWaived, report.WaivedByDestroy
		case matches:
			f.Result, f.WaivedBy = report.ResultWaived, report.WaivedByFingerprint
		}
	}
}

// acceptFingerprint reports whether the right fingerprint was given, and adds a note if one is ignored.
func (j *Judgement) acceptFingerprint(intent Intent) bool {
	vanished := slices.ContainsFunc(j.Findings, func(f report.Finding) bool { return f.Rule == report.RuleVanished })
	if j.Fingerprint == "" || intent.AllowDestroy == "" || intent.Destroy && !vanished {
		return false
	}
	if intent.Strict {
		j.Notes = append(j.Notes, "The fingerprint was ignored, because strict mode is on.")
		return false
	}
	if intent.AllowDestroy != j.Fingerprint {
		j.Notes = append(j.Notes,
			"The fingerprint that was given does not match: it is for different changes, or for another cluster.")
		return false
	}
	return true
}
