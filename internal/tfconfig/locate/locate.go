// Package locate finds the file and line that declare a resource.
//
// It never fails, since a report is complete without a location.
package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfguard/tfguard/internal/plan/addr"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

// Configuration is a root module and the modules that it calls, each read when it is first needed.
type Configuration struct {
	dir     string
	tofu    bool
	tree    *tfconfig.Tree
	modules map[string]*module // by directory
}

type module struct {
	*tfconfig.Declarations
	files []string
}

// Open returns the configuration in dir. dataDir is as for tfconfig.NewTree.
func Open(dir, dataDir string, tofu bool) *Configuration {
	return &Configuration{dir: dir, tofu: tofu, tree: tfconfig.NewTree(dir, dataDir), modules: map[string]*module{}}
}

func (c *Configuration) module(dir string) *module {
	if c.modules[dir] == nil {
		m, _ := tfconfig.Load(dir, c.tofu) // a file that cannot be read declares nothing
		c.modules[dir] = &module{m.Declarations(), m.Files}
	}
	return c.modules[dir]
}

// Find returns the block of the resource at an address. Failing that, it returns the
// `removed` block that names it, or the nearest call of a module that contained it.
func (c *Configuration) Find(address string) report.Place {
	var names, calls []string
	for _, step := range addr.Parse(address) {
		names = append(names, step.Name)
	}
	var nearest hcl.Range
	for dir := c.dir; dir != ""; names = names[2:] {
		m := c.module(dir)
		for end := len(names); end > 0; end-- {
			if block, ok := m.Removed[strings.Join(names[:end], ".")]; ok {
				return placeOf(block)
			}
		}
		if len(names) <= 2 || names[0] != "module" {
			if block, ok := m.Blocks[strings.Join(names, ".")]; ok {
				return placeOf(block)
			}
			break
		}
		call, ok := m.Blocks["module."+names[1]]
		if !ok {
			break
		}
		nearest, calls = call, append(calls, names[1])
		dir = c.tree.Dir(dir, strings.Join(calls, "."), m.Sources[names[1]])
	}
	return placeOf(nearest)
}

func placeOf(block hcl.Range) report.Place {
	return report.Place{File: block.Filename, Line: block.Start.Line}
}

// MainFile returns a file that can stand for the root module, or "" if it has none.
func (c *Configuration) MainFile() string {
	files := c.module(c.dir).files
	if main := filepath.Join(c.dir, "main.tf"); slices.Contains(files, main) {
		return main
	}
	if len(files) == 0 {
		return ""
	}
	return files[0]
}
