// Package redact collects secrets and masks them in text: logs, findings and fixtures.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Masked is printed in place of a secret.
const Masked = "(sensitive)"

// A secret shorter than this occurs in other text by chance, so it matches only a whole text.
const minSubstring = 4

// Secrets is a set of texts that must not be printed, longest first. The zero value is empty.
type Secrets []string

// With returns s plus the values, each in every form that it may be printed in: quoted, in base64, and so on.
func (s Secrets) With(values ...string) Secrets {
	var all []string
	for _, value := range Secrets(nil).WithExact(values...) {
		all = appendForms(all, value)
	}
	return s.WithExact(all...)
}

// WithExact returns s plus the values as they are. Use With for text that will be printed.
func (s Secrets) WithExact(values ...string) Secrets {
	if len(values) == 0 {
		return s
	}
	all := slices.DeleteFunc(slices.Concat(s, values), func(secret string) bool { return secret == "" })
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(all)
}

// In reports whether text is a secret or contains one.
func (s Secrets) In(text string) bool {
	return slices.ContainsFunc(s, func(secret string) bool {
		return text == secret || len(secret) >= minSubstring && strings.Contains(text, secret)
	})
}

// Redact masks the secrets in text.
func (s Secrets) Redact(text string) string {
	return s.Replace(text, func(string) string { return Masked })
}

// Replace is Redact with a placeholder of the caller's choice for each secret.
func (s Secrets) Replace(text string, placeholder func(secret string) string) string {
	if slices.Contains(s, text) {
		return placeholder(text)
	}
	return s.replaceSubstrings(text, placeholder)
}

// replaceSubstrings replaces the longest secret first, and never searches its own placeholders.
func (s Secrets) replaceSubstrings(text string, placeholder func(string) string) string {
	for i, secret := range s {
		if len(secret) < minSubstring || !strings.Contains(text, secret) {
			continue
		}
		parts := strings.Split(text, secret)
		for j, part := range parts {
			parts[j] = s[i+1:].replaceSubstrings(part, placeholder)
		}
		return strings.Join(parts, placeholder(secret))
	}
	return text
}

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\p{Nd}_]+`) })

// RedactWords is Redact that also masks a short secret where it is a whole word.
// It does not suit the engine's log, where a secret 1 would mask every count of 1.
func (s Secrets) RedactWords(text string) string {
	return word().ReplaceAllStringFunc(s.Redact(text), func(w string) string {
		if len(w) < minSubstring && slices.Contains(s, w) {
			return Masked
		}
		return w
	})
}
