package manage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/cli/app"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/server/template"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

func templateCommand(a *app.App) *cobra.Command {
	var name cmdline.Optional
	push := command(a, "push DIR", "Publish a directory, without its state, .terraform and .git",
		func(ctx context.Context, s *session, args []string) error {
			return s.pushTemplate(ctx, args[0], string(name))
		})
	push.Flags().Var(&name, "name", "the template's `name`; the directory's by default")

	list := command(a, "list", "List the newest version of each template",
		func(ctx context.Context, s *session, _ []string) error {
			templates, err := s.client.Templates(ctx)
			if err != nil {
				return err
			}
			return showList(s, templates, "NAME VERSION PUBLISHED BY", func(t api.Template) []string {
				return []string{t.Name, strconv.Itoa(t.Version), timeText(&t.CreatedAt), t.CreatedBy}
			})
		})

	var version cmdline.PositiveInt
	show := command(a, "show NAME", "Show a template and its variables",
		func(ctx context.Context, s *session, args []string) error {
			t, err := s.client.Template(ctx, args[0], int(version))
			if err != nil {
				return err
			}
			facts := table{
				{"Template", t.Name}, {"Version", strconv.Itoa(t.Version)}, {"Digest", t.Digest},
				{"Published", timeText(&t.CreatedAt) + " by " + t.CreatedBy},
			}
			variables := tableOf(slices.Sorted(maps.Keys(t.Variables)), "VARIABLE SENSITIVE TYPE",
				func(name string) []string {
					return []string{name, strconv.FormatBool(t.Variables[name].Sensitive), t.Variables[name].Type}
				})
			return s.show(t, facts.String()+"\n"+variables.String())
		})
	show.Flags().Var(&version, "version", "show this `version`, not the newest")

	return cmdline.Group("template", "Publish and list a server's templates", push, list, show)
}

func (s *session) pushTemplate(ctx context.Context, dir, name string) error {
	dir = s.Abs(dir)
	// A wrong directory could be large, and hold anything.
	if files, err := tfconfig.Files(dir, true); err != nil || len(files) == 0 {
		return errors.Join(err, fmt.Errorf("there is no configuration in %s: no .tf file", dir))
	}
	var archive bytes.Buffer
	if _, err := template.Pack(&archive, dir); err != nil {
		return fmt.Errorf("pack %s: %w", dir, err)
	}
	t, err := s.client.PublishTemplate(ctx, cmp.Or(name, filepath.Base(dir)), archive.Bytes())
	if err != nil {
		return err
	}
	return s.show(t, sentence("These files are version %d of template %s. "+
		"A cluster moves to it with `tfguard apply --template-version %[1]d`.", t.Version, t.Name))
}
