package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/auth"
)

func (a *app) tokenCommand() *cobra.Command {
	list := a.management("list", "List tokens, without their secrets", func(ctx context.Context, s *session, _ []string) error {
		tokens, err := s.Tokens(ctx)
		if err != nil {
			return err
		}
		return showList(s, tokens, "ID USER ROLE CLUSTERS EXPIRES CREATED", func(t api.Token) []string {
			return []string{t.ID, t.User, string(t.Role), reachText(t.Principal), timeText(t.ExpiresAt), timeText(&t.CreatedAt)}
		})
	})

	revoke := a.management("revoke ID", "Revoke a token", func(ctx context.Context, s *session, args []string) error {
		if !strings.HasPrefix(args[0], "tok-") { // it may be the secret, which belongs in no URL and no error
			return errors.New("a token's id starts with tok-; `tfguard token list` shows them")
		}
		if err := s.RevokeToken(ctx, args[0]); err != nil {
			return orUnsure(err)
		}
		return s.show(map[string]string{"revoked": args[0]}, sentence("Revoked %s.", args[0]))
	})

	whoami := a.management("whoami", "Say whom TFGUARD_TOKEN stands for", func(ctx context.Context, s *session, _ []string) error {
		p, err := s.Whoami(ctx)
		if err != nil {
			return err
		}
		return s.show(p, table{{"User", p.User}, {"Role", string(p.Role)}, {"Clusters", reachText(p)}}.String())
	})

	return commandGroup("token", "Create, list and revoke a server's tokens", a.tokenCreateCommand(), list, revoke, whoami)
}

func reachText(p auth.Principal) string { return cmp.Or(strings.Join(p.Clusters, ","), "*") }

func (a *app) tokenCreateCommand() *cobra.Command {
	var request api.NewToken
	cmd := a.management("create", "Print a new token, which is shown only once", func(ctx context.Context, s *session, _ []string) error {
		if request.User == "" || !request.Role.Valid() {
			return errors.New("give --user, and a --role: viewer, operator, destroyer or admin")
		}
		t, err := s.CreateToken(ctx, request)
		if err != nil {
			return orUnsure(err)
		}
		s.say("Created %s for %s, as %s on %s. It is not shown again.", t.ID, t.User, t.Role, reachText(t.Principal))
		return s.show(t, sentence("%s", t.Token))
	})
	flags := cmd.Flags()
	flags.StringVar(&request.User, "user", "", "the `name` of the person or job")
	flags.StringVar((*string)(&request.Role), "role", "", "the `role`: viewer, operator, destroyer or admin")
	flags.Func("cluster", "limit it to the clusters that fit the `pattern`, such as 'dev-*'; repeatable", func(patterns string) error {
		request.Clusters = append(request.Clusters, strings.Split(patterns, ",")...)
		return new(optionalString).Set(patterns)
	})
	flags.Func("expires-in", "let it expire after this `duration`, such as 720h", func(text string) error {
		life, err := time.ParseDuration(text)
		if err != nil || life <= 0 {
			return errors.New("give a duration such as 720h")
		}
		request.ExpiresAt = new(time.Now().Add(life))
		return nil
	})
	return cmd
}

func (a *app) auditCommand() *cobra.Command {
	var (
		cluster, user optionalString
		limit         positiveInt
	)
	cmd := a.management("audit", "List who asked a server for what, and how it ended", func(ctx context.Context, s *session, _ []string) error {
		entries, err := s.Audit(ctx, string(cluster), string(user), int(limit))
		if err != nil {
			return err
		}
		return showList(s, entries, "TIME USER ACTION CLUSTER RUN OUTCOME DETAIL", func(e api.AuditEntry) []string {
			return []string{timeText(&e.Time), e.User, e.Action, e.Cluster, e.Run, e.Outcome, e.Detail}
		})
	})
	cmd.Flags().Var(&cluster, "cluster", "list only the entries of the cluster with this `name`")
	cmd.Flags().Var(&user, "user", "list only the entries of the user with this `name`")
	addLimitFlag(cmd, &limit)
	return cmd
}
