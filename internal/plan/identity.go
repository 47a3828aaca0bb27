package plan

import (
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/redact"
)

// Identity distinguishes this object from another at the same address. It is the
// object's id, or else its resource identity, or else all its non-sensitive values.
// It contains no secret and does not depend on how the plan is formatted.
func (c *Change) Identity() (string, error) {
	d, err := c.Diff()
	if err != nil {
		return "", err
	}
	secrets, _ := c.plan.variableValues() // Diff has returned its error
	id := d.Before.field("id")
	if text := id.Scalars(); len(text) == 1 && text[0] != "" && !id.Sensitive() && !secrets.In(text[0]) {
		return "id " + text[0], nil
	}
	if len(d.beforeIdentity.fields()) > 0 {
		return "identity " + Canonical(Node{value: d.beforeIdentity, secrets: &secrets}.Value()), nil
	}
	return "before " + Canonical(d.Before.Value()), nil
}

// Canonical formats a value in one fixed way, with a placeholder for each
// sensitive or unknown part. Fingerprints are made of it, so it must not change.
func Canonical(v cty.Value) string { return string(appendCanonical(nil, v)) }

func appendCanonical(out []byte, v cty.Value) []byte {
	switch t := v.Type(); {
	case v.IsMarked():
		return append(out, redact.Masked...)
	case !v.IsKnown():
		return append(out, "(unknown)"...)
	case v.IsNull():
		return append(out, "null"...)
	case t == cty.String:
		return strconv.AppendQuoteToASCII(out, v.AsString())
	case t == cty.Number:
		return v.AsBigFloat().Append(out, 'p', 0)
	case t == cty.Bool:
		return strconv.AppendBool(out, v.True())
	case t.IsObjectType():
		out = append(out, '{')
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			out = append(strconv.AppendQuoteToASCII(out, name), ':')
			out = append(appendCanonical(out, v.GetAttr(name)), ',')
		}
		return append(out, '}')
	default:
		out = append(out, '[')
		for _, item := range v.AsValueSlice() {
			out = append(appendCanonical(out, item), ',')
		}
		return append(out, ']')
	}
}
