package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/fileutil"
	"github.com/tfguard/tfguard/internal/text/hclfile"
	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace/values"
)

// chooseInputs sets the template version and the variables to send.
func (j *job) chooseInputs(ctx context.Context) error {
	j.body.TemplateVersion, j.body.VariablesFrom = j.Inputs.TemplateVersion, j.Inputs.VariablesFrom
	t, err := j.Client.Template(ctx, j.cluster.Template, cmp.Or(j.Inputs.TemplateVersion, j.cluster.TemplateVersion))
	if err != nil {
		return err
	}
	j.printable = map[string]bool{}
	for _, v := range j.request.Variables {
		name, _, _ := strings.Cut(v.Assignment, "=")
		variable, declared := t.Variables[name]
		j.printable[v.Assignment] = declared && !variable.Sensitive
	}
	if j.Inputs.VariablesFrom != "" {
		return nil
	}
	j.body.Variables, err = j.ReadVariables(t, j.request.Variables)
	if err != nil {
		return err
	}
	for _, name := range j.Inputs.Unset {
		j.body.Variables[name] = json.RawMessage("null")
	}
	j.body.ReplaceVariables = len(j.body.Variables) > 0
	return nil
}

// ReadVariables types TF_VAR_*, and then the flags in their order, by the
// template's variables. As with the engine, a later value replaces an earlier one whole.
func (s *Session) ReadVariables(t api.Template, given []engine.Variable) (api.Variables, error) {
	declared, variables := declaredVariables(t), api.Variables{}
	for _, v := range given {
		if v.File != "" {
			v.File = fileutil.Resolve(s.Dir, v.File)
		}
		read, err := readVariable(t, declared, v)
		if err != nil {
			return nil, err
		}
		maps.Copy(variables, read)
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		text, set := s.Env.Lookup("TF_VAR_" + name)
		if !set || variables[name] != nil {
			continue
		}
		value, err := values.ParseVar(name, text, declared[name])
		if err != nil {
			return nil, fmt.Errorf("TF_VAR_%s: %w", name, err)
		}
		variables[name] = value
		s.Say("Sending the variable %s from TF_VAR_%[1]s.", name)
	}
	return variables, nil
}

func readVariable(t api.Template, declared map[string]tfconfig.Variable, v engine.Variable) (api.Variables, error) {
	if v.File != "" {
		return readVariableFile(declared, v.File)
	}
	name, text, assigns := strings.Cut(v.Assignment, "=")
	if !assigns {
		return nil, errors.New("-var takes name=value, and -var-file a file's path")
	}
	variable, ok := declared[name]
	if !ok {
		names := strings.Join(slices.Sorted(maps.Keys(declared)), ", ")
		return nil, fmt.Errorf("version %d of %s does not declare the variable %.70q; it declares %s",
			t.Version, t.Name, name, cmp.Or(names, "none"))
	}
	value, err := values.ParseVar(name, text, variable)
	return api.Variables{name: value}, err
}

func readVariableFile(declared map[string]tfconfig.Variable, path string) (api.Variables, error) {
	text, err := hclfile.ReadText(path)
	if err != nil {
		return nil, err
	}
	parse := values.ParseTFVars // as the engine reads a file of any name
	if slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(path))) {
		parse = values.Parse
	}
	layer, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	return layer.Typed(declared)
}

func declaredVariables(t api.Template) map[string]tfconfig.Variable {
	declared := map[string]tfconfig.Variable{}
	for name, v := range t.Variables {
		declared[name] = tfconfig.Variable{Type: allOptional(v.Constraint()), Typed: !v.Untyped, Sensitive: v.Sensitive}
	}
	return declared
}

// allOptional leaves missing attributes for the server to find: only it knows
// which are optional, and which the template's own values supply.
func allOptional(t cty.Type) cty.Type {
	switch {
	case t.IsObjectType():
		attributes := map[string]cty.Type{}
		for name, attribute := range t.AttributeTypes() {
			attributes[name] = allOptional(attribute)
		}
		return cty.ObjectWithOptionalAttrs(attributes, slices.Collect(maps.Keys(attributes)))
	case t.IsTupleType():
		elements := slices.Clone(t.TupleElementTypes())
		for i, element := range elements {
			elements[i] = allOptional(element)
		}
		return cty.Tuple(elements)
	case t.IsMapType():
		return cty.Map(allOptional(t.ElementType()))
	case t.IsListType():
		return cty.List(allOptional(t.ElementType()))
	case t.IsSetType():
		return cty.Set(allOptional(t.ElementType()))
	default:
		return t
	}
}
