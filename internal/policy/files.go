package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// filesAt returns path if it is a file. For a folder it returns the HCL files
// directly in it, and the Rego files at any depth, as conftest does. nested has the other HCL files.
func filesAt(path string) (files, nested []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, unreadable(path, err)
	}
	if !info.IsDir() {
		return []string{path}, nil, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(filepath.Join(path, name), err)
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || !isPolicyFile(entry.Name()):
			return nil
		case isRego(name) || name == entry.Name():
			files = append(files, filepath.Join(path, name))
		default:
			nested = append(nested, filepath.Join(path, name))
		}
		return nil
	})
	return files, nested, err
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
