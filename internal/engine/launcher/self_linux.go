package launcher

import "golang.org/x/sys/unix"

// executable names the running binary, even after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// outliveParent cancels the SIGKILL that terraform-exec has Linux send when the parent dies.
func outliveParent() {
	_ = unix.Prctl(unix.PR_SET_PDEATHSIG, 0, 0, 0, 0) // fails only for an invalid signal
}
