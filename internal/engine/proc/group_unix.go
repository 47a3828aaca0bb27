//go:build unix

package proc

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// isolate gives the process a session of its own. One that stops gently also
// holds the read ends of its own output: should tfguard be killed, it saves its
// state instead of dying of a broken pipe.
func isolate(cmd *exec.Cmd, stop Stop, readers []*os.File) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if stop == Gently {
		cmd.ExtraFiles = readers
	}
}

// stopIfOrphaned leaves a shell behind that stops the process if tfguard dies
// before it calls stopping. Linux's parent-death signal will not do: it comes
// once for each thread of the parent, and a second interrupt loses state. If tfguard dies before
// it calls dismiss, the shell empties the process's output, which would block it once the pipes were full.
func stopIfOrphaned(cmd *exec.Cmd, stop Stop) (stopping, dismiss func()) {
	const script = `read -r _ || kill -s "$1" -- "$2"; read -r _ && exit; cat <&3 & cat <&4`
	p := cmd.Process
	signal, target := "INT", p.Pid
	if stop == AtOnce {
		signal, target = "KILL", -p.Pid
	}
	watcher := exec.Command("/bin/sh", "-c", script, "tfguard-watcher", signal, strconv.Itoa(target))
	watcher.SysProcAttr, watcher.Env, watcher.ExtraFiles = &syscall.SysProcAttr{Setsid: true}, []string{}, cmd.ExtraFiles
	lifeline, err := watcher.StdinPipe()
	if err != nil || watcher.Start() != nil {
		return func() {}, func() {} // with no shell, an orphan runs to its own end
	}
	stopping = func() { _, _ = io.WriteString(lifeline, "\n") }
	return stopping, func() {
		_, _ = io.WriteString(lifeline, "\n\n")
		_ = watcher.Wait()
	}
}

// These fail only if the process is already gone.

func interrupt(p *os.Process) { _ = p.Signal(os.Interrupt) }

func interruptGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGINT) }

func killGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
