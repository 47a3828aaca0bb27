package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/workspace"
	"github.com/tfguard/tfguard/internal/workspace/config"
)

// completeWith has the shell offer the choices as a flag's values.
func completeWith(cmd *cobra.Command, flag string, choices func() []string) {
	// This fails only for a flag that is missing or has its completion already.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, offer(choices)))
}

func offer(choices func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		fitting := slices.DeleteFunc(choices(), func(choice string) bool { return !strings.HasPrefix(choice, typed) })
		return fitting, cobra.ShellCompDirectiveNoFileComp
	}
}

// parseForCompletion gives each long flag of an unfinished command line two dashes, and obeys its -chdir.
func (a *app) parseForCompletion(args []string) []string {
	var words []string
	for i, arg := range args {
		switch {
		case isFlag(arg) && flagName(arg) == "chdir" && i < len(args)-1:
			_, a.chdir, _ = strings.Cut(arg, "=")
		case isFlag(arg) && arg[1] != '-':
			words = append(words, "-"+arg)
		default:
			words = append(words, arg)
		}
	}
	return words
}

func (a *app) knownClusters() []string {
	names := append(workspace.Known(a.dir), workspace.Default)
	if settings, err := config.Load(a.dir); err == nil && settings.Cluster != "" {
		names = slices.DeleteFunc(names, func(name string) bool { return name == workspace.Default })
		names = append(names, settings.Cluster)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
