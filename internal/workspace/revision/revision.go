// Package revision reads a root module's files as a git revision has them.
package revision

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/tfguard/tfguard/internal/text/hclfile"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

// Revision is one commit of the repository that holds a directory.
type Revision struct {
	commit string
	// top is the checkout's absolute path. All other paths start there, and have forward slashes.
	top string
	env []string
	// modules holds the directories that have configuration files.
	files, modules map[string]bool
}

// Open finds ref in the repository that holds dir. env is git's environment.
func Open(ctx context.Context, dir, ref string, env []string) (*Revision, error) {
	r := &Revision{top: dir, env: env, files: map[string]bool{}, modules: map[string]bool{}}
	top, err := r.git(ctx, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r.top = filepath.FromSlash(strings.TrimSuffix(top, "\n"))
	// A change that puts a submodule in the directory's place would choose what ref means there.
	if outer, err := r.git(ctx, "", "rev-parse", "--show-superproject-working-tree"); err != nil || outer != "" {
		return nil, cmp.Or(err, fmt.Errorf("%s is a submodule, whose revisions are not those of the change", r.top))
	}
	commit, err := r.git(ctx, "", "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("check the name, and that the commit has been fetched: %w", err)
	}
	r.commit = strings.TrimSpace(commit)
	list, err := r.git(ctx, "", "ls-tree", "-r", "-z", "--name-only", r.commit)
	for name := range strings.SplitSeq(list, "\x00") {
		r.files[name] = true
		if tfconfig.IsFile(name) {
			r.modules[path.Dir(name)] = true
		}
	}
	return r, err
}

// ReadText is hclfile.ReadText for a file of the revision. It follows symbolic links within the repository.
func (r *Revision) ReadText(ctx context.Context, name string) ([]byte, error) {
	if !r.files[name] {
		return nil, fs.ErrNotExist
	}
	answer, err := r.git(ctx, r.commit+":"+name+"\n", "cat-file", "--batch=%(objecttype)", "--follow-symlinks")
	if err != nil {
		return nil, err
	}
	content, isFile := strings.CutPrefix(answer, "blob\n")
	if !isFile {
		return nil, fmt.Errorf("%s is not a file that the repository holds", name)
	}
	return hclfile.DecodeText(strings.NewReader(strings.TrimSuffix(content, "\n")), name)
}

func (r *Revision) git(ctx context.Context, input string, args ...string) (string, error) {
	// Without this setting, a change could commit files that git takes for another repository.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "safe.bareRepository=explicit"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.top, r.env, strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}
