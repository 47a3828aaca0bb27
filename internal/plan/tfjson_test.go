package plan_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/testenv"
)

func TestTheReaderAgreesWithTerraformJSON(t *testing.T) {
	for name, root := range map[string]func(*testing.T) string{
		"repository": func(*testing.T) string { return testenv.Root() },
		"inputs":     func(t *testing.T) string { return testenv.Shared(t, "inputs") },
		"modules":    func(t *testing.T) string { return testenv.Shared(t, "module-plans") },
	} {
		t.Run(name, func(t *testing.T) {
			var plans int
			err := filepath.WalkDir(root(t), func(path string, _ fs.DirEntry, err error) error {
				if filepath.Ext(path) == ".json" {
					plans += compareFile(t, path)
				}
				return err
			})
			if err != nil || plans == 0 {
				t.Fatalf("compared %d plans: %v", plans, err)
			}
			t.Logf("compared %d plans", plans)
		})
	}
}

// compareFile returns the number of plans that it compared.
func compareFile(t *testing.T, path string) int {
	file, err := plan.Open(path)
	if err != nil {
		data, _ := os.ReadFile(path)
		var theirs tfjson.Plan
		if theirs.UnmarshalJSON(data) == nil && len(theirs.ResourceChanges) > 0 {
			t.Errorf("%s: only terraform-json reads it: %v", path, err)
		}
		return 0
	}
	defer file.Close()
	for _, p := range file.Plans {
		// terraform-json takes one UTF-8 document, so it gets each plan as the reader delimits it.
		data, _ := io.ReadAll(p.JSON())
		var theirs tfjson.Plan
		theirs.UseJSONNumber(true)
		if err := theirs.UnmarshalJSON(data); err != nil {
			t.Errorf("%s: terraform-json rejects it: %v", path, err)
		} else if diff := gocmp.Diff(theirView(&theirs), ourView(t, p), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-terraform-json +reader):\n%s", path, diff)
		}
	}
	return len(file.Plans)
}

// planView is all that both readers offer. terraform-json lacks errored, which FuzzDecode compares.
type planView struct {
	Changes, Drift, Deferred []changeView
	Invocations              []string
	ChangesOutputs           bool
	// Blocks has the configuration's resources, and their depends_on.
	Blocks map[string][]string
}

type changeView struct {
	Address, PreviousAddress, Deposed, Type, Provider string
	Mode                                              tfjson.ResourceMode
	Verbs                                             tfjson.Actions
	Reason                                            tfjson.ActionReason
	Importing, Destroys                               bool
	Before, After                                     sideView
	ReplacePaths                                      [][]string
}

// sideView has a decoded JSON value, and the paths in it that are marked.
type sideView struct {
	Value              any
	Unknown, Sensitive []string
}

func ourView(t *testing.T, p *plan.Plan) planView {
	changes := func(list []*plan.Change) (views []changeView) {
		for _, c := range list {
			d, err := c.Diff()
			if err != nil {
				t.Fatal(err)
			}
			views = append(views, changeView{
				c.Address, c.PreviousAddress, c.Deposed, c.Type, c.Provider, c.Mode, c.Verbs, c.Reason,
				c.Importing, c.Action.Destroys(), ourSide(d.Before), ourSide(d.After), d.ReplacePaths,
			})
		}
		return views
	}
	view := planView{
		changes(p.Changes), changes(p.Drift), changes(p.Deferred), p.Invocations, p.ChangesOutputs, map[string][]string{},
	}
	var addBlocks func(prefix string, m *plan.Module)
	addBlocks = func(prefix string, m *plan.Module) {
		for address := range m.Resources() {
			block, err := m.Resource(address)
			if err != nil {
				t.Fatal(err)
			}
			view.Blocks[prefix+address] = block.DependsOn
		}
		for name, child := range m.Calls {
			addBlocks(prefix+name+"/", child)
		}
	}
	root, err := p.Outline()
	if err != nil {
		t.Fatal(err)
	}
	addBlocks("", root)
	return view
}

// ourSide rebuilds the value by walking it, since its JSON is only a slice of the input.
func ourSide(root plan.Node) (side sideView) {
	var walk func(path string, n, parent plan.Node) any
	walk = func(path string, n, parent plan.Node) any {
		if n.Unknown() && !parent.Unknown() {
			side.Unknown = append(side.Unknown, path)
		}
		if n.Sensitive() && !parent.Sensitive() && n.JSON() != nil {
			side.Sensitive = append(side.Sensitive, path)
		}
		fields, items := map[string]any{}, []any{}
		for step, child := range n.Children() {
			if value := walk(path+"/"+step, child, n); child.JSON() != nil {
				fields[step], items = value, append(items, value)
			}
		}
		text, isScalar := n.Scalar()
		switch {
		case n.IsObject():
			return fields
		case n.IsList():
			return items
		case isScalar && n.JSON()[0] == '"':
			return text
		}
		var value any
		dec := json.NewDecoder(bytes.NewReader(n.JSON()))
		dec.UseNumber()
		_ = dec.Decode(&value) // an absent value is null
		return value
	}
	side.Value = walk("", root, plan.Node{})
	slices.Sort(side.Unknown)
	slices.Sort(side.Sensitive)
	return side
}

func theirView(p *tfjson.Plan) planView {
	view := planView{Changes: theirChanges(p.ResourceChanges), Drift: theirChanges(p.ResourceDrift), Blocks: map[string][]string{}}
	for _, deferred := range p.DeferredChanges {
		view.Deferred = append(view.Deferred, theirChanges([]*tfjson.ResourceChange{deferred.ResourceChange})...)
	}
	for _, invocation := range p.ActionInvocations {
		view.Invocations = append(view.Invocations, invocation.Address)
	}
	for output := range maps.Values(p.OutputChanges) {
		view.ChangesOutputs = view.ChangesOutputs || !output.Actions.NoOp()
	}
	var addBlocks func(prefix string, m *tfjson.ConfigModule)
	addBlocks = func(prefix string, m *tfjson.ConfigModule) {
		m = cmp.Or(m, &tfjson.ConfigModule{})
		for _, r := range m.Resources {
			view.Blocks[prefix+r.Address] = r.DependsOn
		}
		for name, call := range m.ModuleCalls {
			addBlocks(prefix+name+"/", call.Module)
		}
	}
	if p.Config != nil {
		addBlocks("", p.Config.RootModule)
	}
	return view
}

func theirChanges(list []*tfjson.ResourceChange) (views []changeView) {
	for _, r := range list {
		c := r.Change
		if moved := r.PreviousAddress != "" && r.PreviousAddress != r.Address; c.Actions.NoOp() && c.Importing == nil && !moved {
			continue // the reader drops these
		}
		view := changeView{
			r.Address, r.PreviousAddress, r.DeposedKey, r.Type, r.ProviderName, r.Mode, c.Actions, r.ActionReason,
			c.Importing != nil, c.Actions.Delete() || c.Actions.Replace(),
			theirSide(c.Before, nil, c.BeforeSensitive), theirSide(c.After, c.AfterUnknown, c.AfterSensitive), nil,
		}
		for _, steps := range c.ReplacePaths {
			var path []string
			for _, step := range steps.([]any) {
				if _, isSetElement := step.(map[string]any); isSetElement {
					break
				}
				path = append(path, fmt.Sprint(step))
			}
			view.ReplacePaths = append(view.ReplacePaths, path)
		}
		views = append(views, view)
	}
	return views
}

func theirSide(value, unknown, sensitive any) sideView {
	values := flatten(value)
	marked := func(marks any, mustExist bool) (paths []string) {
		for path, mark := range flatten(marks) {
			// A mark says nothing of a value that is not there, except that its parent has an unknown attribute.
			_, exists := values[path]
			parent := values[path[:max(0, strings.LastIndex(path, "/"))]]
			if mark == true && (exists || !mustExist && parent != nil) {
				paths = append(paths, path)
			}
		}
		return slices.Sorted(slices.Values(paths))
	}
	return sideView{value, marked(unknown, false), marked(sensitive, true)}
}

// flatten returns a JSON value and all its parts, by path.
func flatten(root any) map[string]any {
	parts := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		parts[path] = value
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				walk(path+"/"+name, field)
			}
		case []any:
			for i, item := range value {
				walk(path+"/"+strconv.Itoa(i), item)
			}
		}
	}
	walk("", root)
	return parts
}
