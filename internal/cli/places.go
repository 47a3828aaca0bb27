package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/tfconfig/locate"
)

// addPlaces gives findings their file and line, if anything will show them.
// checked is the file that check read, which may come from another configuration; it is nil for a run.
func (a *app) addPlaces(f *judgeFlags, t *target, r *report.Report, checked *plan.File) {
	if len(r.Findings) == 0 || !f.format.ShowsPlaces() && !inGitHubActions() {
		return
	}
	here := locate.Open(a.dir, t.engine.DataDir(), t.engine.Binary.Tofu || t.engine.Binary.Path == "")
	source := ""
	if r.Source != "" && r.Source != "-" {
		source, _ = filepath.Abs(r.Source) // with no working directory there is no file to name
	}
	configurations := configurationsOf(checked, here, source, a.dir)
	newAddress := map[string]string{}
	for _, fix := range r.Fixes {
		newAddress[fix.From] = fix.To
	}

	root := repositoryRoot(a.dir)
	for i, finding := range r.Findings {
		c := here
		if checked != nil && finding.Change != nil {
			c = configurations[finding.Change.Plan()]
		} else if checked != nil {
			c = configurations[checked.Plans[0]]
		}
		place := report.Place{File: source}
		if c != nil {
			// Code scanning needs a file even for a block that is gone.
			place = cmp.Or(c.Find(cmp.Or(newAddress[finding.Address], finding.Address)), report.Place{File: c.MainFile()})
		}
		if relative, err := filepath.Rel(root, place.File); err == nil {
			r.Findings[i].Place = report.Place{File: filepath.ToSlash(relative), Line: place.Line}
		}
	}
}

// configurationsOf finds the configuration of each plan in a file: beside the file, or in the working directory.
func configurationsOf(checked *plan.File, here *locate.Configuration, source, dir string) map[*plan.Plan]*locate.Configuration {
	if checked == nil {
		return nil
	}
	candidates := []*locate.Configuration{here}
	if beside := filepath.Dir(source); source != "" && beside != dir {
		candidates = slices.Insert(candidates, 0, locate.Open(beside, filepath.Join(beside, ".terraform"), true))
	}
	found := map[*plan.Plan]*locate.Configuration{}
	for _, p := range checked.Plans {
		if i := slices.IndexFunc(candidates, func(c *locate.Configuration) bool { return c.Fits(p) }); i >= 0 {
			found[p] = candidates[i]
		}
	}
	return found
}

// repositoryRoot returns the checkout that holds dir, since CI systems name files from there. Outside any, it is dir.
func repositoryRoot(dir string) string {
	for parent := dir; ; parent = filepath.Dir(parent) {
		if _, err := os.Lstat(filepath.Join(parent, ".git")); err == nil || parent == filepath.Clean(os.Getenv("GITHUB_WORKSPACE")) {
			return parent
		}
		if parent == filepath.Dir(parent) {
			return dir
		}
	}
}
