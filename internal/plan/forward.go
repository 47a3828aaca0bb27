package plan

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/plan/addr"
	"github.com/tfguard/tfguard/internal/redact"
)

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

// Masked is redact.Masked.
const Masked = redact.Masked // FORWARD: use redact.Masked

// Secrets is redact.Secrets.
type Secrets = redact.Secrets // FORWARD: use redact.Secrets

// Scalars is redact.Scalars.
func Scalars(value []byte) []string { return redact.Scalars(value) } // FORWARD: use redact.Scalars

// Object is Node.
type Object = Node // FORWARD: use Node

// Divisible is HasAttributes.
func (n Node) Divisible() bool { return n.HasAttributes() } // FORWARD: use HasAttributes

// Objects is Diff.
func (c *Change) Objects() (before, after Node, err error) { // FORWARD: use Change.Diff
	d, err := c.Diff()
	return d.Before, d.After, err
}

// Values is Diff, converted.
func (c *Change) Values() (v struct{ Before, After cty.Value }, err error) { // FORWARD: use Change.Diff and Node.Value
	d, err := c.Diff()
	v.Before, v.After = d.Before.Value(), d.After.Value()
	return v, err
}

// Body is Diff, as JSON.
type Body struct { // FORWARD: use Diff, with Before.JSON(), After.JSON() and After.UnknownJSON()
	Before, After, AfterUnknown []byte
	diff                        Diff
}

// Body is Diff.
func (c *Change) Body() (*Body, error) { // FORWARD: use Change.Diff
	d, err := c.Diff()
	return &Body{d.Before.JSON(), d.After.JSON(), d.After.UnknownJSON(), d}, err
}

// Diff is Change.Diff.
func (b *Body) Diff() (Diff, error) { return b.diff, nil } // FORWARD: use Change.Diff
