package policy

import (
	"maps"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/text/hclfile"
)

// These notes are about a protect block, or an -exclude, that guards less than its author may think.

// noteUnmatchedAddresses names each address that no object has, which is often a typing mistake:
// those of the protect blocks, and of a destroy's -exclude.
func (j *Judgement) noteUnmatchedAddresses(p *Policy, intent Intent, file *plan.File) error {
	blocks := slices.DeleteFunc(slices.Clone(p.protects), func(block protect) bool {
		return block.addresses == nil || !slices.ContainsFunc(intent.clusters(), block.selectsCluster)
	})
	var excluded []string
	if intent.Destroy {
		excluded = intent.Excluded
	}
	if len(blocks)+len(excluded) == 0 {
		return nil
	}
	addresses, err := allAddresses(file)
	if err != nil {
		return err
	}
	for _, block := range blocks {
		var unmatched []string
		for _, pattern := range block.addresses {
			matches := func(address string) bool { return coversAddress([]string{pattern}, address) }
			if !slices.ContainsFunc(addresses, matches) {
				unmatched = append(unmatched, strconv.Quote(pattern))
			}
		}
		if len(unmatched) > 0 {
			j.note("In %s, nothing in this plan or its state matches %s.",
				block.Name, english.OxfordWordSeries(unmatched, "or"))
		}
	}
	for _, address := range excluded {
		if !slices.ContainsFunc(addresses, namedBy(address)) {
			j.note("-exclude=%s matches no managed object in the state. Check the address.", address)
		}
	}
	return nil
}

// allAddresses returns every address that a managed object has, had or will have.
func allAddresses(file *plan.File) ([]string, error) {
	var addresses []string
	for _, pl := range file.Plans {
		inState, err := pl.StateAddresses()
		if err != nil {
			return nil, err
		}
		addresses = slices.AppendSeq(addresses, maps.Keys(inState))
		for _, c := range slices.Concat(pl.Changes, pl.Drift, pl.Deferred) {
			if c.Managed() {
				addresses = append(addresses, c.Address)
			}
			if c.Managed() && c.Moved() {
				addresses = append(addresses, c.PreviousAddress)
			}
		}
	}
	return addresses, nil
}

// noteEditableName names each outside protect block that only the cluster's name keeps from refusing the plan.
func (j *Judgement) noteEditableName(
	p *Policy, intent Intent, pl *plan.Plan, others []report.Finding, isProtected map[*plan.Change]bool,
) {
	if !intent.NameIsEditable || len(p.bases) > 0 {
		return
	}
	anyCluster := &Policy{}
	for _, block := range p.protects {
		if !block.inRoot && !block.selectsCluster(intent.Cluster) {
			block.clusters = nil
			anyCluster.protects = append(anyCluster.protects, block)
		}
	}
	for _, f := range anyCluster.protectFindings(pl, intent, others, map[*plan.Change]bool{}) {
		if !f.Vanished() && !isProtected[f.Change] {
			j.note("Only the cluster's name, %s, keeps %s from refusing this plan, and a change to %s can set that "+
				"name. Pass --cluster or --base.", intent.Cluster, f.Rule, hclfile.SettingsName)
		}
	}
}
