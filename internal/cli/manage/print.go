package manage

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tfguard/tfguard/internal/text/printable"
)

// A table is rows of cells, any of which may be a server's text.
type table [][]string

func (t table) String() string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range t {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable.String(cmp.Or(cell, "-"))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush() // into memory
	return printable.Lines(out.String())
}

// addIf adds a labelled row, unless there is nothing to say.
func (t *table) addIf(label, value string) {
	if value != "" {
		*t = append(*t, []string{label, value})
	}
}

// tableOf has a row for each item, under the headings, which are separated by spaces.
func tableOf[T any](items []T, headings string, row func(T) []string) table {
	t := table{strings.Fields(headings)}
	for _, item := range items {
		t = append(t, row(item))
	}
	return t
}

// sentence is one line for standard output, which may hold a server's text.
func sentence(format string, args ...any) string {
	return table{{fmt.Sprintf(format, args...)}}.String()
}

func timeText(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
