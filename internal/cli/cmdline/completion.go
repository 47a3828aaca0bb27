package cmdline

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// CompleteWith has the shell offer the choices as a flag's values.
func CompleteWith(cmd *cobra.Command, flag string, choices func() []string) {
	// This fails only for a flag that is missing or has its completion already.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, Offer(choices)))
}

// Offer completes with those of the choices that start with what was typed.
func Offer(choices func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		fitting := slices.DeleteFunc(choices(), func(choice string) bool { return !strings.HasPrefix(choice, typed) })
		return fitting, cobra.ShellCompDirectiveNoFileComp
	}
}

// parseForCompletion gives each long flag of an unfinished command line two dashes, and obeys its -chdir.
func parseForCompletion(args []string) (line Line) {
	for i, arg := range args {
		switch {
		case IsFlag(arg) && flagName(arg) == "chdir" && i < len(args)-1:
			_, line.Chdir, _ = strings.Cut(arg, "=")
		case IsFlag(arg) && arg[1] != '-':
			line.Args = append(line.Args, "-"+arg)
		default:
			line.Args = append(line.Args, arg)
		}
	}
	return line
}
