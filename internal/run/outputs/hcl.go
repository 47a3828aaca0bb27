package outputs

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

func (o Output) decode() (cty.Value, error) {
	errType := errors.New("its value does not fit its type") // cty's errors could quote the value
	t, err := ctyjson.UnmarshalType(o.Type)
	if err != nil {
		return cty.NilVal, errType
	}
	value, err := ctyjson.Unmarshal(o.Value, t)
	if err != nil {
		return cty.NilVal, errType
	}
	return value, nil
}

// Raw returns what the engine's `output -raw NAME` prints.
func (o Output) Raw() (string, error) {
	value, err := o.decode()
	if err != nil {
		return "", err
	}
	value, err = convert.Convert(value, cty.String)
	if err != nil || value.IsNull() {
		return "", errors.New("-raw prints only a string, a number or a bool; use -json")
	}
	return value.AsString(), nil
}

// JSON returns what the engine's `output -json NAME` prints, without the line end.
func (o Output) JSON() (string, error) {
	text, err := json.Marshal(o.Value)
	return string(text), err
}

// HCL returns what the engine's `output NAME` prints, without the line end.
func (o Output) HCL() (string, error) {
	value, err := o.decode()
	if err != nil {
		return "", err
	}
	return expression(value, ""), nil
}

// expression formats a value as HCL. margin is the indent of the line on which it starts.
func expression(v cty.Value, margin string) string {
	t := v.Type()
	var text string
	switch {
	case v.IsNull():
		return null(t)
	case t == cty.String:
		return stringLiteral(v.AsString(), margin)
	case t == cty.Number:
		return v.AsBigFloat().Text('f', -1)
	case t == cty.Bool:
		return strconv.FormatBool(v.True())
	case t.IsMapType() || t.IsObjectType():
		text = "{" + elements(v, margin, func(key cty.Value, value string) string {
			return strconv.Quote(key.AsString()) + " = " + value
		}) + "}"
	default:
		text = "[" + elements(v, margin, func(_ cty.Value, value string) string { return value + "," }) + "]"
	}
	if t.IsCollectionType() {
		return conversion(t) + "(" + text + ")"
	}
	return text
}

func elements(v cty.Value, margin string, line func(key cty.Value, value string) string) string {
	var out strings.Builder
	for key, element := range v.Elements() {
		out.WriteString("\n  " + margin + line(key, expression(element, margin+"  ")))
	}
	if out.Len() > 0 {
		out.WriteString("\n" + margin)
	}
	return out.String()
}

// conversion names the function that gives a literal a primitive or collection type.
func conversion(t cty.Type) string {
	kind, _, _ := strings.Cut(t.FriendlyName(), " ")
	return "to" + kind
}

func null(t cty.Type) string {
	switch {
	case t == cty.DynamicPseudoType:
		return "null"
	case t.IsPrimitiveType():
		return conversion(t) + "(null)"
	case t.IsCollectionType():
		return fmt.Sprintf("%s(null) /* of %s */", conversion(t), t.ElementType().FriendlyName())
	default:
		return fmt.Sprintf("null /* %s */", t.FriendlyName())
	}
}

func stringLiteral(text, margin string) string {
	lines := strings.Split(text, "\n")
	if len(lines) == 1 {
		return strconv.Quote(text)
	}
	opening, end := "<<", "EOT"
	if margin != "" {
		opening = "<<-"
	}
	for slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) == end }) {
		end += "_"
	}
	return strings.Join(slices.Concat([]string{opening + end}, lines, []string{end}), "\n"+margin)
}
