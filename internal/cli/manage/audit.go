package manage

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/cli/cmdline"
)

func auditCommand(s *session) *cobra.Command {
	var (
		cluster, user cmdline.Optional
		limit         cmdline.PositiveInt
	)
	cmd := listCommand(s, "audit", "List who asked a server for what, and how it ended",
		func(ctx context.Context, _ []string) (api.List[api.AuditEntry], error) {
			return s.client.Audit(ctx, string(cluster), string(user), int(limit))
		},
		"TIME USER ACTION CLUSTER RUN OUTCOME DETAIL", func(e api.AuditEntry) []string {
			return []string{timeText(&e.Time), e.User, e.Action, e.Cluster, e.Run, e.Outcome, e.Detail}
		})
	cmd.Flags().Var(&cluster, "cluster", "list only the entries of the cluster with this `name`")
	cmd.Flags().Var(&user, "user", "list only the entries of the user with this `name`")
	addLimitFlag(cmd, &limit)
	return cmd
}
