//go:build !linux

package launcher

import "os"

func executable() (string, error) { return os.Executable() }

// outliveParent has nothing to do: only on Linux does terraform-exec tie a child's life to its parent's.
func outliveParent() {}
