package values

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfguard/tfguard/internal/text/hclfile"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

const maxValueBytes = 256 << 20

// source is JSON or HCL text. Both are read with the engine's own parser.
type source struct {
	name string
	text []byte
	// noLines is set for text that is not a file, so that errors give no line number.
	noLines bool
}

func (s source) at(line int) Origin {
	if s.noLines {
		line = 0
	}
	return Origin{s.name, line}
}

// problem keeps only a diagnostic's summary: its detail and snippet can quote a secret.
func (s source) problem(diags hcl.Diagnostics) error {
	line := 0
	if diags[0].Subject != nil {
		line = diags[0].Subject.Start.Line
	}
	summary := diags[0].Summary
	if summary == "Variables not allowed" {
		summary += "; put text in double quotes, and write $${ for a literal ${"
	}
	return s.at(line).errorf("%s", strings.ToLower(summary[:1])+summary[1:])
}

func readJSON(name string, text []byte) (*node, error) {
	root, err := readJSONValue(source{name: name, text: text})
	if err == nil {
		delete(root.fields, "//") // a comment, to the engine
	}
	return root, err
}

func readJSONValue(s source) (*node, error) {
	// The standard parser goes first because it bounds the depth.
	err := json.Unmarshal(s.text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		origin := s.at(lineAt(s.text, int(syntax.Offset)-1))
		return nil, origin.errorf(
			"this is not valid JSON; look for a stray or missing comma, quote or bracket, or a comment")
	}
	expr, diags := hcljson.ParseExpression(s.text, s.name)
	if diags.HasErrors() {
		return nil, s.problem(diags)
	}
	return s.expression(expr, 0)
}

func readTFVars(name string, text []byte) (*node, error) {
	s := source{name: name, text: text}
	file, diags := hclfile.ParseConfig(text, name)
	if diags.HasErrors() {
		return nil, s.problem(diags)
	}
	attributes, diags := file.Body.JustAttributes()
	if diags.HasErrors() {
		return nil, s.at(diags[0].Subject.Start.Line).errorf("a .tfvars file holds no blocks; write NAME = { … }")
	}
	root := newMap(s.at(1))
	for key, attribute := range attributes {
		value, err := s.expression(attribute.Expr, 0)
		if err == nil {
			err = root.set(key, attribute.Range.Start.Line, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return root, nil
}

// ParseVar gives the value of `-var name=text` as JSON. As with the engine, the
// text is taken as it is for a variable of a primitive type or of none, and is HCL for any other.
func ParseVar(name, text string, variable tfconfig.Variable) (json.RawMessage, error) {
	s := source{name: "-var " + name, text: []byte(text), noLines: true}
	value := &node{Origin: s.at(0), kind: kindString, text: text}
	if variable.Typed && !variable.Type.IsPrimitiveType() {
		expr, diags := hclfile.ParseExpression(s.text, s.name)
		if diags.HasErrors() {
			return nil, s.problem(diags)
		}
		var err error
		value, err = s.evaluate(expr)
		if err != nil {
			return nil, err
		}
	}
	if !variable.Typed {
		return value.raw(), nil
	}
	value, err := coerceVariable(name, variable, value)
	if err != nil {
		return nil, err
	}
	return value.raw(), nil
}

// expression walks into literal lists and maps, so that each element keeps its own line.
func (s source) expression(expr hcl.Expression, depth int) (*node, error) {
	origin := s.at(expr.Range().Start.Line)
	if depth > maxDepth {
		return nil, origin.errorf("values nest more than %d deep", maxDepth)
	}
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
		return newList(origin, items, func(_ int, item hcl.Expression) (*node, error) {
			return s.expression(item, depth+1)
		})
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		return s.pairs(origin, pairs, depth)
	}
	written := string(expr.Range().SliceBytes(s.text))
	if _, isNumber := decimal(written, false); isNumber {
		return &node{Origin: origin, kind: kindNumber, text: written}, nil
	}
	return s.evaluate(expr)
}

func (s source) pairs(origin Origin, pairs []hcl.KeyValuePair, depth int) (*node, error) {
	object := newMap(origin)
	for _, pair := range pairs {
		at := s.at(pair.Key.Range().Start.Line)
		key, diags := pair.Key.Value(nil)
		if diags.HasErrors() {
			return nil, s.problem(diags)
		}
		key, err := convert.Convert(key, cty.String)
		if err != nil || key.IsNull() {
			return nil, at.errorf("a key must be a string")
		}
		value, err := s.expression(pair.Value, depth+1)
		if err == nil {
			err = object.set(key.AsString(), at.Line, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return object, nil
}

func (s source) evaluate(expr hcl.Expression) (*node, error) {
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		return nil, s.problem(diags)
	}
	origin := s.at(expr.Range().Start.Line)
	if hclfile.Size(value, maxValueBytes) > maxValueBytes {
		return nil, origin.errorf("this value is larger than %d MB, or has an exponent beyond ±10000",
			maxValueBytes>>20)
	}
	return fromCty(value, origin), nil
}

func fromCty(value cty.Value, origin Origin) *node {
	n := &node{Origin: origin}
	switch t := value.Type(); {
	case value.IsNull():
		n.kind = kindNull
	case t == cty.String:
		n.kind, n.text = kindString, value.AsString()
	case t == cty.Number:
		n.kind, n.text = kindNumber, value.AsBigFloat().Text('f', -1)
	case t == cty.Bool:
		n.kind, n.text = kindBool, strconv.FormatBool(value.True())
	case t.IsObjectType() || t.IsMapType():
		n = newMap(origin)
		for key, field := range value.AsValueMap() {
			n.fields[key] = fromCty(field, origin)
		}
	default:
		n.kind = kindList
		for _, item := range value.AsValueSlice() {
			n.items = append(n.items, fromCty(item, origin))
		}
	}
	return n
}
