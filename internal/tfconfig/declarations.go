package tfconfig

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfguard/tfguard/internal/plan/addr"
	"github.com/tfguard/tfguard/internal/text/hclfile"
)

// Declarations is where a module declares things. Addresses are relative to the module and have no instance keys.
type Declarations struct {
	// Blocks holds the resources, data sources, actions and module calls.
	Blocks map[string]hcl.Range
	// Removed holds the removed blocks, by the address that each names.
	Removed map[string]hcl.Range
	// Sources holds the source of each module call, by its name.
	Sources map[string]string
}

// Declarations indexes the module's blocks.
func (m *Module) Declarations() *Declarations {
	d := &Declarations{Blocks: map[string]hcl.Range{}, Removed: map[string]hcl.Range{}, Sources: map[string]string{}}
	headers := []hcl.BlockHeaderSchema{
		header("resource", "type", "name"), header("data", "type", "name"), header("action", "type", "name"),
		header("module", "name"), header("removed"),
	}
	for _, body := range m.bodies {
		for _, block := range blocks(body, headers...) {
			d.add(block)
		}
	}
	return d
}

func (d *Declarations) add(block *hcl.Block) {
	switch block.Type {
	case "removed":
		if from := hclfile.Attribute(block.Body, "from"); from != nil {
			traversal, _ := hcl.AbsTraversalForExpr(from) // an invalid address matches nothing
			d.Removed[addr.FromTraversal(traversal).Block()] = block.DefRange
		}
		return
	case "module":
		if source := constant(block.Body, "source", ""); source != "" {
			d.Sources[block.Labels[0]] = source
		}
	}
	address := strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
	if _, isOverride := d.Blocks[address]; !isOverride {
		d.Blocks[address] = block.DefRange
	}
}
