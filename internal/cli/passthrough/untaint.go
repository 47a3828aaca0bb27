package passthrough

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/run/local"
	"github.com/tfguard/tfguard/internal/run/remote"
)

var untaint = engineCommand{name: "untaint", summary: "Keep a tainted object", access: local.WritesState}

func untaintCommand(a *app.App) *cobra.Command {
	cmd := untaint.command(a)
	cmd.Annotations = map[string]string{app.UsesServer: ""}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if a.Remote() {
			return untaintOnServer(a, cmd, args)
		}
		return untaint.run(a, cmd, args)
	}
	return cmd
}

func untaintOnServer(a *app.App, cmd *cobra.Command, args []string) error {
	c, err := untaint.parse(a, cmd, args)
	if err != nil {
		return err
	}
	args = slices.DeleteFunc(c.Args, func(arg string) bool { return arg == "-no-color" })
	if len(args) != 1 || cmdline.IsFlag(args[0]) || len(c.Variables) > 0 {
		return errors.New("on a server, `tfguard untaint` takes one address and none of the engine's flags")
	}
	session, root, err := a.ConnectToCluster()
	if err != nil {
		return err
	}
	if _, err := session.Client.Untaint(cmd.Context(), root.Cluster.Name, args[0]); err != nil {
		return remote.WarnIfUnknown(err)
	}
	return a.WriteData(fmt.Appendf(nil, "%s is no longer tainted.\n", args[0]))
}
