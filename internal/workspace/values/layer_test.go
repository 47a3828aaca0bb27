package values_test

import (
	"encoding/json"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace/values"
)

func TestTypedLayerWithAnyLineEnd(t *testing.T) {
	t.Parallel()
	declared := map[string]tfconfig.Variable{"size": {Type: cty.Number}, "image": {Type: cty.String}}
	for _, end := range []string{"\n", "\r\n", "\r"} {
		layer, err := values.ParseTFVars("prod.vars", []byte("# prod"+end+`size = "5"`+end+"image = null"+end))
		if err != nil {
			t.Fatal(err)
		}
		typed, err := layer.Typed(declared)
		if got, _ := json.Marshal(typed); err != nil || string(got) != `{"image":null,"size":5}` {
			t.Errorf("with %q: %s, %v", end, got, err)
		}
	}
}
