package explain

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/plan"
)

// ownKey stands in a reference for [count.index] or [each.key].
const ownKey = "[=]"

// moduleText is what a module's source refers to, in the plan's own terms.
type moduleText struct {
	blocks map[string]*blockText
	// values holds the fields of each local.NAME, output.NAME and module.CALL.INPUT.
	values map[string][]plan.Argument
	calls  []string
	// planned is set if this is the very text that the engine read.
	planned bool
}

type blockText struct {
	arguments []plan.Argument
	triggers  []string
}

// parseModule returns an empty module if a file is malformed.
func parseModule(files [][]byte) *moduleText {
	m := &moduleText{blocks: map[string]*blockText{}, values: map[string][]plan.Argument{}}
	for _, text := range files {
		file, diags := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
		body, ok := file.Body.(*hclsyntax.Body)
		if diags.HasErrors() || !ok {
			return &moduleText{}
		}
		for _, block := range body.Blocks {
			m.read(block)
		}
	}
	return m
}

func (m *moduleText) read(block *hclsyntax.Block) {
	switch labels := block.Labels; {
	case block.Type == "locals":
		for name, attribute := range block.Body.Attributes {
			m.values["local."+name] = fields([]string{name}, attribute.Expr)
		}
	case block.Type == "output" && len(labels) == 1 && block.Body.Attributes["value"] != nil:
		m.values["output."+labels[0]] = fields(labels, block.Body.Attributes["value"].Expr)
	case block.Type == "module" && len(labels) == 1:
		if !slices.Contains(m.calls, labels[0]) {
			m.calls = append(m.calls, labels[0])
		}
		for name, attribute := range block.Body.Attributes {
			m.values["module."+labels[0]+"."+name] = fields([]string{name}, attribute.Expr)
		}
	case block.Type == "resource" && len(labels) == 2:
		m.readResource(labels[0]+"."+labels[1], block.Body)
	case (block.Type == "data" || block.Type == "ephemeral") && len(labels) == 2:
		m.readResource(block.Type+"."+labels[0]+"."+labels[1], block.Body)
	}
}

// readResource lays a block over any earlier one of its name, as an override file does.
func (m *moduleText) readResource(name string, body *hclsyntax.Body) {
	if m.blocks[name] == nil {
		m.blocks[name] = &blockText{}
	}
	b, arguments := m.blocks[name], bodyArguments(nil, body, nil)
	b.arguments = append(slices.DeleteFunc(b.arguments, func(old plan.Argument) bool {
		return slices.ContainsFunc(arguments, func(a plan.Argument) bool { return a.Path[0] == old.Path[0] })
	}), arguments...)
	for _, argument := range arguments {
		if slices.Equal(argument.Path, []string{"lifecycle", "replace_triggered_by"}) {
			b.triggers = argument.References
		}
	}
}

// bodyArguments flattens a body. Iterators maps the name of each dynamic block around it to what that block repeats over.
func bodyArguments(path []string, body *hclsyntax.Body, iterators map[string][]string) []plan.Argument {
	if len(path) > 0 && len(body.Attributes)+len(body.Blocks) == 0 {
		return []plan.Argument{{Path: path}} // as the plan shows an empty block
	}
	var arguments []plan.Argument
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		arguments = append(arguments, plan.Argument{
			Path: append(slices.Clip(path), name), References: references(body.Attributes[name].Expr, iterators),
		})
	}
	for _, block := range body.Blocks {
		forEach := block.Body.Attributes["for_each"]
		if block.Type != "dynamic" || len(block.Labels) != 1 || forEach == nil {
			arguments = append(arguments, bodyArguments(append(slices.Clip(path), block.Type), block.Body, iterators)...)
			continue
		}
		inner, name := append(slices.Clip(path), block.Labels[0]), block.Labels[0]
		if iterator := block.Body.Attributes["iterator"]; iterator != nil {
			name = hcl.ExprAsKeyword(iterator.Expr)
		}
		within := map[string][]string{}
		maps.Copy(within, iterators)
		within[name] = references(forEach.Expr, iterators)
		arguments = append(arguments, plan.Argument{Path: append(slices.Clip(inner), "for_each"), References: within[name]})
		for _, content := range block.Body.Blocks {
			arguments = append(arguments, bodyArguments(inner, content.Body, within)...)
		}
	}
	return arguments
}

// fields keeps the fields of an object apart, so that local.ids.db does not refer to all that local.ids does.
func fields(path []string, expr hclsyntax.Expression) []plan.Argument {
	whole := []plan.Argument{{Path: path, References: references(expr, nil)}}
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok || len(object.Items) == 0 {
		return whole
	}
	var arguments []plan.Argument
	for _, item := range object.Items {
		key, diags := item.KeyExpr.Value(nil)
		if diags.HasErrors() || key.Type() != cty.String || key.IsNull() || !isFieldName(key.AsString()) {
			return whole
		}
		arguments = append(arguments, fields(append(slices.Clip(path), key.AsString()), item.ValueExpr)...)
	}
	return arguments
}

// references spells what an expression refers to.
func references(expr hclsyntax.Expression, iterators map[string][]string) []string {
	suffixes := map[hcl.Range]string{}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		var rest hcl.Traversal
		if relative, ok := node.(*hclsyntax.RelativeTraversalExpr); ok {
			node, rest = relative.Source, relative.Traversal
		}
		if index, ok := node.(*hclsyntax.IndexExpr); ok && isOwnKey(index.Key) && suffixes[index.Collection.Range()] == "" {
			suffixes[index.Collection.Range()] = ownKey + spellTraversal(rest)
		}
		return nil
	})
	var found []string
	for _, traversal := range expr.Variables() {
		if over, ok := iterators[traversal.RootName()]; ok {
			found = append(found, over...)
		} else {
			// The empty entry keeps a reference from being taken for the last one's shorter form.
			found = append(found, spellTraversal(traversal)+suffixes[traversal.SourceRange()], "")
		}
	}
	return slices.Clip(found)
}

func isOwnKey(expr hclsyntax.Expression) bool {
	variable, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	return ok && slices.Contains([]string{"count.index", "each.key"}, spellTraversal(variable.Traversal))
}

func spellTraversal(traversal hcl.Traversal) string {
	var text []byte
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			text = append(text, step.Name...)
		case hcl.TraverseAttr:
			text = append(append(text, '.'), step.Name...)
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String || step.Key.Type() == cty.Number {
				text = append(append(append(text, '['), hclwrite.TokensForValue(step.Key).Bytes()...), ']')
			}
		}
	}
	return string(text)
}
