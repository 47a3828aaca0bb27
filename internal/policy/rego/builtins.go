package rego

import (
	"errors"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/types"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/tfguard/tfguard/internal/text/yamltext"
)

// removedBuiltins can reach the network or the environment; a JSON schema does so through $ref.
func removedBuiltins() []string {
	return []string{"http.send", "net.lookup_ip_addr", "opa.runtime", "json.match_schema", "json.verify_schema"}
}

type builtin struct {
	declaration *rego.Function
	run         rego.BuiltinDyn
}

// conftestBuiltins are those that conftest adds. Policies mostly use them in unit
// tests that share a file with the rules, so they must compile even where they cannot run.
func conftestBuiltins() []builtin {
	declare := func(name string, arguments ...types.Type) *rego.Function {
		return &rego.Function{Name: name, Decl: types.NewFunction(arguments, types.A)}
	}
	readsFiles := func(rego.BuiltinContext, []*ast.Term) (*ast.Term, error) {
		return nil, rego.NewHaltError(errors.New("a policy cannot read files"))
	}
	return []builtin{
		{declare("parse_config", types.S, types.S), parseConfig},
		{declare("parse_config_file", types.S), readsFiles},
		{declare("parse_combined_config_files", types.NewArray(nil, types.S)), readsFiles},
	}
}

func parseConfig(_ rego.BuiltinContext, arguments []*ast.Term) (*ast.Term, error) {
	format, _ := arguments[0].Value.(ast.String)
	if format != "json" && format != "yaml" {
		return nil, rego.NewHaltError(fmt.Errorf("only json and yaml can be parsed, not %s", arguments[0]))
	}
	text, ok := arguments[1].Value.(ast.String)
	if !ok {
		return nil, errors.New("the configuration is not a string")
	}
	if _, err := yamltext.CheckAliases([]byte(text)); err != nil {
		return nil, rego.NewHaltError(err)
	}
	var document any
	if err := util.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	value, err := ast.InterfaceToValue(document)
	return ast.NewTerm(value), err
}

func capabilities() *ast.Capabilities {
	c := ast.CapabilitiesForThisVersion()
	c.AllowNet = []string{}
	c.Builtins = slices.DeleteFunc(c.Builtins, func(b *ast.Builtin) bool {
		return slices.Contains(removedBuiltins(), b.Name)
	})
	for _, b := range conftestBuiltins() {
		c.Builtins = append(c.Builtins, &ast.Builtin{Name: b.declaration.Name, Decl: b.declaration.Decl})
	}
	return c
}
