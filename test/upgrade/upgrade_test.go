// Package upgrade checks that today's code opens what released binaries wrote.
//
// Each folder of testdata but config is one release's, written by scripts/upgrade-fixtures. Add a folder for each
// release, and never write one again.
package upgrade

import (
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
)

// A release is the folder of one release's fixtures.
type release string

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Parallel()
	versions, err := filepath.Glob("testdata/*/engine-version")
	if err != nil || len(versions) == 0 {
		t.Fatalf("found no fixtures: %v", err)
	}
	for _, version := range versions {
		dir := filepath.Dir(version)
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, release(dir)) })
	}
}

func (r release) path(name string) string { return filepath.Join(string(r), name) }

// read returns a fixture, which it unzips if need be.
func (r release) read(t *testing.T, name string) string {
	t.Helper()
	file, err := os.Open(r.path(name))
	must(t, err)
	defer file.Close()
	var content io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		content, err = gzip.NewReader(file)
		must(t, err)
	}
	data, err := io.ReadAll(content)
	must(t, err)
	return string(data)
}

// engine returns the oldest tested engine, and a function that skips a test if that cannot apply the release's plans.
func (r release) engine(t *testing.T) (path string, needSameVersion func(*testing.T)) {
	t.Helper()
	path = testenv.Tool(t, "terraform-oldest")
	cmd := exec.Command(path, "version")
	cmd.Env = testenv.Environ(t)
	have, want := execute(t, cmd, 0), "Terraform v"+r.read(t, "engine-version")
	return path, func(t *testing.T) {
		if !strings.HasPrefix(have, want) {
			t.Skipf("only %s applies the saved plan, and it is not installed", strings.TrimSpace(want))
		}
	}
}

// execute returns all the output of a command that must exit with the code.
func execute(t *testing.T, cmd *exec.Cmd, code int) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%s: %v, want exit code %d:\n%s", cmd, err, code, output)
	}
	return string(output)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
