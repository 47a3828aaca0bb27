//go:build unix

package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/testenv"
)

func TestEnginesAreToldApart(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		module, name string
		tofu         bool
	}{
		{"github.com/tofuutils/tenv/v4", "terraform", false},
		{"github.com/tofuutils/tenv/v4", "tofu", true},
		{"github.com/opentofu/opentofu", "terraform", true},
		{"github.com/hashicorp/terraform", "not-tofu", false},
	} {
		dir := t.TempDir()
		testenv.WriteFile(t, filepath.Join(dir, "go.mod"), "module "+c.module)
		testenv.WriteFile(t, filepath.Join(dir, "main.go"), "package main\nfunc main() {}")
		build := exec.Command("go", "build", "-o", c.name)
		build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS=-trimpath -buildvcs=false")
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		found, err := engine.Find(t.Context(), engine.Search{Name: c.name, Env: []string{"PATH=" + dir}, Offline: true})
		if err != nil || found.Tofu != c.tofu {
			t.Errorf("%s built from %s: got %+v, %v", c.name, c.module, found, err)
		}
	}
}
