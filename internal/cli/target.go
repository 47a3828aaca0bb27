package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/run/hook"
	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace"
	"github.com/tfguard/tfguard/internal/workspace/config"
)

// target is what a command acts on: one cluster of the working directory.
type target struct {
	config  *config.Config
	cluster workspace.Cluster
	// named is set if the cluster was asked for by name, not found selected.
	named bool
	// shadowed is set if the selected workspace has the name that tfguard.hcl gives to the default one.
	shadowed bool
	// engine has no binary until findEngine has run.
	engine *engine.Engine
}

// target reads tfguard.hcl and works out the cluster. It starts and writes nothing.
func (a *app) target() (*target, error) {
	settings, err := config.Load(a.dir)
	if err != nil {
		return nil, err
	}
	t := &target{config: settings, engine: &engine.Engine{
		Dir: a.dir, CallerDir: a.callerDir, Stdout: a.Out, Stderr: a.Err,
		Env: slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TFGUARD_TOKEN=") }),
	}}

	name := cmp.Or(string(a.cluster), os.Getenv("TFGUARD_CLUSTER"), os.Getenv("TF_WORKSPACE"))
	if t.named = name != ""; !t.named {
		if name, err = workspace.Selected(t.engine.DataDir()); err != nil {
			return nil, err
		}
		t.shadowed = name == settings.Cluster && name != workspace.Default
	}
	if err := t.open(name); err != nil {
		return nil, err
	}
	if other := os.Getenv("TF_WORKSPACE"); a.cluster == "" && other != "" && other != t.cluster.Workspace && other != t.cluster.Name {
		return nil, fmt.Errorf("TFGUARD_CLUSTER names %q but TF_WORKSPACE names %q; unset one, or pass --cluster", name, other)
	}
	return t, nil
}

func (t *target) open(name string) (err error) {
	t.cluster, err = workspace.Open(t.engine.Dir, name, t.config.Cluster)
	t.engine.Workspace = t.cluster.Workspace
	return err
}

func (a *app) engineSearch(settings config.Engine) engine.Search {
	return engine.Search{
		Name:      cmp.Or(string(a.engineName), os.Getenv("TFGUARD_ENGINE"), settings.Name),
		Version:   cmp.Or(string(a.engineVersion), os.Getenv("TFGUARD_ENGINE_VERSION"), settings.Version),
		Dir:       a.dir,
		Mirror:    strings.TrimSuffix(os.Getenv("TFGUARD_ENGINE_MIRROR"), "/"),
		MirrorKey: os.Getenv("TFGUARD_ENGINE_MIRROR_KEY"),
		CacheDir:  os.Getenv("TFGUARD_CACHE_DIR"),
		Progress:  a.Err,
	}
}

// findEngine finds or installs the target's engine, and reads the module as that engine does.
func (a *app) findEngine(ctx context.Context, t *target) (err error) {
	if t.engine.Binary, err = engine.Find(ctx, a.engineSearch(t.config.Engine)); err != nil {
		return err
	}
	if err := a.checkDialect(t); err != nil {
		return err
	}
	return t.followCloudWorkspace()
}

// checkDialect keeps a Terraform that nobody chose from passing over a .tofu file, which may hold the backend.
func (a *app) checkDialect(t *target) error {
	if t.engine.Binary.Tofu || a.engineSearch(t.config.Engine).Name != "" {
		return nil
	}
	if path := tfconfig.OnlyForTofu(a.dir); path != "" {
		return fmt.Errorf("%s is for OpenTofu, and Terraform would ignore it; choose with --engine, or with an engine block in %s", filepath.Base(path), config.FileName)
	}
	return nil
}

// module is for after findEngine. It may be partial: the engine reports its mistakes.
func (t *target) module() *tfconfig.Module {
	m, _ := t.engine.Module()
	return m
}

func (t *target) followCloudWorkspace() error {
	if name := t.module().CloudWorkspace; !t.named && name != "" {
		return t.open(name) // which init would select
	}
	return nil
}

// allowInit lets the engine initialise the directory, in turn with other runs.
func (t *target) allowInit(setup engine.InitOptions) error {
	setup.Lock = t.cluster.InitLock()
	t.engine.Setup = setup
	return t.cluster.Prepare()
}

// exists reports whether the cluster has a workspace yet.
func (t *target) exists(ctx context.Context) (bool, error) {
	if alias := t.config.Cluster; t.cluster.Name == alias && alias != workspace.Default {
		taken, err := t.engine.HasWorkspace(ctx, alias)
		if err == nil && taken {
			err = fmt.Errorf("%s calls the default workspace %q, but another workspace has that name; choose a different one", config.FileName, alias)
		}
		return true, err
	}
	if !t.named {
		return true, nil
	}
	return t.engine.HasWorkspace(ctx, t.cluster.Workspace)
}

// announceIfNew says so when a command is about to create the cluster.
func (t *target) announceIfNew(ctx context.Context) error {
	exists, err := t.exists(ctx)
	if err == nil && !exists {
		fmt.Fprintf(t.engine.Stderr, "Cluster %s does not exist yet: creating it as a new workspace.\n", t.cluster.Name)
	}
	return err
}

// mustExist keeps a misspelt name from passing for an empty cluster.
func (t *target) mustExist(ctx context.Context) error {
	exists, err := t.exists(ctx)
	if err == nil && !exists {
		return fmt.Errorf("there is no cluster %q here; `tfguard workspace list` shows those there are", t.cluster.Name)
	}
	return err
}

func (t *target) hooks(output io.Writer) hook.Runner {
	return hook.Runner{
		Hooks: t.config.Hooks, Ledger: t.cluster, Dir: t.engine.Dir, Output: output,
		// A hook that calls the engine for outputs gets this cluster's.
		Env: slices.Concat(t.engine.Env, []string{"TF_WORKSPACE=" + t.cluster.Workspace}),
	}
}
