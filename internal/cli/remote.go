package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/api/client"
	"github.com/tfguard/tfguard/internal/workspace"
)

// serverAddress is empty when commands run on this machine.
func (a *app) serverAddress() string { return cmp.Or(string(a.server), os.Getenv("TFGUARD_SERVER")) }

func (a *app) remote() bool { return a.serverAddress() != "" }

func (a *app) connect() (*client.Client, error) {
	if !a.remote() {
		return nil, errors.New("this command needs a server: give --server URL, or set TFGUARD_SERVER")
	}
	c, err := client.New(a.serverAddress(), os.Getenv("TFGUARD_TOKEN"))
	if err != nil {
		return nil, err
	}
	c.Retrying = func(cause error) { a.complain(fmt.Errorf("%w; trying again", cause)) }
	return c, nil
}

// remoteTarget is target for a server, where no cluster is the default.
func (a *app) remoteTarget() (*client.Client, *target, error) {
	c, err := a.connect()
	if err != nil {
		return nil, nil, err
	}
	t, err := a.target()
	if err == nil && !t.named && t.cluster.Name == workspace.Default {
		err = errors.New("name the server's cluster with --cluster or TFGUARD_CLUSTER; `tfguard cluster list` shows those there are")
	}
	return c, t, err
}

// serverCommand is commandLine for a command that must reach the same server.
func (a *app) serverCommand(words ...string) string {
	if a.server != "" {
		words = slices.Insert(words, 0, "--server="+string(a.server))
	}
	return a.commandLine(words...)
}

// vetPlace comes before every command, so that none runs here when a server was
// meant, and no flag is dropped on its way to one. What it does not know, it refuses.
func (a *app) vetPlace(cmd *cobra.Command, args []string) error {
	if cmd.DisableFlagParsing && cmd.GroupID != "" {
		if _, err := takeOwnFlags(cmd, args); err != nil {
			return err
		}
	}
	top := cmd
	for top.Parent() != cmd.Root() && top.HasParent() {
		top = top.Parent()
	}
	switch name := top.Name(); {
	case !a.remote():
		return a.refuseServerFlags(name)
	case a.engineName != "" || a.engineVersion != "":
		if usesServer(top) {
			return errors.New("--engine and --engine-version do not apply on a server, where the template's tfguard.hcl chooses the engine")
		}
	case name == "plan", name == "apply", name == "destroy":
		return a.vetRemoteFlags(name, args)
	}
	return a.vetRemoteCommand(top, args)
}

func usesServer(top *cobra.Command) bool {
	_, manages := top.Annotations[managesServer]
	return manages || slices.Contains([]string{"plan", "apply", "destroy", "output", "untaint"}, top.Name())
}

func (a *app) refuseServerFlags(command string) error {
	for _, flag := range a.flags {
		if (command == "plan" || command == "apply") && slices.Contains([]string{"template-version", "unset", "variables-from"}, flag.name) {
			return fmt.Errorf("--%s is for a run on a server: give --server URL, or set TFGUARD_SERVER", flag.name)
		}
	}
	return nil
}

func (a *app) vetRemoteCommand(top *cobra.Command, args []string) error {
	name := top.Name()
	// These know no cluster's state, so TFGUARD_SERVER can stay set for them.
	stateless := top.GroupID == groupServer || name == "init" && !hasFlag(args, "migrate-state") ||
		slices.Contains([]string{"check", "test", "fixture", "version", "validate", "fmt", "get", "providers", "login", "logout", "completion"}, name)
	switch {
	case usesServer(top), stateless && a.server == "", name == "help", name == cobra.ShellCompRequestCmd, !top.HasParent():
		return nil
	case stateless:
		return fmt.Errorf("`tfguard %s` works on this machine only; leave out --server", name)
	}
	instead := map[string]string{
		"fix":          "`tfguard run fixes RUN` prints a refusal's moved blocks, for the template",
		"values":       "`tfguard cluster show NAME` shows a cluster's variables",
		"hook":         "a server runs an owed hook with the cluster's next apply",
		"workspace":    "`tfguard cluster list` and `tfguard cluster create` take its place",
		"state":        "`tfguard cluster state` lists, pulls and pushes a server's states",
		"show":         "`tfguard run show RUN` shows a run, and `tfguard cluster state pull NAME` the state",
		"import":       "add an `import` block to the template",
		"force-unlock": "a server's lock ends with its run; see `tfguard run cancel` and `tfguard cluster recover`",
	}[name]
	local := "to run it on this directory's own state, leave out --server and unset TFGUARD_SERVER"
	return fmt.Errorf("a server cannot run `tfguard %s`, so nothing was done: %s", name, strings.TrimPrefix(instead+"; "+local, "; "))
}

func (a *app) vetRemoteFlags(command string, args []string) error {
	if len(args) > 0 {
		return errors.New("a server applies only a plan that it has made itself, so nothing was done; leave out the PLANFILE")
	}
	if os.Getenv("TFGUARD_POLICY") != "" {
		return errors.New("a server cannot honour TFGUARD_POLICY, so nothing was done: " + whyNotOnServer("policy"))
	}
	honoured := []string{
		"server", "cluster", "format", "no-color", "allow-destroy", "strict", "auto-approve", "input", "confirm", "destroy", "detailed-exitcode",
		"var", "var-file", "unset", "variables-from", "template-version",
	}
	asAlways := []string{"refresh=true", "refresh-only=false", "lock=true", "parallelism=10", "upgrade=false", "compact-warnings=false"}
	for _, flag := range a.flags {
		if slices.Contains(honoured, flag.name) || slices.Contains(asAlways, flag.name+"="+flag.value) {
			continue
		}
		spelled, _, _ := strings.Cut(flag.spell(nil), "=")
		if flag.from != "" {
			spelled += " (from " + flag.from + ")"
		}
		return fmt.Errorf("a server cannot honour %s with %s, so nothing was done: %s", spelled, command, whyNotOnServer(flag.name))
	}
	return nil
}

func whyNotOnServer(flag string) string {
	switch flag {
	case "policy":
		return "it judges under the template's tfguard.hcl and its own --policy"
	case "target", "replace", "refresh", "refresh-only":
		return "it always refreshes and plans the whole cluster, as the template has it"
	case "out":
		return "plans hold secrets, and never leave it"
	case "lock", "lock-timeout":
		return "its runs always wait their turn"
	default:
		return "it runs the engine with its own settings"
	}
}
