package values_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace/values"
)

func TestALongListOfAnyIsLeftToTheEngine(t *testing.T) {
	t.Parallel()
	list := `[` + strings.Repeat(`1,`, 1000) + `["of another type"]]`
	layer, err := values.JSONLayer("variables", map[string]json.RawMessage{"tags": json.RawMessage(list)})
	if err != nil {
		t.Fatal(err)
	}
	merged, err := values.Merge(map[string]tfconfig.Variable{"tags": {Type: cty.List(cty.DynamicPseudoType)}}, layer)
	if err != nil || string(merged.Raw()["tags"]) != list {
		t.Errorf("the list did not pass unchanged: %v", err)
	}
}
