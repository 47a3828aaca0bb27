// Package planfile reads the zip archive that `plan -out` writes, for what `show -json` leaves out.
//
// The format is private to the engine, and OpenTofu can encrypt it, so callers must expect errors.
package planfile

import (
	"archive/zip"
	"errors"
	"io"
	"os"
	"path"
	"slices"
)

var errUnreadable = errors.New("the plan file's format is not known")

// ModuleFiles returns the source files of one module as they were planned, by base name.
// key is the names of the module's calls joined by dots, and empty for the root module.
func ModuleFiles(planFile, key string) (map[string][]byte, error) {
	archive, err := open(planFile)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	files := map[string][]byte{}
	for _, f := range archive.File {
		if path.Dir(f.Name) != "tfconfig/m-"+key {
			continue
		}
		files[path.Base(f.Name)], err = readEntry(archive, f.Name)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func open(planFile string) (*zip.ReadCloser, error) {
	info, err := os.Stat(planFile)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errUnreadable // opening a pipe a second time would block
	}
	return zip.OpenReader(planFile)
}

// openEntry rejects a name that two entries have, since the engine might read the other one.
func openEntry(archive *zip.ReadCloser, name string) (io.ReadCloser, error) {
	named := func(f *zip.File) bool { return f.Name == name }
	i := slices.IndexFunc(archive.File, named)
	if i < 0 || slices.ContainsFunc(archive.File[i+1:], named) {
		return nil, errUnreadable
	}
	return archive.File[i].Open()
}

func readEntry(archive *zip.ReadCloser, name string) ([]byte, error) {
	entry, err := openEntry(archive, name)
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	return io.ReadAll(entry)
}
