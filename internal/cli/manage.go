package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/api/client"
)

// managesServer annotates the commands that work on a server through its API.
const managesServer = "manages-server"

func (a *app) managementCommands() []*cobra.Command {
	commands := []*cobra.Command{a.templateCommand(), a.clusterCommand(), a.runCommand(), a.tokenCommand(), a.auditCommand()}
	for _, cmd := range commands {
		cmd.GroupID, cmd.Annotations = groupServer, map[string]string{managesServer: ""}
	}
	return commands
}

func commandGroup(name, summary string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// A session is one management command's connection, and the way it writes.
type session struct {
	*app
	*client.Client
	asJSON bool
}

// management makes a command that takes the operands which use names.
func (a *app) management(use, summary string, run func(ctx context.Context, s *session, args []string) error) *cobra.Command {
	s := &session{app: a}
	operands := strings.Fields(use)[1:]
	cmd := &cobra.Command{Use: use, Short: summary}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) != len(operands) || len(args) > 0 && args[0] == "" {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		if a.cluster != "" { // a command that has a use for it has a flag of its own
			return unknownFlag(cmd, "cluster")
		}
		if s.Client, err = a.connect(); err != nil {
			return err
		}
		return run(cmd.Context(), s, args)
	}
	cmd.Flags().Func("format", "the `format`: text or json", func(name string) error {
		if s.asJSON = name == "json"; !s.asJSON && name != "text" {
			return errors.New("use text or json")
		}
		return nil
	})
	completeWith(cmd, "format", func() []string { return []string{"text", "json"} })
	return cmd
}

// show writes the document as JSON, or else the text that is made for people.
func (s *session) show(document any, text string) error {
	if s.asJSON {
		return s.writeJSON(document)
	}
	_, err := fmt.Fprint(s.Out, text)
	return err
}

// orUnsure adds to the error of a change that was sent once and not answered.
func orUnsure(err error) error {
	if errors.Is(err, client.ErrUnsure) {
		return fmt.Errorf("%w; %w, so look before you try again", err, client.ErrUnsure)
	}
	return err
}

// positiveInt is a flag whose zero value means that it was left out.
type positiveInt int

func (n *positiveInt) String() string { return strconv.Itoa(int(*n)) }
func (*positiveInt) Type() string     { return "int" }

func (n *positiveInt) Set(text string) error {
	value, err := strconv.Atoi(text)
	if err != nil || value < 1 {
		return errors.New("give a whole number, 1 or more")
	}
	*n = positiveInt(value)
	return nil
}

func addLimitFlag(cmd *cobra.Command, limit *positiveInt) {
	*limit = 30
	cmd.Flags().Var(limit, "limit", "list the newest `n`")
}
