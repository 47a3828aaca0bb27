package expr

import (
	"context"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/text/hclfile"
)

// The limits of one expression on one change.
const (
	maxBytes      = 256 << 20
	maxIterations = 10_000_000
)

// budget is shared by all the steps of one evaluation.
type budget struct {
	ctx        context.Context
	iterations int
	// stopped is kept apart from ordinary errors, which try, can, && and || may discard.
	stopped hcl.Diagnostics
}

func (b *budget) stop(e hclsyntax.Expression, summary, detail string) error {
	if b.stopped == nil {
		b.stopped = hclfile.Problem(e.Range(), summary, detail)
	}
	return b.stopped
}

// iterate counts one element of a for expression or a splat.
func (b *budget) iterate(e hclsyntax.Expression) error {
	b.iterations++
	switch {
	case b.iterations > maxIterations:
		return b.stop(e, "Too many iterations", fmt.Sprintf("An expression may loop %d times in all.", maxIterations))
	case b.stopped != nil, b.ctx != nil && b.ctx.Err() != nil:
		return b.stop(e, "Interrupted", "The run was cancelled.")
	default:
		return nil
	}
}

// charge counts a value against the memory limit.
func (ev *evaluator) charge(e hclsyntax.Expression, v cty.Value) error {
	return ev.reserve(e, float64(hclfile.Size(v, ev.remainingBytes)))
}

// chargeNumbers charges an operation's numbers, unless it only compares them. Comparing is cheap
// at any size, and tonumber makes a huge number of an id such as "12e45678".
func (ev *evaluator) chargeNumbers(operation hclsyntax.Expression, operands []cty.Value) error {
	if binary, ok := operation.(*hclsyntax.BinaryOpExpr); ok && binary.Op.Type == cty.Bool {
		return nil
	}
	for _, v := range operands {
		if v.Type() != cty.Number {
			continue
		}
		if err := ev.charge(operation, v); err != nil {
			return err
		}
	}
	return nil
}

// checkResultSize refuses a call before it builds a result that would pass the memory limit.
func (ev evaluator) checkResultSize(call *hclsyntax.FunctionCallExpr, args []cty.Value) error {
	if last := len(args) - 1; call.ExpandFinal && lengthOf(args[last]) > 0 {
		args = append(args[:last:last], args[last].AsValueSlice()...)
	}
	if call.Name == "jsondecode" && len(args) > 0 && hclfile.CheckJSONNesting([]byte(asText(args[0])), "") != nil {
		return ev.stop(call, "JSON nested too deeply", fmt.Sprintf("jsondecode reads %d levels.", hclfile.MaxNesting))
	}
	return ev.reserve(call, estimate(call.Name, args))
}

func (ev *evaluator) reserve(e hclsyntax.Expression, bytes float64) error {
	if bytes > float64(ev.remainingBytes) {
		return ev.stop(e, "Value too large", fmt.Sprintf(
			"An expression may hold %d MB of values at once, and no number with an exponent beyond ±10000.",
			maxBytes>>20))
	}
	ev.remainingBytes -= int(bytes)
	return nil
}
