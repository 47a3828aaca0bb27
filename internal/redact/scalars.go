package redact

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// Scalars returns the strings and numbers in a JSON value, without its keys.
// If the value is sensitive, these are its secrets.
func Scalars(value []byte) []string {
	var scalars []string
	dec := jsontext.NewDecoder(bytes.NewBuffer(value),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := dec.ReadToken()
		if err != nil {
			return scalars
		}
		parent, position := dec.StackIndex(dec.StackDepth())
		isKey := parent == '{' && position%2 == 1
		if kind := token.Kind(); !isKey && (kind == '"' || kind == '0') {
			scalars = append(scalars, token.String())
		}
	}
}
