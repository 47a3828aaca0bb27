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
	"github.com/tfguard/tfguard/internal/cli/cmdline"
	"github.com/tfguard/tfguard/internal/server/template"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

func templateCommand(s *session) *cobra.Command {
	var name cmdline.Optional
	push := showCommand(s, "push DIR", "Publish a directory, without its state, .terraform and .git",
		func(ctx context.Context, args []string) (api.Template, error) {
			return s.pushTemplate(ctx, s.Abs(args[0]), string(name))
		},
		func(t api.Template) string {
			return sentence("These files are version %d of template %s. "+
				"A cluster moves to it with `tfguard apply --template-version %[1]d`.", t.Version, t.Name)
		})
	push.Flags().Var(&name, "name", "the template's `name`; the directory's by default")

	list := listCommand(s, "list", "List the newest version of each template",
		func(ctx context.Context, _ []string) (api.List[api.Template], error) { return s.client.Templates(ctx) },
		"NAME VERSION PUBLISHED BY", func(t api.Template) []string {
			return []string{t.Name, strconv.Itoa(t.Version), timeText(&t.CreatedAt), t.CreatedBy}
		})

	var version cmdline.PositiveInt
	show := showCommand(s, "show NAME", "Show a template and its variables",
		func(ctx context.Context, args []string) (api.Template, error) {
			return s.client.Template(ctx, args[0], int(version))
		},
		templateText)
	show.Flags().Var(&version, "version", "show this `version`, not the newest")

	return cmdline.Group("template", "Publish and list a server's templates", push, list, show)
}

func templateText(t api.Template) string {
	facts := table{
		{"Template", t.Name}, {"Version", strconv.Itoa(t.Version)}, {"Digest", t.Digest},
		{"Published", timeText(&t.CreatedAt) + " by " + t.CreatedBy},
	}
	variables := tableOf(slices.Sorted(maps.Keys(t.Variables)), "VARIABLE SENSITIVE TYPE", func(name string) []string {
		return []string{name, strconv.FormatBool(t.Variables[name].Sensitive), t.Variables[name].Type}
	})
	return facts.String() + "\n" + variables.String()
}

func (s *session) pushTemplate(ctx context.Context, dir, name string) (api.Template, error) {
	// A wrong directory could be large, and hold anything.
	if files, err := tfconfig.Files(dir, true); err != nil || len(files) == 0 {
		return api.Template{}, errors.Join(err, fmt.Errorf("there is no configuration in %s: no .tf file", dir))
	}
	var archive bytes.Buffer
	if _, err := template.Pack(&archive, dir); err != nil {
		return api.Template{}, fmt.Errorf("pack %s: %w", dir, err)
	}
	return s.client.PublishTemplate(ctx, cmp.Or(name, filepath.Base(dir)), archive.Bytes())
}
