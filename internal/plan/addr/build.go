package addr

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// FromState builds a managed object's address from its fields in a state file.
func FromState(module, resourceType, name string, indexKey jsontext.Value) Address {
	last := Step{Name: name}
	switch indexKey.Kind() {
	case '"':
		text, _ := jsontext.AppendUnquote(nil, indexKey) // invalid UTF-8 becomes U+FFFD
		last.Key = StringKey(string(text))
	case '0':
		last.Key = "[" + string(indexKey) + "]"
	}
	return append(Parse(module), Step{Name: resourceType}, last)
}

// FromTraversal builds the address that an HCL traversal refers to. It drops a key that is no string or number.
func FromTraversal(traversal hcl.Traversal) Address {
	var text strings.Builder
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			text.WriteString(step.Name)
		case hcl.TraverseAttr:
			text.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String || step.Key.Type() == cty.Number {
				text.WriteString(formatKey(step.Key))
			}
		}
	}
	return Parse(text.String())
}

// Normalize returns an address that a person typed, as for -target, in the form that the engine prints.
func Normalize(text string) string {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return text
	}
	return strings.TrimPrefix(FromTraversal(traversal).String(), "resource.")
}

// StringKey formats a for_each or map key for Step.Key. The engine quotes as HCL does, so ${ becomes $${.
func StringKey(key string) string { return formatKey(cty.StringVal(key)) }

func formatKey(key cty.Value) string { return "[" + string(hclwrite.TokensForValue(key).Bytes()) + "]" }

var templateEscapes = strings.NewReplacer("$${", "${", "%%{", "%{")

// UnquoteKey is the inverse of StringKey. It reports false for a number, and for no key.
func UnquoteKey(key string) (string, bool) {
	text, err := strconv.Unquote(strings.Trim(key, "[]"))
	return templateEscapes.Replace(text), err == nil
}
