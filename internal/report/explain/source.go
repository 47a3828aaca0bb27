package explain

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/text/hclfile"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

// Source says where a plan's configuration may be found. It shows what the JSON
// leaves out: locals, dynamic blocks and replace_triggered_by. Both fields are optional.
type Source struct {
	// PlanFile is the engine's own plan file, which holds the very text that was planned.
	PlanFile string
	// Dir may hold the root module, or some other configuration. It is believed only as far as it agrees with the plan.
	Dir string
}

// moduleText returns the source of a module, or nil if it is not at hand.
func (c *configuration) moduleText(s *scope) *moduleText {
	if s.textRead {
		return s.text
	}
	s.textRead = true
	if files := archivedFiles(c.source.PlanFile, s); len(files) > 0 {
		s.text = parseModule(files)
		s.text.planned = true
	} else if c.source.Dir != "" && (s.parent == nil || c.moduleText(s.parent) != nil) {
		if text := parseModule(filesIn(c.directory(s))); text.matches(s.Module) {
			s.text = text
		}
	}
	return s.text
}

// blockText returns the source of a resource's block, or nil if it is not at hand.
func (c *configuration) blockText(a address) *blockText {
	at, block := c.locate(a)
	if block == nil || c.moduleText(at.scope) == nil {
		return nil
	}
	_, resource := a.split()
	return at.scope.text.blocks[resource.block()]
}

// certain reports whether the source of a's module is known to be what was planned.
func (c *configuration) certain(a address) bool {
	at, block := c.locate(a)
	return block != nil && c.moduleText(at.scope) != nil && at.scope.text.planned
}

// matches reports whether the text has the plan's blocks and no others, with the same references.
func (m *moduleText) matches(planned *plan.Module) bool {
	count := 0
	for name := range planned.Resources() {
		count++
		block, err := planned.Resource(name)
		if err != nil || m.blocks[name] == nil || !m.blocks[name].matches(block) {
			return false
		}
	}
	return count == len(m.blocks) && len(m.calls) == len(planned.Calls) &&
		!slices.ContainsFunc(m.calls, func(name string) bool { return planned.Calls[name] == nil })
}

func (b *blockText) matches(planned *plan.Block) bool {
	written := map[string]bool{}
	for _, argument := range b.arguments {
		written[argument.Path[0]] = true
		for _, reference := range argument.References {
			written[argument.Path[0]+" "+subject(reference)] = true
		}
	}
	return !slices.ContainsFunc(planned.Arguments, func(argument plan.Argument) bool {
		return !written[argument.Path[0]] || slices.ContainsFunc(argument.References, func(reference string) bool {
			return !written[argument.Path[0]+" "+subject(reference)]
		})
	})
}

// subject returns the first two names of a reference, which all its forms have in common.
func subject(reference string) string {
	a := parse(reference)
	return a[:min(2, len(a))].block()
}

// key is the engine's name for a module: the names of its calls, joined by dots.
func (s *scope) key() string {
	if s.parent == nil {
		return ""
	}
	return strings.TrimPrefix(s.parent.key()+"."+s.name, ".")
}

// directory returns where a module's files lie, or nothing if init has not fetched them.
func (c *configuration) directory(s *scope) string {
	switch {
	case s.parent == nil:
		return c.source.Dir
	case strings.HasPrefix(s.Source, "./"), strings.HasPrefix(s.Source, "../"):
		return filepath.Join(c.directory(s.parent), s.Source)
	}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	data, err := os.ReadFile(filepath.Join(c.source.Dir, ".terraform", "modules", "modules.json"))
	if err != nil || json.Unmarshal(data, &manifest) != nil {
		return ""
	}
	for _, m := range manifest.Modules {
		if m.Key == s.key() {
			return filepath.Join(c.source.Dir, m.Dir)
		}
	}
	return ""
}

// Parsing HCL is a hundred times slower than reading a plan. A module larger than
// this is parsed only from a plan file, where the engine has just taken longer still.
const largestModuleOnDisk = 512 << 10

// filesIn reads a module's files, overrides last. It returns all of them or none.
func filesIn(dir string) [][]byte {
	paths, _ := tfconfig.Files(dir, true)
	var size int64
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return nil
		}
		if size += info.Size(); size > largestModuleOnDisk {
			return nil
		}
	}
	return readAll(paths, hclfile.ReadText)
}

// archivedFiles reads the copy of a module in a plan file. That format is the
// engine's own, and OpenTofu can encrypt it, so there may be nothing to read.
func archivedFiles(planFile string, s *scope) [][]byte {
	if info, err := os.Stat(planFile); err != nil || !info.Mode().IsRegular() {
		return nil // opening a pipe for a second time would wait for ever
	}
	archive, err := zip.OpenReader(planFile)
	if err != nil {
		return nil
	}
	defer archive.Close()
	var primary, overrides []string
	for _, f := range archive.File {
		stem, _, _ := strings.Cut(path.Base(f.Name), ".t")
		switch {
		case path.Dir(f.Name) != "tfconfig/m-"+s.key():
		case stem == "override", strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, f.Name)
		default:
			primary = append(primary, f.Name)
		}
	}
	slices.Sort(overrides)
	return readAll(append(primary, overrides...), func(name string) ([]byte, error) { return fs.ReadFile(archive, name) })
}

func readAll(names []string, read func(string) ([]byte, error)) [][]byte {
	var files [][]byte
	for _, name := range names {
		text, err := read(name)
		if err != nil || strings.HasSuffix(name, ".json") { // JSON syntax has no meaning without the provider's schema
			return nil
		}
		files = append(files, text)
	}
	return files
}
