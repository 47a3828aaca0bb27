package plan

import "github.com/tfguard/tfguard/internal/plan/addr"

// Step is addr.Step.
type Step = addr.Step // FORWARD: use addr.Step

// SplitAddress is addr.Parse.
func SplitAddress(a string) []Step { return addr.Parse(a) } // FORWARD: use addr.Parse

// BlockOf is Address.Block.
func BlockOf(a string) string { return addr.Parse(a).Block() } // FORWARD: use addr.Parse(a).Block()

// TypeOf is Address.Type.
func TypeOf(a string) string { return addr.Parse(a).Type() } // FORWARD: use addr.Parse(a).Type()

// CompareAddresses is addr.Compare.
func CompareAddresses(a, b string) int { return addr.Compare(a, b) } // FORWARD: use addr.Compare
