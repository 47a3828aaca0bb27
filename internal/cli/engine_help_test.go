//go:build unix

package cli_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
)

var (
	helpFlag    = regexp.MustCompile(`(?m)^ {1,4}(-[a-z][a-z-]+)`)
	helpCommand = regexp.MustCompile(`(?m)^ {2,4}([a-z][a-z-]+) {2,}[A-Z]`)
	// unexplained matches tfguard's answers to what it has never heard of.
	unexplained = regexp.MustCompile(`unknown flag|unknown command|must be followed by`)
)

// TestTheEnginesHelpHoldsNothingUnknown fails when a new release of an engine brings a flag or a command that tfguard
// neither supports nor refuses with a reason.
func TestTheEnginesHelpHoldsNothingUnknown(t *testing.T) {
	t.Parallel()
	for _, engine := range testenv.Engines() {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			d := directory{T: t, path: t.TempDir(), env: environment(t, engine)} // empty, so that no run starts
			help := func(command ...string) string {
				cmd := exec.Command(testenv.Tool(t, engine), append(command, "-help")...)
				cmd.Dir, cmd.Env = d.path, d.env
				text, _ := cmd.CombinedOutput() // some commands exit 1 after their help
				return string(text)
			}

			planning, _, _ := strings.Cut(help("plan"), "Other Options:")
			for command, text := range map[string]string{
				"plan": help("plan"), "apply": planning + help("apply"), "destroy": planning + help("apply"),
			} {
				for _, flag := range d.matches(helpFlag, text, 10) {
					d.explained(nil, command, flag+"=true")
				}
			}
			for _, flag := range d.matches(helpFlag, help("init"), 10) {
				d.explained([]string{"TF_CLI_ARGS_init=" + flag + "=true"}, "plan")
			}

			for _, command := range d.matches(helpCommand, help(), 20) {
				if command == "stacks" { // whose help the engine would download
					d.explained(nil, command)
					continue
				}
				_, subcommands, nested := strings.Cut(help(command), "Subcommands:")
				if !nested {
					d.explained(nil, command, "-help")
					continue
				}
				for _, subcommand := range d.matches(helpCommand, subcommands, 1) {
					d.explained(nil, command, subcommand, "-help")
				}
			}
		})
	}
}

// matches fails if there are too few, which means that the help's layout has changed.
func (d directory) matches(pattern *regexp.Regexp, help string, atLeast int) (found []string) {
	d.Helper()
	for _, match := range pattern.FindAllStringSubmatch(help, -1) {
		found = append(found, match[1])
	}
	if len(found) < atLeast {
		d.Fatalf("found only %q in:\n%s", found, help)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (d directory) explained(env []string, args ...string) {
	d.Helper()
	cmd, out := d.command(args...)
	cmd.Env = slices.Concat(cmd.Env, env)
	_ = cmd.Run() // most of these fail, and what counts is how
	if out.String() == "" || unexplained.MatchString(out.String()) {
		d.Errorf("%s tfguard %s: %s", env, strings.Join(args, " "), out)
	}
}
