package hclfile

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

const (
	// ValueBytes is roughly what one value takes in memory, apart from its text.
	ValueBytes = 100
	// maxExpansion limits what the loops in one file may build from constants.
	maxExpansion = 64 << 20
	// maxExponent is 10^10000 in bits. Printing a number takes time that is quadratic in its exponent.
	maxExponent = 33_220
	// maxValueDepth matches the limit of Go's JSON decoder.
	maxValueDepth = 10_000
)

// Size estimates the bytes in a value, counting a shared part each time that it occurs. It stops
// once it passes limit. A number beyond 10^±10000, or a value nested too deeply, passes any limit.
func Size(v cty.Value, limit int) int { return size(v, limit, 0) }

func size(v cty.Value, limit, depth int) int {
	v, _ = v.Unmark()
	switch {
	case !v.IsKnown() || v.IsNull() || v.Type() == cty.Bool:
		return ValueBytes
	case v.Type() == cty.String:
		return ValueBytes + len(v.AsString())
	case v.Type() == cty.Number:
		exponent := v.AsBigFloat().MantExp(nil)
		exponent = max(exponent, -exponent)
		if exponent > maxExponent {
			return limit + 1
		}
		return ValueBytes + exponent/3
	case depth > maxValueDepth:
		return limit + 1
	}
	total := ValueBytes
	for key, element := range v.Elements() {
		if key.Type() == cty.String && !v.Type().IsSetType() {
			total += len(key.AsString())
		}
		total += size(element, limit-total, depth+1)
		if total > limit {
			break
		}
	}
	return total
}

// expansion is the trial evaluation of a file's loops. HCL evaluates constants with
// no limit, and a few nested for expressions can fill any memory.
type expansion struct{ remainingBytes int }

// metered is an expression whose results count against the limit.
type metered struct {
	*hclsyntax.ParenthesesExpr
	*expansion
}

func (m metered) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if m.remainingBytes < 0 {
		return cty.DynamicVal, nil
	}
	v, _ := m.Expression.Value(ctx) // the real evaluation reports the errors
	m.remainingBytes -= Size(v, m.remainingBytes)
	if m.remainingBytes < 0 {
		return cty.DynamicVal, nil
	}
	return v, nil
}

// checkFile skips the blocks of a module that only the engine evaluates.
func (x *expansion) checkFile(file *hclsyntax.Body) hcl.Diagnostics {
	evaluated := *file
	evaluated.Blocks = slices.DeleteFunc(slices.Clone(file.Blocks), func(block *hclsyntax.Block) bool {
		return slices.Contains([]string{"locals", "output", "resource", "data", "ephemeral", "check"}, block.Type)
	})
	return x.checkBody(&evaluated)
}

func (x *expansion) checkBody(body *hclsyntax.Body) hcl.Diagnostics {
	for _, attribute := range body.Attributes {
		if diags := x.check(attribute.Expr); diags != nil {
			return diags
		}
	}
	for _, block := range body.Blocks {
		if diags := x.checkBody(block.Body); diags != nil {
			return diags
		}
	}
	return nil
}

func (x *expansion) check(expr hclsyntax.Expression) hcl.Diagnostics {
	var repeated, parts []*hclsyntax.Expression
	diags := hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			repeated = append(repeated, &node.KeyExpr, &node.ValExpr, &node.CondExpr)
		case *hclsyntax.SplatExpr:
			repeated = append(repeated, &node.Each)
		case *hclsyntax.TemplateExpr:
			for i := range node.Parts {
				parts = append(parts, &node.Parts[i])
			}
		case *hclsyntax.LiteralValueExpr:
			if node.Val.Type() == cty.Number && Size(node.Val, maxExpansion) > maxExpansion {
				return limitProblem(node.Range(), "A number has an exponent beyond ±10000")
			}
		}
		return nil
	})
	if diags != nil || repeated == nil {
		return diags
	}
	for _, slot := range append(repeated, parts...) {
		if original := *slot; original != nil {
			*slot = metered{&hclsyntax.ParenthesesExpr{Expression: original, SrcRange: original.Range()}, x}
			defer func() { *slot = original }()
		}
	}
	// The values setting of tfguard.hcl is evaluated with the variable cluster, so the trial needs one too.
	_, _ = expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"cluster": cty.StringVal("default")}})
	if x.remainingBytes < 0 {
		return limitProblem(expr.Range(), fmt.Sprintf("For expressions expand to more than %d MB", maxExpansion>>20))
	}
	return nil
}
