package worker

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheLogMasksASecretHoweverItIsWritten(t *testing.T) {
	var saved string
	log := newRunLog(10, func(offset int64, lines []byte) {
		if offset != int64(10+len(saved)) {
			t.Errorf("%q was saved at %d", lines, offset)
		}
		saved += string(lines)
	})
	log.hide("hunter2", `a"b\${c}`, "first line\nsecond line", "<tag>", "no", "cafe\u0301s", `{"key":"inner","more":"{\"a\":\"deeper\"}"}`)
	other := log.stream()
	fmt.Fprint(log, "split hun")
	fmt.Fprint(other, "between\r\n")
	fmt.Fprint(log, "ter2 here\n")
	fmt.Fprint(log, `jsonencode({key = "inner", more = jsonencode({a = "deeper"})})`+"\n")
	fmt.Fprint(log, `input = "a\"b\\$${c}"`+"\n  second line\n"+`{"x":"\u003ctag\u003e"}`+"\naHVudGVyMg==\nnothing = \"no\"\ncaf\u00e9s\n\xff unfinished")
	log.Close()
	want := strings.ReplaceAll("between\nsplit # here\njsonencode({key = \"#\", more = jsonencode({a = \"#\"})})\ninput = \"#\"\n  #\n{\"x\":\"#\"}\n#\nnothing = #\n#\n\uFFFD unfinished\n", "#", "(sensitive)")
	if saved != want {
		t.Errorf("got:\n%s\nwant:\n%s", saved, want)
	}
}

func TestAnEndlessLogKeepsItsErrors(t *testing.T) {
	var (
		size int
		last string
	)
	log := newRunLog(0, func(_ int64, lines []byte) { size, last = size+len(lines), string(lines[max(0, len(lines)-100):]) })
	for range 2 * largestLog / longestLine {
		fmt.Fprint(log, strings.Repeat("x", longestLine))
	}
	fmt.Fprint(log, "\nError: the cause\n")
	log.Close()
	if size > largestLog+3*longestLine || !strings.HasSuffix(last, "Error: the cause\n") {
		t.Errorf("it kept %d bytes, ending in %q", size, last)
	}
}
