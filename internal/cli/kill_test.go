//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
)

func (d directory) pid(text string) int {
	d.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(text))
	d.must(err)
	return pid
}

func (d directory) parentOf(pid int) int {
	d.Helper()
	parent, err := exec.Command("ps", "-o", "ppid=", "-p", strconv.Itoa(pid)).Output()
	d.must(err)
	return d.pid(string(parent))
}

func TestTheLockLastsAsLongAsTheEngine(t *testing.T) {
	t.Parallel()
	for name, killLauncher := range map[string]bool{"tfguard killed": false, "its launcher too": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDirectory(t, "terraform", slowCluster)
			cmd, out := startSlowApply(d)
			engine, child := d.pid(d.read("engine")), d.pid(d.read("child"))
			launcher := d.parentOf(engine)
			d.must(syscall.Kill(engine, syscall.SIGSTOP)) // an engine that takes its time to stop
			d.must(cmd.Process.Kill())
			d.expectExit(-1, cmd, out)
			if killLauncher {
				d.must(syscall.Kill(launcher, syscall.SIGKILL))
			}

			// Without the backend's lock, only tfguard's own is in the way.
			second, secondOut := d.command("apply", "-lock=false")
			_ = second.Run()
			d.must(syscall.Kill(engine, syscall.SIGCONT))
			if second.ProcessState.ExitCode() != 4 || !strings.Contains(secondOut.String(), "engine is still stopping") {
				t.Fatalf("a second apply ended with %s:\n%s", second.ProcessState, secondOut)
			}
			d.await("the engine to stop", func() bool { return !d.running("engine") })
			_ = syscall.Kill(child, syscall.SIGKILL)
			d.expectRecovery()
		})
	}
}

func TestARunWaitsForTheEngineOfAKilledLauncher(t *testing.T) {
	t.Parallel()
	d := newDirectory(t, "terraform", "")
	d.useScript(`
[ "$1" = plan ] || exit 0
trap 'sleep 1; touch saved; exit 1' INT
echo $PPID >launcher.new && mv launcher.new launcher
while [ -e launcher ]; do sleep 0.02; done`)
	cmd, out := d.command("plan")
	d.must(cmd.Start())
	d.await("the engine", func() bool { return exists(d.file("launcher")) })
	d.must(syscall.Kill(d.pid(d.read("launcher")), syscall.SIGKILL))
	d.expectExit(1, cmd, out)
	if !exists(d.file("saved")) {
		t.Errorf("tfguard ended before its engine:\n%s", out)
	}
}

func TestACrashCannotDumpSecrets(t *testing.T) {
	t.Parallel()
	d := newDirectory(t, "terraform", "")
	d.useScript(`ulimit -c >limit; exit 1`)
	d.shell(1, `ulimit -S -c "$(ulimit -H -c)" && tfguard plan`)
	if limit := d.read("limit"); strings.TrimSpace(limit) != "0" {
		t.Errorf("the limit on core files is %q", limit)
	}
}

func TestTheLockOutlivesAKilledPassThrough(t *testing.T) {
	t.Parallel()
	d := newDirectory(t, "terraform", "")
	d.useScript(`
[ -e release ] && exit
trap '' INT
touch started
until [ -e release ] || [ ! -e started ]; do sleep 0.02; done`)
	cmd, out := d.command("taint", "a.b")
	d.must(cmd.Start())
	d.await("the engine", func() bool { return exists(d.file("started")) })
	d.run(4, "untaint", "a.b")
	d.must(cmd.Process.Kill())
	d.expectExit(-1, cmd, out)
	d.run(4, "untaint", "a.b")
	testenv.WriteFile(t, d.file("release"), "")
	d.run(0, "untaint", "-lock-timeout=2m", "a.b")
}

func TestADaemonDoesNotKeepTheLock(t *testing.T) {
	t.Parallel()
	d := newDirectory(t, "terraform", `
resource "terraform_data" "tunnel" {
  provisioner "local-exec" { command = "sleep 60 >/dev/null 2>&1 & echo $! >child" }
}`)
	d.run(0, "apply")
	defer syscall.Kill(d.pid(d.read("child")), syscall.SIGKILL) //nolint:errcheck // it ends by itself too
	d.run(0, "plan")
}

func TestACrashNeverExitsAsAllowed(t *testing.T) {
	t.Parallel()
	d := newDirectory(t, "terraform", "")
	d.useScript(`
touch started
while [ -e started ]; do sleep 0.02; done`)
	cmd, out := d.command("plan", "-detailed-exitcode")
	d.must(cmd.Start())
	d.await("the engine", func() bool { return exists(d.file("started")) })
	d.must(cmd.Process.Signal(syscall.SIGQUIT)) // which ends a Go program as running out of memory or stack does
	d.expectExit(-1, cmd, out)

	d.useScript(`printf 'panic: boom\n\ngoroutine 1 [running]:\n' >&2; exit 2`)
	if text := d.run(1, "plan", "-detailed-exitcode", "-lock-timeout=2m"); !strings.Contains(text, "exit code 2") {
		t.Errorf("an engine's crash:\n%s", text)
	}
	d.useScript(`kill -KILL $$`)
	if text := d.run(1, "plan", "-detailed-exitcode"); !strings.Contains(text, "signal: killed") {
		t.Errorf("a killed engine:\n%s", text)
	}
}

func TestALongTemporaryDirectoryWorksAndIsLeftEmpty(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"t", strings.Repeat("long", 40)} {
		d := newDirectory(t, "terraform", `resource "terraform_data" "node" {}`)
		parent, err := os.MkdirTemp("", "") // shorter than t.TempDir
		d.must(err)
		defer os.RemoveAll(parent)
		temporary := filepath.Join(parent, name)
		d.must(os.Mkdir(temporary, 0o700))
		d.env = append(d.env, "TMPDIR="+temporary)
		d.run(0, "apply")
		if left, _ := filepath.Glob(filepath.Join(temporary, "tfguard*")); len(left) > 0 {
			t.Errorf("left behind: %q", left)
		}
	}
}

func TestAKilledRunLeavesNoSecret(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"apply", "console"} {
		d := newDirectory(t, "terraform", `variable "password" {}`)
		testenv.WriteFile(t, d.file("tfguard.hcl"), `values = ["values.yaml"]`)
		testenv.WriteFile(t, d.file("values.yaml"), "password: CANARY")
		d.must(os.Mkdir(d.file("tmp"), 0o700))
		d.env = append(d.env, "TMPDIR="+d.file("tmp"))
		d.useScript(`
touch started
while [ -e started ]; do sleep 0.02; done`)
		copies := func() int {
			inScratch, _ := filepath.Glob(d.file(".tfguard/clusters/*/scratch/*/*.json"))
			inTemporary, _ := filepath.Glob(d.file("tmp/*/*.json"))
			return len(inScratch) + len(inTemporary)
		}
		cmd, _ := d.command(command)
		d.must(cmd.Start())
		d.await("the engine", func() bool { return exists(d.file("started")) })
		if copies() != 1 {
			t.Fatalf("%s has %d files of values", command, copies())
		}
		d.must(cmd.Process.Kill())
		d.await("the values to go", func() bool { return copies() == 0 })
		d.must(os.Remove(d.file("started")))
		_ = cmd.Wait()
	}
}

func TestARunClearsWhatALostMachineLeftForAnotherCluster(t *testing.T) {
	t.Parallel()
	d := newDirectory(t, "terraform", `resource "terraform_data" "node" {}`)
	left := d.file(".tfguard/clusters/other/scratch/tfguard-run-1/0-values.tfvars.json")
	testenv.WriteFile(t, left, `{"password": "CANARY"}`)
	d.run(0, "plan")
	if exists(left) {
		t.Error("the file is still there")
	}
}
