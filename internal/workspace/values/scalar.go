package values

import (
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// maxDigits is about what the engine's 512-bit numbers hold exactly.
const maxDigits = 150

func coerceScalar(n *node, t cty.Type, at path) (*node, error) {
	coerced := &node{Origin: n.Origin, kind: n.kind, text: n.text}
	var err error
	switch {
	case t != cty.DynamicPseudoType:
		coerced.kind = kindOf(t)
	case n.kind == kindPlain:
		coerced.kind, err = inferKind(n.text)
	}
	switch {
	case err != nil:
		return nil, n.errorf("%s %v", at, err)
	case coerced.kind == kindNumber:
		coerced.text, err = number(n)
	case coerced.kind == kindBool:
		coerced.text, err = boolean(n)
	}
	if err != nil {
		return nil, n.errorf("%s %v", at, err)
	}
	return coerced, nil
}

// inferKind gives a kind to an unquoted scalar that has no declared type, unless it is ambiguous.
func inferKind(text string) (kind, error) {
	switch strings.ToLower(text) {
	case "true", "false":
		return kindBool, nil
	case "yes", "no", "on", "off":
		return "", errors.New("has no declared type and could be a word or a boolean: quote it, or write true or false")
	}
	if _, ok := decimal(text, true); !ok {
		return kindString, nil
	}
	trailingZero := strings.Contains(text, ".") && strings.HasSuffix(text, "0")
	if !isJSONNumber(text) || strings.ContainsAny(text, "eE") || trailingZero {
		return "", errors.New("has no declared type and would not keep its spelling as a number: quote it, " +
			"or write a plain decimal with no leading or trailing zero")
	}
	return kindNumber, nil
}

func boolean(n *node) (string, error) {
	word := n.text
	if n.kind == kindPlain || n.kind == kindBool {
		word = strings.ToLower(word)
	}
	yes, no := []string{"true"}, []string{"false"}
	switch n.kind {
	case kindString:
		yes, no = append(yes, "1"), append(no, "0")
	case kindPlain:
		yes, no = append(yes, "yes", "on", "y"), append(no, "no", "off", "n")
	}
	if slices.Contains(yes, word) || slices.Contains(no, word) {
		return strconv.FormatBool(slices.Contains(yes, word)), nil
	}
	return "", errors.New("must be true or false")
}

// number returns a scalar as a JSON number with every digit.
func number(n *node) (string, error) {
	text, ok := decimal(n.text, n.kind == kindPlain)
	digits := strings.TrimLeft(n.text, "+-")
	switch {
	case !ok:
		return "", errors.New("must be a number")
	case n.kind == kindPlain && len(digits) > 1 && digits[0] == '0' && isDigits(digits):
		return "", errors.New(
			"has a leading zero, which some YAML readers take as octal: drop the zero, or write 0o for octal")
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || len(text) > 2*maxDigits || isDigits(text) && len(text) > maxDigits {
		return "", errors.New("is too large a number to keep exactly")
	}
	// The engine would write out every zero of 1e-99999999, and cannot be interrupted meanwhile.
	mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
	if value == 0 && strings.ContainsAny(mantissa, "123456789") {
		return "", errors.New("is too small a number to keep exactly")
	}
	return text, nil
}

// decimal rewrites a number in JSON's syntax. YAML also has 0x1F, 0o17, 0b11 and 1_000.
func decimal(text string, isYAML bool) (string, bool) {
	sign := ""
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		sign, text = "-", rest
	} else {
		text = strings.TrimPrefix(text, "+")
	}
	if strings.IndexAny(text, ".0123456789") != 0 {
		return "", false
	}
	if isYAML {
		if strings.IndexAny(text, "xob") == 1 {
			integer, ok := new(big.Int).SetString(text, 0)
			return sign + integer.String(), ok
		}
		text = strings.ReplaceAll(text, "_", "")
	}
	exponent := ""
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		text, exponent = text[:i], text[i:]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if !isDigits(whole + fraction) {
		return "", false
	}
	whole = strings.TrimLeft(whole, "0")
	if whole == "" {
		whole = "0"
	}
	text = sign + strings.TrimSuffix(whole+"."+fraction, ".") + exponent
	return text, isJSONNumber(text)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isJSONNumber(text string) bool {
	return strings.IndexAny(text, "-0123456789") == 0 && isDigits(text[len(text)-1:]) && json.Valid([]byte(text))
}
