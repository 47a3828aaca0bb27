package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"
)

// ErrBinary means that the input is the engine's own plan file, which only the engine can read.
var ErrBinary = notAPlan("a binary plan")

var (
	errTooLarge = errors.New("the input is over 2 GiB, the most that tfguard reads")
	errTooDeep  = fmt.Errorf("the JSON is nested deeper than %d levels, the most that tfguard reads", maxDepth)
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%s; make the file with `terraform plan -out=tfplan && terraform show -json tfplan > plan.json`",
		fmt.Sprintf(format, args...))
}

func notAPlan(what string) error { return invalid("this is %s, not a JSON plan", what) }

// IsBinary reports from its first bytes whether an input is the engine's own plan file, a zip archive.
func IsBinary(start []byte) bool { return bytes.HasPrefix(start, []byte("PK\x03\x04")) }

// describeText says what an input is that does not begin with a JSON object, without quoting it.
func describeText(start []byte) error {
	contains := func(phrase string) bool { return bytes.Contains(start, []byte(phrase)) }
	switch {
	case IsBinary(start):
		return ErrBinary
	case slices.ContainsFunc([]string{
		"execution plan", "Refreshing state", "will perform the following", "used the selected providers",
		"No changes.", "Plan: ", " will be ", " must be replaced",
	}, contains):
		return notAPlan("the human-readable plan")
	case contains("Error: "):
		return notAPlan("an error message of the engine")
	case start[0] == '[':
		return notAPlan("a JSON array")
	case contains("\x00") || bytes.Count(bytes.ToValidUTF8(start, []byte{0}), []byte{0}) > utf8.UTFMax:
		return notAPlan("binary or compressed data")
	default:
		return notAPlan("text that does not begin with a JSON object")
	}
}

// lineAt returns the number of the line that contains the byte at offset.
func lineAt(source io.ReaderAt, offset int64) int {
	line := 1
	r, buffer := io.NewSectionReader(source, 0, offset), make([]byte, 64<<10)
	for {
		n, err := r.Read(buffer)
		line += bytes.Count(buffer[:n], []byte{'\n'})
		if err != nil {
			return line
		}
	}
}
