package revision

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/tfconfig"
)

// Path returns the name that the repository has for dir.
func (r *Revision) Path(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(r.top, resolved)
	return filepath.ToSlash(relative), err
}

// HasModule reports whether the revision has configuration files in the directory.
func (r *Revision) HasModule(dir string) bool { return r.modules[dir] }

// Origins returns the directories in which the revision may have the root module that is now in dir, so that a change
// cannot shed its settings by moving it. Only directories that hold one of the named files are considered.
func (r *Revision) Origins(dir string, names ...string) []string {
	lostFile := map[string]bool{} // for each candidate
	for file := range r.files {
		if slices.Contains(names, path.Base(file)) {
			_, err := os.Stat(filepath.Join(r.top, file))
			lostFile[path.Dir(file)] = lostFile[path.Dir(file)] || err != nil
		}
	}
	var same, gone []string
	for _, candidate := range slices.Sorted(maps.Keys(lostFile)) {
		today := filepath.Join(r.top, candidate)
		if sameDirectory(today, filepath.Join(r.top, dir)) { // which may now be a link to it
			same = append(same, candidate)
		} else if r.HasModule(candidate) && !r.HasModule(dir) && (lostFile[candidate] || !holdsModule(today)) {
			gone = append(gone, candidate)
		}
	}
	return append(same, closest(gone, dir)...)
}

func sameDirectory(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func holdsModule(dir string) bool {
	files, _ := tfconfig.Files(dir, true) // a directory that is gone has none
	return len(files) > 0
}

// closest returns the directories whose paths end most like dir's: envs/prod, and not envs/dev, for live/prod.
func closest(candidates []string, dir string) []string {
	best := 0
	for _, candidate := range candidates {
		best = max(best, sharedEnding(candidate, dir))
	}
	return slices.DeleteFunc(candidates, func(candidate string) bool { return sharedEnding(candidate, dir) < best })
}

func sharedEnding(a, b string) (elements int) {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for elements < min(len(as), len(bs)) && as[len(as)-1-elements] == bs[len(bs)-1-elements] {
		elements++
	}
	return elements
}
