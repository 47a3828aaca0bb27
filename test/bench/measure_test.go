//go:build unix

package bench

import (
	"bytes"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"
)

// sample is the cost of one piece of work.
type sample struct {
	time time.Duration
	// megabytes is the peak resident memory of a process.
	megabytes float64
}

func (s sample) String() string { return fmt.Sprintf("%s, %.0f MB", round(s.time), s.megabytes) }

func round(d time.Duration) time.Duration {
	if d < 10*time.Millisecond {
		return d.Round(10 * time.Microsecond)
	}
	return d.Round(time.Millisecond)
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

// shell runs programs in one directory.
type shell struct {
	b   *testing.B
	dir string
	env []string
}

// run runs a program that must exit with the code, and discards its output.
func (s shell) run(code int, program string, args ...string) sample {
	var complaints bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, s.env, &complaints
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState.ExitCode() != code {
		s.b.Errorf("%s: %v, want exit code %d\n%s", cmd, err, code, &complaints)
		return sample{}
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{elapsed, peak / 1e6}
}

func timed(work func()) func() sample {
	return func() sample {
		start := time.Now()
		work()
		return sample{time: time.Since(start)}
	}
}

// compare takes the contestants in turn, so that a busy moment slows all alike.
// It returns the median time and the highest memory of each.
func compare(rounds int, contestants ...func() sample) []sample {
	times, results := make([][]time.Duration, len(contestants)), make([]sample, len(contestants))
	for range rounds {
		for i, contestant := range contestants {
			s := contestant()
			times[i], results[i].megabytes = append(times[i], s.time), max(results[i].megabytes, s.megabytes)
		}
	}
	for i := range results {
		slices.Sort(times[i])
		results[i].time = times[i][rounds/2]
	}
	return results
}

// figure prints a row of the results table. A missed target is a result, not a failure.
func figure(work, target string, met bool, format string, args ...any) {
	verdict := "met"
	if !met {
		verdict = "**missed**"
	}
	fmt.Printf("\n| %s | %s | %s | %s |\n", work, fmt.Sprintf(format, args...), target, verdict)
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
