package locate

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"

	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/text/hclfile"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

// declarations is where one module declares things. Addresses are relative to it and have no instance keys.
type declarations struct {
	files           []string
	blocks, removed map[string]report.Place
	// sources holds the source of each module call, by its name.
	sources map[string]string
}

func readDeclarations(dir string, tofu bool) *declarations {
	d := &declarations{blocks: map[string]report.Place{}, removed: map[string]report.Place{}, sources: map[string]string{}}
	d.files, _ = tfconfig.Files(dir, tofu) // a module that cannot be read declares nothing
	typeAndName := []string{"type", "name"}
	schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "resource", LabelNames: typeAndName},
		{Type: "data", LabelNames: typeAndName},
		{Type: "action", LabelNames: typeAndName},
		{Type: "module", LabelNames: []string{"name"}},
		{Type: "removed"},
	}}
	for _, path := range d.files {
		body, err := hclfile.NewParser().Read(path)
		if err != nil {
			continue
		}
		content, _, _ := body.PartialContent(schema)
		for _, block := range content.Blocks {
			d.add(block)
		}
	}
	return d
}

func (d *declarations) add(block *hcl.Block) {
	place := report.Place{File: block.DefRange.Filename, Line: block.DefRange.Start.Line}
	address := strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
	switch block.Type {
	case "removed":
		if from := hclfile.Attribute(block.Body, "from"); from != nil {
			d.removed[addressOf(from)] = place
		}
		return
	case "module":
		var source string
		if expr := hclfile.Attribute(block.Body, "source"); expr != nil && !gohcl.DecodeExpression(expr, nil, &source).HasErrors() {
			d.sources[block.Labels[0]] = source
		}
	}
	if _, overrides := d.blocks[address]; !overrides {
		d.blocks[address] = place
	}
}

func addressOf(expr hcl.Expression) string {
	traversal, _ := hcl.AbsTraversalForExpr(expr) // what is no address matches none
	address := ""
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			address = step.Name
		case hcl.TraverseAttr:
			address += "." + step.Name
		}
	}
	return address
}
