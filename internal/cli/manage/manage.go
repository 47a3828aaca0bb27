// Package manage has the commands that work on a server through its API.
package manage

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/api/client"
	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/run/remote"
)

// Commands returns the group's commands.
func Commands(a *app.App) []*cobra.Command {
	commands := []*cobra.Command{templateCommand(a), clusterCommand(a), runCommand(a), tokenCommand(a), auditCommand(a)}
	for _, cmd := range commands {
		cmd.GroupID, cmd.Annotations = app.GroupServer, map[string]string{app.UsesServer: ""}
	}
	return commands
}

// A session is one command's connection, and the way it writes.
type session struct {
	*app.App
	server *remote.Session
	client *client.Client
	asJSON bool
}

// command makes a command that takes the operands which use names.
func command(a *app.App, use, summary string, run func(context.Context, *session, []string) error) *cobra.Command {
	s := &session{App: a}
	operands := strings.Fields(use)[1:]
	cmd := &cobra.Command{Use: use, Short: summary}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) != len(operands) || len(args) > 0 && args[0] == "" {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		if a.Cluster != "" { // a command that has a use for it has a flag of its own
			return cmdline.UnknownFlag(cmd, "cluster")
		}
		s.server, err = a.Connect()
		if err != nil {
			return err
		}
		s.client = s.server.Client
		return run(cmd.Context(), s, args)
	}
	cmd.Flags().Func("format", "the `format`: text or json", func(name string) error {
		s.asJSON = name == "json"
		if !s.asJSON && name != "text" {
			return errors.New("use text or json")
		}
		return nil
	})
	cmdline.CompleteWith(cmd, "format", func() []string { return []string{"text", "json"} })
	return cmd
}

// show writes the document as JSON, or else the text that is made for people.
func (s *session) show(document any, text string) error {
	if s.asJSON {
		return s.WriteJSON(document)
	}
	_, err := fmt.Fprint(s.Out, text)
	return err
}

func addLimitFlag(cmd *cobra.Command, limit *cmdline.PositiveInt) {
	*limit = 30
	cmd.Flags().Var(limit, "limit", "list the newest `n`")
}
