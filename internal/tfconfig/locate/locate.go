// Package locate finds the file and line that declare a resource.
//
// It does its best and never fails: a report is whole without a place.
package locate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
)

// Configuration is a root module and the modules that it calls, each read when it is first needed.
type Configuration struct {
	dir  string
	tofu bool
	// installed maps a path of module names, joined by dots, to where init put that module.
	installed map[string]string
	modules   map[string]*declarations
}

// Open returns the configuration in dir, whose engine keeps its data in dataDir.
func Open(dir, dataDir string, tofu bool) *Configuration {
	c := &Configuration{dir: dir, tofu: tofu, installed: map[string]string{}, modules: map[string]*declarations{}}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	data, err := os.ReadFile(filepath.Join(dataDir, "modules", "modules.json"))
	if err != nil || json.Unmarshal(data, &manifest) != nil {
		return c
	}
	for _, m := range manifest.Modules {
		if c.installed[m.Key] = m.Dir; !filepath.IsAbs(m.Dir) {
			c.installed[m.Key] = filepath.Join(dir, m.Dir)
		}
	}
	return c
}

func (c *Configuration) module(dir string) *declarations {
	if c.modules[dir] == nil {
		c.modules[dir] = readDeclarations(dir, c.tofu)
	}
	return c.modules[dir]
}

// Find returns the block of the resource at an address. Failing that, it returns the
// `removed` block that names it, or the nearest call of a module that held it.
func (c *Configuration) Find(address string) report.Place {
	var names, calls []string
	for _, step := range plan.SplitAddress(address) {
		names = append(names, step.Name)
	}
	var nearest report.Place
	for dir := c.dir; dir != ""; names = names[2:] {
		m := c.module(dir)
		for end := len(names); end > 0; end-- {
			if place, ok := m.removed[strings.Join(names[:end], ".")]; ok {
				return place
			}
		}
		if len(names) <= 2 || names[0] != "module" {
			if place, ok := m.blocks[strings.Join(names, ".")]; ok {
				return place
			}
			break
		}
		call, ok := m.blocks["module."+names[1]]
		if !ok {
			break
		}
		nearest, calls = call, append(calls, names[1])
		if source := m.sources[names[1]]; strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
			dir = filepath.Join(dir, source)
		} else {
			dir = c.installed[strings.Join(calls, ".")]
		}
	}
	return nearest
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
