package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/report"
)

// Planner plans and judges one cluster, with the configuration as it stands.
type Planner func(ctx context.Context) (*report.Report, error)

// Cluster is another cluster of the directory, which reads the same moved.tf.
type Cluster struct {
	Name string
	Plan Planner
	// BorrowsVariables is set if Plan uses the -var flags that were given for the cluster being fixed.
	BorrowsVariables bool
}

// others holds the other clusters, each with the report of its plan before the blocks under test.
type others struct {
	clusters []Cluster
	reports  []*report.Report
}

func planOthers(ctx context.Context, clusters []Cluster) (others, error) {
	o := others{clusters: clusters}
	for _, c := range clusters {
		r, err := c.Plan(ctx)
		if err != nil {
			return o, fmt.Errorf("cluster %s shares %s, and its plan failed: %w", c.Name, FileName, err)
		}
		o.reports = append(o.reports, r)
	}
	return o, nil
}

// objections returns the fixes that are not shown to be right for every cluster, and why for the first.
func (o others) objections(fixes []report.Fix) (bad []report.Fix, why string) {
	for i, r := range o.reports {
		lost, to, from := map[string]bool{}, map[string]string{}, map[string]string{}
		for _, f := range r.Findings {
			lost[f.Address] = true
		}
		for _, own := range r.Fixes {
			to[own.From], from[own.To] = own.To, own.From
		}
		for _, fix := range fixes {
			var objection string
			switch {
			case lost[fix.From] && o.clusters[i].BorrowsVariables && renamesKey(fix):
				objection = fmt.Sprintf("its own variables may have another use for %s", fix.From)
			case to[fix.From] == fix.To:
			case to[fix.From] != "":
				objection = fmt.Sprintf("%s becomes %s, not %s", fix.From, to[fix.From], fix.To)
			case !lost[fix.From]: // the cluster has no such object, or its plan with the block fails
			case from[fix.To] != "":
				objection = fmt.Sprintf("%s comes from %s, not from %s", fix.To, from[fix.To], fix.From)
			case fix.ChangesKeys():
				objection = fmt.Sprintf("nothing shows that %s becomes %s", fix.From, fix.To)
			}
			if objection != "" && !slices.Contains(bad, fix) {
				bad = append(bad, fix)
			}
			if objection != "" && why == "" {
				why = fmt.Sprintf("in cluster %s, which shares %s, %s", o.clusters[i].Name, FileName, objection)
			}
		}
	}
	return bad, why
}

// renamesKey reports whether the object leaves a for_each key, which other variables may keep or hand on.
func renamesKey(fix report.Fix) bool { return fix.ChangesKeys() && strings.Contains(fix.From, `["`) }

// newLoss says what a cluster loses with the fixes that it did not lose before. It is empty if there is nothing.
func (o others) newLoss(after others, fixes []report.Fix) string {
	for i, r := range after.reports {
		was := losses(o.reports[i])
		for _, f := range r.Findings {
			address := f.Address
			if slices.Contains(fixes, report.Fix{Kind: report.FixMoved, From: f.PreviousAddress, To: f.Address}) {
				address = f.PreviousAddress
			}
			if f.Cause != nil && was[loss{address, f.Deposed, f.Rule}] == nil {
				return fmt.Sprintf("with them cluster %s would also lose %s", o.clusters[i].Name, f.Address)
			}
		}
	}
	return ""
}

// withdraw takes out of the report the fixes that would harm another cluster, and the advice to write them.
func withdraw(r *report.Report, fixes []report.Fix) {
	harmful := map[string]bool{}
	for _, fix := range fixes {
		harmful[fix.From] = true
	}
	r.Fixes = slices.DeleteFunc(r.Fixes, func(fix report.Fix) bool { return harmful[fix.From] })
	for _, f := range r.Findings {
		if f.Cause != nil && (harmful[f.Address] || harmful[f.Cause.Root]) {
			f.Cause.Advice = "No one `moved` block is right for every cluster. Write this cluster's by hand, apply " +
				"them, and take them out again before another cluster is planned."
		}
	}
}
