package cmdline

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfguard/tfguard/internal/engine"
)

// Optional is a flag that may be left out, but not left empty: an unset
// variable in a script must not fall back on some default cluster.
type Optional string

func (s *Optional) String() string { return string(*s) }

// Type implements pflag.Value.
func (*Optional) Type() string { return "string" }

// Set implements pflag.Value.
func (s *Optional) Set(value string) error {
	if value == "" {
		return errors.New("it is empty")
	}
	*s = Optional(value)
	return nil
}

// PositiveInt is a flag whose zero value means that it was left out.
type PositiveInt int

func (n *PositiveInt) String() string { return strconv.Itoa(int(*n)) }

// Type implements pflag.Value.
func (*PositiveInt) Type() string { return "int" }

// Set implements pflag.Value.
func (n *PositiveInt) Set(text string) error {
	value, err := strconv.Atoi(text)
	if err != nil || value < 1 {
		return errors.New("give a whole number, 1 or more")
	}
	*n = PositiveInt(value)
	return nil
}

// AddFormatFlag adds --format, which parse turns into the format. The shell offers the names.
func AddFormatFlag[T any](cmd *cobra.Command, format *T, usage string, names []string, parse func(string) (T, error)) {
	cmd.Flags().Func("format", usage+": "+strings.Join(names, ", "), func(name string) (err error) {
		*format, err = parse(name)
		return err
	})
	CompleteWith(cmd, "format", func() []string { return slices.Clone(names) })
}

// AddVariableFlags adds -var and -var-file, which keep their order in given.
func AddVariableFlags(flags *pflag.FlagSet, given *[]engine.Variable) {
	flags.Func("var", "set a variable, as `name=value`; repeatable", func(assignment string) error {
		*given = append(*given, engine.Variable{Assignment: assignment})
		return nil // checked later, since pflag would quote the value
	})
	flags.Func("var-file", "read variables from `file`; repeatable", func(path string) error {
		*given = append(*given, engine.Variable{File: path})
		return nil
	})
}

const engineFlagAnnotation = "engine"

// AddEngineFlags adds flags that the engine has too, which TF_CLI_ARGS may therefore hold.
func AddEngineFlags(cmd *cobra.Command, define func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	define(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{engineFlagAnnotation: nil} })
	cmd.Flags().AddFlagSet(flags)
}

// IsEngineFlag reports whether the flag came from AddEngineFlags.
func IsEngineFlag(flag *pflag.Flag) bool {
	_, ok := flag.Annotations[engineFlagAnnotation]
	return ok
}

// Group makes a command that only holds others.
func Group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(commands...)
	return cmd
}
