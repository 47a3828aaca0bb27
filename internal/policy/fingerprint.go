package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
)

const fingerprintBytes = 10

// fingerprint hashes the waivable findings of a cluster. People copy the result
// from one run, and one release, to the next, so what is hashed must not change.
func fingerprint(cluster string, findings []report.Finding) (string, error) {
	var entries []string
	for _, f := range findings {
		if !f.Waivable {
			continue
		}
		identity, err := f.Change.Identity()
		if err != nil {
			return "", err
		}
		fields := []string{f.Address, f.Deposed, string(f.Action), f.Rule, identity}
		if !f.Action.Destroys() {
			d, err := f.Change.Diff()
			if err != nil {
				return "", err
			}
			fields = appendDifferences(fields, "", d.Before.Value(), d.After.Value())
		}
		entries = append(entries, digest(fields...))
	}
	if len(entries) == 0 {
		return "", nil
	}
	slices.Sort(entries)
	sum := digest(append([]string{"tfguard fingerprint 1", cluster}, entries...)...)
	return hex.EncodeToString([]byte(sum[:fingerprintBytes])), nil
}

// appendDifferences adds the path and both values of each part that an in-place change
// alters, so that a waiver for 5 to 3 does not cover 5 to 0. All secrets hash the same.
func appendDifferences(fields []string, path string, before, after cty.Value) []string {
	old, updated := partsOf(before), partsOf(after)
	if old == nil || updated == nil {
		if from, to := plan.Canonical(before), plan.Canonical(after); from != to {
			return append(fields, path, from, to)
		}
		return fields
	}
	steps := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(updated))
	slices.Sort(steps)
	for _, step := range slices.Compact(steps) {
		fields = appendDifferences(fields, path+"["+step+"]", partAt(old, step), partAt(updated, step))
	}
	return fields
}

// partsOf returns the attributes or elements of a value, or nil if it has none that can be seen.
func partsOf(v cty.Value) map[string]cty.Value {
	if v.IsMarked() || v.IsNull() || !v.IsKnown() || !v.CanIterateElements() {
		return nil
	}
	parts := map[string]cty.Value{}
	for key, part := range v.Elements() {
		parts[plan.Canonical(key)] = part
	}
	return parts
}

func partAt(parts map[string]cty.Value, step string) cty.Value {
	if part, ok := parts[step]; ok {
		return part
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// digest hashes each field with its length, so that ["ab", "c"] differs from ["a", "bc"].
func digest(fields ...string) string {
	hash := sha256.New()
	for _, field := range fields {
		fmt.Fprintf(hash, "%d:%s", len(field), field)
	}
	return string(hash.Sum(nil))
}
