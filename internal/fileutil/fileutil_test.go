//go:build unix

package fileutil_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfguard/tfguard/internal/fileutil"
	"github.com/tfguard/tfguard/internal/testenv"
)

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestCopyIsPrivate(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "from"), filepath.Join(t.TempDir(), "to")
	testenv.WriteFile(t, from, "plan")
	if err := fileutil.Copy(from, to); err != nil {
		t.Fatal(err)
	}
	wantContent(t, to, "plan")
	if info, err := os.Stat(to); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the copy is %v (%v), want mode 0600", info, err)
	}
}

func TestReplaceFollowsNoLink(t *testing.T) {
	other, path := filepath.Join(t.TempDir(), "other"), filepath.Join(t.TempDir(), "file")
	testenv.WriteFile(t, other, "untouched")
	for _, link := range []string{path, path + ".new"} {
		if err := os.Symlink(other, link); err != nil {
			t.Fatal(err)
		}
	}
	if err := fileutil.Replace(path, []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantContent(t, path, "new")
	wantContent(t, other, "untouched")
}
