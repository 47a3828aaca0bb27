package local

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/engine/proc"
	"github.com/tfguard/tfguard/internal/run/outputs"
	"github.com/tfguard/tfguard/internal/text/printable"
)

// Access is what an engine command does with a cluster's state.
type Access int

// The kinds of access.
const (
	NoState Access = iota
	ReadsState
	WritesState
)

// Command is one of the engine's commands that cannot destroy anything.
type Command struct {
	// Verb is the command's words, such as "state" and "list".
	Verb   []string
	Access Access
	// Evaluates is set if the command evaluates the configuration, and so always needs the cluster's values.
	Evaluates bool

	// Args are the user's arguments, apart from -var and -var-file.
	Args      []string
	Variables []engine.Variable
	// Help and MigratesState are set if Args has -help or -migrate-state.
	Help, MigratesState bool
	LockTimeout         time.Duration
}

// PassThrough runs the command on the cluster. If the engine fails, the error is its engine.ExitStatus.
func (r *Root) PassThrough(ctx context.Context, c Command, stdin io.Reader, atTerminal bool) error {
	return r.prepareCommand(ctx, c, func() error {
		return r.Engine.PassThrough(ctx, c.Verb, c.Args, stdin, atTerminal)
	})
}

// Outputs returns the cluster's outputs, secrets included.
func (r *Root) Outputs(ctx context.Context, variables []engine.Variable) (outputs.Outputs, error) {
	var printed []byte
	c := Command{Verb: []string{"output"}, Access: ReadsState, Variables: variables}
	err := r.prepareCommand(ctx, c, func() (err error) {
		printed, err = r.Engine.Output(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return outputs.Parse(printed)
}

// pullState is the command under which tfguard itself opens the backend, after an init if need be.
func pullState(variables []engine.Variable) Command {
	return Command{Verb: []string{"state", "pull"}, Access: ReadsState, Evaluates: true, Variables: variables}
}

// prepareCommand calls do once the engine has its variables and workspace, and the lock if the command needs it.
func (r *Root) prepareCommand(ctx context.Context, c Command, do func() error) error {
	if err := r.FindEngine(ctx); err != nil {
		return err
	}
	return r.withVariables(ctx, c, func() error {
		if err := r.selectWorkspace(ctx, c); err != nil {
			return err
		}
		if c.Access == WritesState || c.MigratesState {
			unlock, err := r.lock(ctx, c.Verb[0], c.LockTimeout)
			if err != nil {
				return err
			}
			defer unlock()
		}
		if c.Access == WritesState && !c.Help && c.Verb[0] != "force-unlock" {
			if err := r.checkPins(ctx); err != nil {
				return err
			}
		}
		return do()
	})
}

// withVariables calls do while the engine has the command's variables, and the cluster's values if it can use them.
func (r *Root) withVariables(ctx context.Context, c Command, do func() error) error {
	var raw map[string]json.RawMessage
	merged, errValues := r.Values()
	if errValues == nil {
		raw = merged.Raw()
	}
	// OpenTofu's backend can use variables, so without the values it could open another state.
	opensBackend := r.Engine.Binary.Tofu && (c.Access != NoState || c.Verb[0] == "workspace")
	if errValues != nil && (c.Evaluates || opensBackend) {
		return errValues
	}
	usesValues := func() bool { return c.Evaluates || r.Engine.TakesVariables(ctx, strings.Join(c.Verb, " ")) }
	if len(raw) > 0 && !usesValues() {
		raw = nil
	}

	if len(raw)+len(c.Variables) > 0 {
		private, remove, err := proc.PrivateDir("", "tfguard-values-")
		if err != nil {
			return err
		}
		defer remove()
		defer func() { r.Engine.Variables = nil }() // they name a file in that directory
		if err := r.Engine.SetVariables(private, raw, c.Variables); err != nil {
			return err
		}
	}
	err := do()
	if err != nil && errValues != nil && usesValues() {
		fmt.Fprintln(r.Engine.Stderr,
			"tfguard: the engine ran without the cluster's values:", printable.Lines(errValues.Error()))
	}
	return err
}

// selectWorkspace points the engine at the cluster if the command is about one.
func (r *Root) selectWorkspace(ctx context.Context, c Command) error {
	r.Engine.Setup.Disabled = true
	verb := c.Verb[0]
	if c.Access == NoState {
		// init and workspace are about the directory's own selection.
		r.Engine.Workspace = r.Engine.Env.Get("TF_WORKSPACE")
	}
	switch {
	case verb == "init", verb == "get":
		return r.allowInit(engine.InitOptions{})
	case verb == "workspace":
		if err := r.checkSelection(c); err != nil {
			return err
		}
		return r.checkNewWorkspace(ctx, c)
	case c.Access == NoState, !r.Named && !r.shadowed:
		return nil
	case verb == "providers", verb == "query":
		return nil // they make sense for a cluster that is still to come
	case verb == "import":
		return r.checkImport(ctx)
	default:
		return r.Target().MustExist(ctx)
	}
}

// checkSelection keeps a workspace command from saying that a plan would act on another cluster than the named one.
func (r *Root) checkSelection(c Command) error {
	if !r.Named {
		return nil
	}
	if c.Verb[1] == "show" {
		r.Engine.Workspace = r.Cluster.Workspace
		return nil
	}
	if c.Verb[1] == "list" || c.Help || slices.Contains(c.Args, r.Cluster.Workspace) {
		return nil
	}
	return fmt.Errorf("the cluster is set to %s, and no selection overrides that; "+
		"unset TFGUARD_CLUSTER and TF_WORKSPACE, and leave out --cluster", r.Cluster.Name)
}

// checkNewWorkspace keeps a workspace command from making a name that a disk may take for another.
func (r *Root) checkNewWorkspace(ctx context.Context, c Command) error {
	if c.Help || len(c.Args) == 0 || c.Verb[1] != "new" && c.Verb[1] != "select" {
		return nil
	}
	_, err := r.Target().HasWorkspace(ctx, c.Args[len(c.Args)-1])
	return err
}
