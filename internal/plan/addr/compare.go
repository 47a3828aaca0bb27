package addr

import (
	"cmp"
	"strings"
)

// Compare orders addresses with their numbers in numeric order: node[2] comes before node[10].
func Compare(a, b string) int {
	for a != "" && b != "" {
		if x, y := leadingDigits(a), leadingDigits(b); x > 0 && y > 0 {
			if order := cmp.Or(x-y, strings.Compare(a[:x], b[:y])); order != 0 {
				return order
			}
			a, b = a[x:], b[y:]
			continue
		}
		if a[0] != b[0] {
			return cmp.Compare(a[0], b[0])
		}
		a, b = a[1:], b[1:]
	}
	return len(a) - len(b)
}

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}
