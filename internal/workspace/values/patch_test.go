package values_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfguard/tfguard/internal/workspace/values"
)

// mergePatch is RFC 7396 on decoded JSON, as plainly as it can be written.
func mergePatch(target, patch any) any {
	changes, isObject := patch.(map[string]any)
	if !isObject {
		return patch
	}
	result := map[string]any{}
	if members, ok := target.(map[string]any); ok {
		maps.Copy(result, members)
	}
	for name, change := range changes {
		if change == nil {
			delete(result, name)
		} else {
			result[name] = mergePatch(result[name], change)
		}
	}
	return result
}

func decodeExactly(t *testing.T, variables map[string]json.RawMessage) (decoded any) {
	t.Helper()
	text, err := json.Marshal(variables)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		err = decoder.Decode(&decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func FuzzPatch(f *testing.F) {
	f.Add(`{"a": {"b": 1, "c": 9007199254740993}, "d": [1]}`, `{"a": {"b": null, "e": {"f": null}}, "d": [null, {"g": null}]}`)
	f.Add(`{"a": "${x}", "b": 1.10}`, `{"a": {"": true}, "b": null, "c": 1e3, "<<": "\u0000"}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		// Stored variables are always the result of earlier patches.
		stored, want := map[string]json.RawMessage{}, any(nil)
		for _, text := range []string{first, second} {
			var patch map[string]json.RawMessage
			if !jsontext.Value(text).IsValid() || json.Unmarshal([]byte(text), &patch) != nil || patch == nil || len(text) > 200 {
				t.Skip()
			}
			before := decodeExactly(t, stored)
			got, err := values.Patch(stored, patch)
			if err != nil {
				t.Fatal(err)
			}
			if want = mergePatch(want, decodeExactly(t, patch)); !reflect.DeepEqual(decodeExactly(t, got), want) {
				t.Fatalf("got %s, want %v", got, want)
			}
			if !reflect.DeepEqual(decodeExactly(t, stored), before) {
				t.Fatal("the stored variables were changed in place")
			}
			stored = got
		}
	})
}
