package proc

import "os"

// PrivateDir is os.MkdirTemp for files that hold secrets. If this process is killed before
// it calls remove, the directory goes all the same.
func PrivateDir(parent, pattern string) (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp(parent, pattern)
	if err != nil {
		return "", nil, err
	}
	dismiss := removeIfOrphaned(dir)
	return dir, func() {
		os.RemoveAll(dir)
		dismiss()
	}, nil
}
