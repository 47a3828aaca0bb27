// Package cmdline reads command lines in the engine's style: a long flag may have one dash, and may come from
// TF_CLI_ARGS. No flag is ever dropped.
package cmdline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/engine/proc"
)

// Line is a parsed command line.
type Line struct {
	// Args are the arguments in the form that cobra reads.
	Args []string
	// Chdir is the -chdir argument as typed.
	Chdir string
	// Flags are the command's flags, in the order given.
	Flags []Flag
}

// Parse reads a command line in the engine's style.
func Parse(root *cobra.Command, args []string, env proc.Env) (Line, error) {
	if len(args) > 1 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return parseForCompletion(args), nil
	}
	line, err := parseGlobal(root, args)
	if err != nil {
		return Line{}, err
	}
	cmd, path, args := findCommand(root, line.Args)
	if cmd == root && len(args) > 0 {
		if strings.Trim(args[0], "-") == "" { // which cobra would pass over, to print the help and succeed
			return Line{}, fmt.Errorf("%q is not a command; see `tfguard help`", args[0])
		}
		return Line{Args: args[:1]}, nil // cobra names the unknown command, and suggests one
	}
	if cmd.DisableFlagParsing {
		return Line{Args: line.Args, Chdir: line.Chdir}, setAll(root.PersistentFlags(), line.Flags)
	}

	cmd.InitDefaultHelpFlag()
	typed, operands, err := splitFlags(cmd, args)
	if err != nil {
		return Line{}, err
	}
	inherited, err := flagsFromEnvironment(cmd, env)
	if err != nil {
		return Line{}, err
	}
	line.Flags = slices.Concat(inherited, line.Flags, typed)
	for _, flag := range line.Flags {
		if key, value, _ := strings.Cut(flag.Value, "="); value == SecretPlaceholder {
			return Line{}, fmt.Errorf("-%s %s: put the real value in place of %s", flag.Name, key, SecretPlaceholder)
		}
		path = append(path, "--"+flag.Name+"="+flag.Value)
	}
	line.Args = slices.Concat(path, []string{"--"}, operands)
	return line, nil
}

// parseGlobal takes the flags that stand before the command, and leaves the rest in Args.
func parseGlobal(root *cobra.Command, args []string) (line Line, err error) {
	for len(args) > 0 && IsFlag(args[0]) {
		switch name := flagName(args[0]); {
		case name == "version", name == "v":
			line.Args = append([]string{"version"}, args[1:]...)
			return line, nil
		case name == "help", name == "h":
			line.Args = append(slices.Clone(args[1:]), "--help")
			return line, nil
		case name != "chdir" && root.PersistentFlags().Lookup(name) == nil:
			return Line{}, fmt.Errorf("the flag -%s is not one that goes before the command; see `tfguard help`", name)
		}
		var flag Flag
		flag, args, err = takeValue(args)
		switch {
		case err != nil:
			return Line{}, err
		case flag.Name != "chdir":
			line.Flags = append(line.Flags, flag)
		case flag.Value == "":
			return Line{}, errors.New("-chdir needs a directory")
		default:
			line.Chdir = flag.Value
		}
	}
	line.Args = args
	return line, nil
}

func findCommand(cmd *cobra.Command, args []string) (found *cobra.Command, path, rest []string) {
	for len(args) > 0 {
		i := slices.IndexFunc(cmd.Commands(), func(c *cobra.Command) bool { return c.Name() == args[0] })
		if i < 0 {
			break
		}
		cmd, path, args = cmd.Commands()[i], append(path, args[0]), args[1:]
	}
	return cmd, path, args
}

// splitFlags separates a command's flags from its operands.
func splitFlags(cmd *cobra.Command, args []string) (flags []Flag, operands []string, err error) {
	for len(args) > 0 {
		if args[0] == "--" {
			return flags, append(operands, args[1:]...), nil
		}
		if !IsFlag(args[0]) {
			operands, args = append(operands, args[0]), args[1:]
			continue
		}
		name := flagName(args[0])
		known := cmd.Flag(name)
		if known == nil && len(name) == 1 {
			known = cmd.Flags().ShorthandLookup(name)
		}
		if known == nil {
			return nil, nil, UnknownFlag(cmd, name)
		}

		flag := Flag{Value: known.NoOptDefVal}
		boolFollows := len(args) > 1 && (args[1] == "true" || args[1] == "false")
		if known.NoOptDefVal != "" && !strings.Contains(args[0], "=") && !boolFollows {
			args = args[1:]
		} else {
			flag, args, err = takeValue(args)
		}
		if err != nil {
			return nil, nil, err
		}
		flag.Name, flag.OfEngine = known.Name, IsEngineFlag(known)
		flags = append(flags, flag)
	}
	return flags, operands, nil
}

// ParseFlags sets the flags of a command for which cobra does not, and returns its operands.
func ParseFlags(cmd *cobra.Command, args []string) (operands []string, err error) {
	flags, operands, err := splitFlags(cmd, args)
	if err != nil {
		return nil, err
	}
	return operands, setAll(cmd.Flags(), flags)
}

// FlagsOnly is cobra.NoArgs for commands with -var. It does not quote the stray word, which may be half of a secret.
func FlagsOnly(cmd *cobra.Command, operands []string) error {
	if len(operands) > 0 {
		return fmt.Errorf("`%s` takes flags only; quote a value that holds a space, and give a directory with -chdir",
			cmd.CommandPath())
	}
	return nil
}
