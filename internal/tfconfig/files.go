package tfconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files lists the configuration files in dir in the order in which the engine
// merges them: overrides last. For OpenTofu a .tofu file hides its .tf twin.
func Files(dir string, tofu bool) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var primary, overrides []string
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		extension := filepath.Ext(name)
		stem := strings.TrimSuffix(name, extension)
		twin := stem + ".tofu"
		if isJSON {
			twin += ".json"
		}
		hidden := tofu && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == twin })
		switch {
		case entry.IsDir(), strings.HasPrefix(name, "."):
		case (extension != ".tf" || hidden) && (extension != ".tofu" || !tofu):
		case stem == "override", strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, filepath.Join(dir, entry.Name()))
		default:
			primary = append(primary, filepath.Join(dir, entry.Name()))
		}
	}
	return append(primary, overrides...), nil
}

// OnlyForTofu returns a .tofu file in dir that has no .tf twin, if there is one.
func OnlyForTofu(dir string) string {
	paths, _ := Files(dir, true) // the engine reports a directory that cannot be read
	for _, path := range paths {
		name, isJSON := strings.CutSuffix(path, ".json")
		stem, forTofu := strings.CutSuffix(name, ".tofu")
		twin := stem + ".tf"
		if isJSON {
			twin += ".json"
		}
		if _, err := os.Stat(twin); forTofu && err != nil {
			return path
		}
	}
	return ""
}
