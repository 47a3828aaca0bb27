// Package printable escapes text from users and servers, so that it cannot drive a terminal or a CI log.
package printable

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// GitHub's runner obeys a command that starts with logCommand anywhere in a line of the log.
// The escaped form means the same in JSON and in an instance key.
const logCommand, logCommandEscaped = "##[", `##\u005b`

// String escapes control and invisible characters, so that a user's text
// stays on one line and cannot drive a terminal.
func String(text string) string { return escape(text, "") }

// Lines is String for text whose lines and tabs should stay, such as a log.
func Lines(text string) string { return WithoutCommands(escape(text, "\n\t")) }

func escape(text, keep string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) || strings.ContainsRune(keep, r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return strings.ReplaceAll(out.String(), logCommand, logCommandEscaped)
}

// WithoutCommands escapes a :: that starts a line, which GitHub's runner would take for a command.
func WithoutCommands(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, "::", `:\u003a`, 1)
		}
		out.WriteString(line)
	}
	return out.String()
}

// JSON escapes the control and invisible characters that JSON allows, and commands to a CI runner.
func JSON(encoded []byte) []byte {
	line := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if r < '\x7f' || unicode.IsPrint(r) {
			line = utf8.AppendRune(line, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			line = fmt.Appendf(line, `\u%04x`, unit)
		}
	}
	return bytes.ReplaceAll(line, []byte(logCommand), []byte(logCommandEscaped))
}
