package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"

	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/policy/pin"
	"github.com/tfguard/tfguard/internal/run/hook"
	"github.com/tfguard/tfguard/internal/workspace"
	"github.com/tfguard/tfguard/internal/workspace/config"
	"github.com/tfguard/tfguard/internal/workspace/revision"
)

// base is the root module's tfguard.hcl and pins in a git revision that a change starts from.
type base struct {
	policy.Base
	settings *config.Config
	// moved is a note, if the revision has the module somewhere else or not at all.
	moved string
}

// LoadPolicy reads the root module's policy and pins, and the policy at each of the paths. The bases hold too.
func (r *Root) LoadPolicy(paths []string) (*policy.Policy, error) {
	rules, err := policy.Load(r.Engine.Dir, paths...)
	if err != nil {
		return nil, err
	}
	pins, err := pin.Load(r.Engine.Dir)
	if err != nil {
		return nil, err
	}
	rules = rules.WithPins(pins)
	var bases []policy.Base
	for _, b := range r.bases {
		bases, rules = append(bases, b.Base), rules.WithNotes(b.notes(r.Config)...)
	}
	return rules.Under(bases...), nil
}

// ReadBase makes the git revision ref a base of the root's runs. It comes before LoadPolicy.
func (r *Root) ReadBase(ctx context.Context, ref string) error {
	commit, err := revision.Open(ctx, r.Engine.Dir, ref, r.Engine.Env)
	if err != nil {
		return err
	}
	own, err := commit.Path(r.Engine.Dir)
	if err != nil {
		return err
	}
	origins := commit.Origins(own, config.FileName, pin.FileName)
	if len(origins) == 0 {
		origins = []string{own} // with no settings, which allow nothing
	}
	for _, dir := range origins {
		b, err := readBase(ctx, commit, ref, dir)
		if err != nil {
			return err
		}
		if dir != own {
			b.moved = fmt.Sprintf("This change may have moved the root module from %s to %s, so the policy and pins "+
				"that %s has there hold too.", dir, own, ref)
		} else if !commit.HasModule(own) {
			b.moved = fmt.Sprintf("%s has no root module in %s.", ref, own)
		}
		r.bases = append(r.bases, b)
	}
	return r.setCluster(r.asked)
}

func readBase(ctx context.Context, commit *revision.Revision, ref, dir string) (base, error) {
	settingsPath, pinsPath := path.Join(dir, config.FileName), path.Join(dir, pin.FileName)
	text, err := commit.ReadText(ctx, settingsPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return base{}, err
	}
	settings, err := config.Parse(text, ref+":"+settingsPath)
	if err != nil {
		return base{}, err
	}
	rules, err := policy.ParseSettings(text, ref+":"+settingsPath)
	if err != nil {
		return base{}, err
	}
	var pins *pin.File
	text, err = commit.ReadText(ctx, pinsPath)
	if err == nil {
		pins, err = pin.Parse(text, ref+":"+pinsPath)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return base{}, err
	}
	return base{Base: policy.Base{Ref: ref, Policy: rules.WithPins(pins)}, settings: settings}, nil
}

// baseNames returns what the bases call the default workspace.
func (r *Root) baseNames() []string {
	var names []string
	for _, b := range r.bases {
		names = append(names, defaultName(b.settings))
	}
	return names
}

func defaultName(settings *config.Config) string { return cmp.Or(settings.Cluster, workspace.Default) }

// notes says how today's settings differ from the base's.
func (b base) notes(today *config.Config) []string {
	var notes []string
	if b.moved != "" {
		notes = append(notes, b.moved)
	}
	if was, is := defaultName(b.settings), defaultName(today); was != is {
		notes = append(notes, fmt.Sprintf("This change renames cluster %s to %s. What refuses under either name holds.",
			was, is))
	}
	for _, h := range today.Hooks {
		if old := hookNamed(b.settings, h.Name); old == nil || !reflect.DeepEqual(*old, h) {
			notes = append(notes, fmt.Sprintf("This change adds or edits hook.%s. A hook can do anything, "+
				"and no plan shows what.", h.Name))
		}
	}
	for _, h := range b.settings.Hooks {
		if hookNamed(today, h.Name) == nil {
			notes = append(notes, fmt.Sprintf("This change removes hook.%s, which will not run.", h.Name))
		}
	}
	return notes
}

func hookNamed(settings *config.Config, name string) *hook.Hook {
	if i := slices.IndexFunc(settings.Hooks, func(h hook.Hook) bool { return h.Name == name }); i >= 0 {
		return &settings.Hooks[i]
	}
	return nil
}
