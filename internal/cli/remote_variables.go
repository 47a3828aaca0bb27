package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/text/hclfile"
	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace/values"
)

// serverFlags are the flags of plan and apply that only a server has a use for.
type serverFlags struct {
	templateVersion positiveInt
	unset           []string
	variablesFrom   optionalString
}

func (f *serverFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&f.templateVersion, "template-version", "on a server: move the cluster to this `version` of its template")
	flags.StringArrayVar(&f.unset, "unset", nil, "on a server: take the variable `name` from the cluster; repeatable")
	flags.Var(&f.variablesFrom, "variables-from", "on a server: use the variables that were given to this `run`")
}

func setsVariables(f givenFlag) bool {
	return f.name == "var" || f.name == "var-file" || f.name == "unset"
}

func (r *remoteRun) isSecret(f givenFlag) bool {
	name, _, _ := strings.Cut(f.value, "=")
	return f.name == "var" && r.variables[name].Sensitive
}

// chooseInputs sets the request's template version and variables.
func (r *remoteRun) chooseInputs(ctx context.Context) error {
	o := r.options
	if r.destroys && (slices.ContainsFunc(r.flags, setsVariables) || o.server.variablesFrom != "" || o.server.templateVersion != 0) {
		return errors.New("a server destroys with the cluster's own variables and template version, so nothing was done; leave out -var, -var-file and the like")
	}
	if r.operation == report.Destroy && o.allowDestroy != "" {
		return errors.New("--allow-destroy is for apply; a server's destroy is confirmed by the cluster's name alone")
	}
	if r.destroys {
		return nil
	}
	r.request.TemplateVersion = int(o.server.templateVersion)
	t, err := r.client.Template(ctx, r.cluster.Template, cmp.Or(r.request.TemplateVersion, r.cluster.TemplateVersion))
	if err != nil {
		return err
	}
	r.variables = declaredVariables(t)
	if r.request.VariablesFrom = string(o.server.variablesFrom); r.request.VariablesFrom != "" {
		// What the environment gave that run is among its variables.
		if slices.ContainsFunc(r.flags, func(f givenFlag) bool { return setsVariables(f) && f.from == "" }) {
			return errors.New("--variables-from stands for every -var, -var-file and --unset; give it or them")
		}
		return nil
	}
	if r.request.Variables, err = r.readVariables(t, o.options.Variables); err != nil {
		return err
	}
	for _, name := range o.server.unset {
		r.request.Variables[name] = json.RawMessage("null")
	}
	r.request.ReplaceVariables = len(r.request.Variables) > 0
	return nil
}

// readVariables types TF_VAR_*, and then the flags in their order, by the
// template's variables. As with the engine, a later value replaces an earlier one whole.
func (a *app) readVariables(t api.Template, given []engine.Variable) (api.Variables, error) {
	declared, fromFlags := declaredVariables(t), api.Variables{}
	for _, v := range given {
		read, err := readVariable(t, declared, v)
		if err != nil {
			return nil, err
		}
		maps.Copy(fromFlags, read)
	}
	variables := maps.Clone(fromFlags)
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if text, set := os.LookupEnv("TF_VAR_" + name); set && fromFlags[name] == nil {
			var err error
			if variables[name], err = values.ParseVar(name, text, declared[name]); err != nil {
				return nil, fmt.Errorf("TF_VAR_%s: %w", name, err)
			}
			a.say("Sending the variable %s from TF_VAR_%[1]s.", name)
		}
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
		return nil, fmt.Errorf("version %d of %s does not declare the variable %.70q; it declares %s", t.Version, t.Name, name, cmp.Or(names, "none"))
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
