// Package engine finds, installs and drives Terraform or OpenTofu.
//
// terraform-exec answers questions (version, validate). It has no means to run
// what opens a backend safely for tfguard: it drops TF_WORKSPACE and colour,
// rejects TF_VAR_*, and holds a whole plan in memory. Those go through package proc.
package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfguard/tfguard/internal/engine/proc"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

// callVariable holds a digest of the engine's arguments. A tfguard that is
// started with those very arguments knows that it is being used as its own engine.
const callVariable = "TFGUARD_ENGINE_CALL"

// Engine is a binary at work on one workspace of one directory.
type Engine struct {
	Binary Binary
	// Dir is the absolute path of the root module.
	Dir string
	// CallerDir, if set, is where the user stood before -chdir. The configuration sees it as path.cwd.
	CallerDir string
	// Env is the engine's whole environment. TF_CLI_ARGS* and TF_WORKSPACE in it are ignored.
	Env []string
	// Workspace is the workspace to act on, which a plan creates if need be.
	// If it is empty, the directory's selection holds.
	Workspace string
	// Variables are the plan's, for the commands around it: a backend, its encryption or a module's source can use them.
	Variables []Variable

	// Stdout and Stderr get the engine's text as it comes. Either may be nil, or fail.
	Stdout, Stderr io.Writer
	Color          bool

	// Setup is for the init that runs when the engine asks for one.
	Setup InitOptions

	initialised bool
	declared    *tfconfig.Module
	declaredErr error
	// version is nil until a plan file or the binary has told it.
	version *version.Version
}

// IsOwnCall reports whether a tfguard with these arguments was started by another as its engine.
func IsOwnCall(args []string, getenv func(string) string) bool {
	return getenv(callVariable) == callDigest(args)
}

func callDigest(args []string) string {
	sum := sha256.Sum256([]byte(strings.Join(args, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// DataDir returns the directory that init fills.
func (e *Engine) DataDir() string {
	dir := e.getenv("TF_DATA_DIR")
	if dir == "" {
		dir = ".terraform"
	}
	return e.abs(dir)
}

func (e *Engine) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.Dir, path)
}

func (e *Engine) getenv(name string) string {
	for _, entry := range slices.Backward(e.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Module reads the root module once, as Binary does. Beside an error it returns what could be read.
func (e *Engine) Module() (*tfconfig.Module, error) {
	if e.declared == nil {
		e.declared, e.declaredErr = tfconfig.Load(e.Dir, e.Binary.Tofu)
	}
	return e.declared, e.declaredErr
}

// module is Module for those who can leave its mistakes for the engine to report.
func (e *Engine) module() *tfconfig.Module {
	m, _ := e.Module()
	return m
}

func (e *Engine) command(workspace string, args ...string) *exec.Cmd {
	if e.CallerDir != "" {
		args = append([]string{"-chdir=" + e.Dir}, args...)
	}
	cmd := exec.Command(e.Binary.Path, args...)
	cmd.Dir = cmp.Or(e.CallerDir, e.Dir)
	cmd.Env = slices.DeleteFunc(slices.Clone(e.Env), func(entry string) bool {
		// TF_CLI_ARGS_apply=-help would fake a successful apply.
		name := strings.ToUpper(entry)
		return strings.HasPrefix(name, "TF_CLI_ARGS") || strings.HasPrefix(name, "TF_WORKSPACE=")
	})
	cmd.Env = append(cmd.Env, callVariable+"="+callDigest(args))
	if workspace != "" {
		cmd.Env = append(cmd.Env, "TF_WORKSPACE="+workspace)
	}
	return cmd
}

// call is one unattended run of the engine.
type call struct {
	verb      string
	args      []string
	workspace string
	stdout    io.Writer
	// stderr is optional; an Error holds the end of it either way.
	stderr io.Writer
}

func (e *Engine) call(verb string, args ...string) call {
	return call{verb: verb, args: args, workspace: e.Workspace, stdout: e.Stdout, stderr: e.Stderr}
}

func (e *Engine) run(ctx context.Context, c call) error {
	args := strings.Fields(c.verb)
	if !e.Color {
		args = append(args, "-no-color")
	}
	cmd := e.command(c.workspace, append(args, c.args...)...)
	cmd.Env = append(cmd.Env, "TF_IN_AUTOMATION=1") // or the engine advises running `terraform apply`
	diagnostics := &tail{next: c.stderr}
	cmd.Stdout, cmd.Stderr = c.stdout, diagnostics
	if err := proc.Run(ctx, cmd, proc.Gently); err != nil {
		return e.failure(ctx, c.verb, err, diagnostics.String())
	}
	return nil
}

// client returns terraform-exec's handle on the directory.
func (e *Engine) client() (*tfexec.Terraform, error) {
	tf, err := tfexec.NewTerraform(e.Dir, e.Binary.Path)
	if err != nil {
		return nil, err
	}
	env := map[string]string{}
	for _, entry := range e.Env {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	env["CHECKPOINT_DISABLE"] = "1"
	env[callVariable] = callDigest([]string{"version", "-json"}) // the first thing that it asks
	return tf, tf.SetEnv(tfexec.CleanEnv(env))
}
