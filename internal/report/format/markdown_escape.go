package format

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/tfguard/tfguard/internal/text/printable"
)

const (
	maxCode  = 300
	maxProse = 1500
)

// code returns text as inline code, where GitHub and GitLab ignore @mentions, #references and :emoji:.
func code(text string) string {
	text = clip(printable.String(text), maxCode)
	if text != "" && !strings.ContainsAny(text, "`<|") {
		return "`" + text + "`"
	}
	// Renderers disagree on where a code span that holds one of those ends.
	var out strings.Builder
	for _, r := range text {
		if r < unicode.MaxASCII && r != ' ' && !isAlphanumeric(r) {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return "<code>" + out.String() + "</code>"
}

// proseToken matches a span in backticks, or a word. Both end at a space, so that two
// spans never touch, and neither ends inside an instance key.
var proseToken = sync.OnceValue(func() *regexp.Regexp {
	const key = `\["(?:\\.|[^"\\])*"\]`
	return regexp.MustCompile("`(?:" + key + "|[^`])+`[.,:;!?)]*(?: |$)|(?:" + key + `|[^ ])+`)
})

// prose formats everything but plain words as code, since any part of the sentence may come from a user.
func prose(text string) string {
	text = strings.TrimSpace(clip(printable.String(text), maxProse))
	return proseToken().ReplaceAllStringFunc(text, func(token string) string {
		opened := strings.TrimLeft(token, "(")
		word := strings.TrimRight(opened, ".,:;!?) ")
		before, after := token[:len(token)-len(opened)], opened[len(word):]
		switch {
		case len(word) > 2 && word[0] == '`' && word[len(word)-1] == '`':
			return before + code(word[1:len(word)-1]) + after
		case strings.HasPrefix(word, "-") || strings.ContainsFunc(word, isMarkup):
			return before + code(word) + after
		default:
			return token
		}
	})
}

func isMarkup(r rune) bool {
	return r < unicode.MaxASCII && !isAlphanumeric(r) && !strings.ContainsRune("'-,%", r)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
