// Package glob matches tfguard's patterns, in which * stands for any run of
// characters and everything else, brackets and dots included, is literal.
package glob

import (
	"slices"
	"strings"
)

// Match reports whether the pattern matches all of text.
func Match(pattern, text string) bool {
	literal, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return text == literal
	}
	text, ok := strings.CutPrefix(text, literal)
	for ok {
		if literal, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(text, literal)
		}
		_, text, ok = strings.Cut(text, literal)
	}
	return false
}

// MatchAny reports whether one of the patterns matches all of text.
func MatchAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, text) })
}
