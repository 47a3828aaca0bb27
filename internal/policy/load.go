package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfguard/tfguard/internal/policy/rego"
	"github.com/tfguard/tfguard/internal/text/hclfile"
)

// Load reads the policy in dir's tfguard.hcl, if there is one, and in each of the paths.
// A path with no policy is an error. dir may be empty. The packs are enabled.
func Load(dir string, paths ...string) (*Policy, error) {
	l := newLoader()
	if dir != "" {
		path := filepath.Join(dir, hclfile.SettingsName)
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) { // a dangling link is not "no file"
			if _, err := l.readFiles(path); err != nil {
				return nil, err
			}
		}
	}
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		found, err := l.readFiles(files...)
		if err != nil {
			return nil, err
		}
		if !found && filepath.Base(path) != hclfile.SettingsName {
			return nil, fmt.Errorf(
				"there is no policy in %s: expected protect, allow, rule or packs blocks in *.hcl, or *.rego", path)
		}
	}
	return l.finish()
}

// LoadFolder reads the policy files in dir, if there are any.
// Rego in subfolders is read only if dir itself has some.
func LoadFolder(dir string) (*Policy, error) {
	files, err := filesAt(dir)
	if err != nil {
		return nil, err
	}
	isTopLevelRego := func(file string) bool { return isRego(file) && filepath.Dir(file) == filepath.Clean(dir) }
	if !slices.ContainsFunc(files, isTopLevelRego) {
		files = slices.DeleteFunc(files, isRego)
	}
	l := newLoader()
	if _, err := l.readFiles(files...); err != nil {
		return nil, err
	}
	return l.finish()
}

// filesAt returns path if it is a file. For a folder it returns the HCL files
// directly in it, and the Rego files at any depth, as conftest does.
func filesAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	var files []string
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(filepath.Join(path, name), err)
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && isPolicyFile(entry.Name()) && (isRego(name) || name == entry.Name()):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	return files, err
}

// extension ignores case, so that POLICY.HCL is not silently skipped.
func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isRego(path string) bool { return extension(path) == ".rego" }

func isData(path string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, extension(path))
}

func isPolicyFile(name string) bool {
	otherTool := slices.ContainsFunc(
		[]string{"_test.hcl", "_test.rego", ".tftest.hcl", ".tofutest.hcl", ".tfmock.hcl", ".tfquery.hcl"},
		func(suffix string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) },
	)
	return !otherTool && name != "terragrunt.hcl" && name[0] != '.' && (isRego(name) || extension(name) == ".hcl")
}

func unreadable(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("read the policy %s: %w", path, err)
}

type loader struct {
	policy     Policy
	parser     hclfile.Parser
	seen       []seenFile
	defined    map[string]hcl.Range
	rego, data []string
}

type seenFile struct {
	info      fs.FileInfo
	hasPolicy bool
}

func newLoader() *loader {
	return &loader{policy: Policy{packs: true}, parser: hclfile.NewParser(), defined: map[string]hcl.Range{}}
}

// readFiles reads the files that were not read before, and reports whether any of them holds policy.
func (l *loader) readFiles(paths ...string) (found bool, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return false, unreadable(path, err)
		}
		i := slices.IndexFunc(l.seen, func(f seenFile) bool { return os.SameFile(f.info, info) })
		if i < 0 {
			hasPolicy, err := l.readFile(path)
			if err != nil {
				return false, err
			}
			i, l.seen = len(l.seen), append(l.seen, seenFile{info, hasPolicy})
		}
		found = found || l.seen[i].hasPolicy
	}
	return found, nil
}

func (l *loader) readFile(path string) (hasPolicy bool, err error) {
	switch {
	case isRego(path):
		l.rego = append(l.rego, path)
	case isData(path):
		l.data = append(l.data, path)
	case !isCopyOfPack(path): // a built-in pack is loaded already
		return l.readHCL(path)
	}
	return true, nil
}

func (l *loader) readHCL(path string) (hasPolicy bool, err error) {
	body, err := l.parser.Read(path)
	if err != nil {
		return false, err
	}
	schema := hclfile.PolicySchema()
	if filepath.Base(path) == hclfile.SettingsName {
		schema = hclfile.SettingsSchema()
	}
	content, diags := body.Content(schema)
	d := &decoder{parser: l.parser, diags: diags}
	for _, block := range content.Blocks {
		switch p := &l.policy; block.Type {
		case "protect":
			p.protects = append(p.protects, d.protect(block))
		case "allow":
			p.allows = append(p.allows, d.allow(block))
		case "rule":
			p.rules = append(p.rules, d.rule("rule", block))
		case "packs":
			p.excluded = append(p.excluded, d.exclusions(block)...)
		default:
			continue // a setting
		}
		hasPolicy = true
		d.checkName(block, l.defined)
	}
	return hasPolicy, l.parser.Explain(d.diags)
}

func (l *loader) finish() (*Policy, error) {
	if len(l.rego) > 0 {
		program, err := rego.Compile(l.rego, l.data)
		if err != nil {
			return nil, err
		}
		l.policy.rego = []*rego.Program{program}
	} else if len(l.data) > 0 {
		return nil, fmt.Errorf("there is no policy in %s: JSON and YAML are data for Rego, and no Rego was given",
			l.data[0])
	}
	return &l.policy, nil
}
