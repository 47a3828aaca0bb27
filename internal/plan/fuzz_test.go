package plan_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/testenv"
)

// reference is a plan as encoding/json reads it.
type reference struct {
	Errored bool `json:"errored"`
	Changes []struct {
		Change struct {
			Actions []string        `json:"actions"`
			Before  json.RawMessage `json:"before"`
		} `json:"change"`
	} `json:"resource_changes"`
}

// entry is what both readers must agree on for each change that is not a no-op.
type entry struct{ verbs, before string }

// FuzzDecode checks that the reader accepts only what encoding/json does, sees
// the same changes in it, and calls no valid JSON damaged.
func FuzzDecode(f *testing.F) {
	seeds, _ := filepath.Glob(filepath.Join(testenv.Root(), "testdata", "plans", "edge", "*.json"))
	for _, path := range seeds {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Add([]byte(`{"format_version":"1.2","resource_changes":[{"address":"a.b","mode":"managed","type":"a","change":{"actions":["update"],
		"before":{"key":"hidden","copy":"a hidden one","n":1,"n":2,"\u0061":"\u003c"},"before_sensitive":{"key":true},
		"after":{"disk":[{"size":1e3}],"on":false},"after_unknown":{"id":true,"on":false,"disk":[{"id":true}]}}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := plan.Decode(bytes.NewReader(data))
		if err != nil {
			if message := err.Error(); json.Valid(data) && (strings.Contains(message, "JSON is damaged") || strings.Contains(message, "cut off")) {
				t.Fatalf("valid JSON: %v", err)
			}
			return
		}
		defer file.Close()
		for _, p := range file.Plans {
			compare(t, p)
		}
		// With no other encoding and no wrapper's lines, the documents must be the same ones.
		if utf8.Valid(data) && !bytes.ContainsAny(data, "\x00\uFEFF#") && !bytes.Contains(data, []byte("::")) && !bytes.Contains(data, []byte("[command]")) {
			dec := json.NewDecoder(bytes.NewReader(data))
			for range file.Plans {
				if err := dec.Decode(new(json.RawMessage)); err != nil {
					t.Fatalf("accepted what encoding/json rejects: %v", err)
				}
			}
			if _, err := dec.Token(); !errors.Is(err, io.EOF) {
				t.Fatal("stopped before the end")
			}
		}
	})
}

func compare(t *testing.T, p *plan.Plan) {
	text, err := io.ReadAll(p.JSON())
	if err != nil {
		t.Fatal(err)
	}
	var ref reference
	if err := json.Unmarshal(text, &ref); err != nil {
		t.Fatalf("accepted what encoding/json rejects: %v", err)
	}
	if _, err := p.Secrets(); err != nil {
		return // malformed variables make every value unreadable
	}
	var got, want []entry
	for _, c := range ref.Changes {
		if !slices.Equal(c.Change.Actions, []string{"no-op"}) {
			want = append(want, entry{strings.Join(c.Change.Actions, ","), string(c.Change.Before)})
		}
	}
	for _, c := range p.Changes {
		d, err := c.Diff()
		if err != nil {
			t.Fatal(err)
		}
		compareAttributes(t, d.Before)
		compareAttributes(t, d.After)
		var verbs []string
		for _, verb := range c.Verbs {
			verbs = append(verbs, string([]rune(string(verb)))) // as encoding/json mends bad UTF-8
		}
		if c.Action != plan.NoOp {
			got = append(got, entry{strings.Join(verbs, ","), string(d.Before.JSON())})
		}
	}
	if p.Errored != ref.Errored || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q, errored %t; encoding/json sees %q, errored %t", got, p.Errored, want, ref.Errored)
	}
}

// compareAttributes checks that an attribute read alone is what it is in the whole object.
func compareAttributes(t *testing.T, o plan.Node) {
	whole := o.Value()
	if !o.HasAttributes() {
		return
	}
	for name, want := range whole.AsValueMap() {
		// cty normalises names, and the plan's own spelling is the one that Attribute finds.
		if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
			continue
		}
		if got, exists := o.Attribute(name); !exists || !got.RawEquals(want) {
			t.Fatalf("%q alone is %#v, and %#v in its object", name, got, want)
		}
	}
}
