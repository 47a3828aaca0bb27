// Package pin reads and writes .tfguard.lock.hcl, which records the state that belongs to each cluster.
package pin

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfguard/tfguard/internal/fileutil"
	"github.com/tfguard/tfguard/internal/text/hclfile"
)

// FileName is the file's name in a root module.
const FileName = ".tfguard.lock.hcl"

const (
	formatVersion = 1
	header        = "# Written by `tfguard pin`. Commit it: a run on any other state is then refused.\n"
)

// File is the pins of one root module.
type File struct {
	// Name is what messages call the file.
	Name string
	// Lineages holds the lineage of each pinned cluster's state.
	Lineages map[string]string
}

// Load reads the pins in dir. It returns nil if there is no such file.
func Load(dir string) (*File, error) {
	path := filepath.Join(dir, FileName)
	if fileutil.Absent(path) {
		return nil, nil
	}
	text, err := hclfile.ReadText(path)
	if err != nil {
		return nil, err
	}
	return Parse(text, FileName)
}

// Parse reads the text of a file of pins.
func Parse(text []byte, name string) (*File, error) {
	parser := hclfile.NewParser()
	body, err := parser.Parse(text, name)
	if err != nil {
		return nil, err
	}
	content := struct {
		Version  int `hcl:"version,optional"`
		Clusters []struct {
			Name    string    `hcl:"name,label"`
			Lineage string    `hcl:"lineage"`
			Place   hcl.Range `hcl:",def_range"`
		} `hcl:"cluster,block"`
	}{Version: formatVersion}
	diags := gohcl.DecodeBody(body, nil, &content)
	if content.Version != formatVersion {
		return nil, fmt.Errorf("%s has version %d, and this tfguard reads version %d; upgrade tfguard",
			name, content.Version, formatVersion)
	}
	if diags.HasErrors() {
		return nil, parser.Explain(diags)
	}
	f := &File{Name: name, Lineages: map[string]string{}}
	for _, c := range content.Clusters {
		if c.Lineage == "" || f.Lineages[c.Name] != "" {
			diags = diags.Extend(hclfile.Problem(c.Place, "Invalid pin",
				"A cluster has one block, with a lineage. Delete this one, and run `tfguard pin` for the cluster."))
		}
		f.Lineages[c.Name] = c.Lineage
	}
	return f, parser.Explain(diags)
}

// Clusters lists the pinned clusters, sorted.
func (f *File) Clusters() []string { return slices.Sorted(maps.Keys(f.Lineages)) }

// Write replaces the file in dir.
func (f *File) Write(dir string) error {
	file := hclwrite.NewEmptyFile()
	file.Body().SetAttributeValue("version", cty.NumberIntVal(formatVersion))
	for _, name := range f.Clusters() {
		file.Body().AppendNewline()
		block := file.Body().AppendNewBlock("cluster", []string{name})
		block.Body().SetAttributeValue("lineage", cty.StringVal(f.Lineages[name]))
	}
	return fileutil.Replace(filepath.Join(dir, FileName), append([]byte(header), file.Bytes()...), 0o666)
}
