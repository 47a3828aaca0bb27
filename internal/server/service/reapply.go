package service

import (
	"context"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/server/auth"
	"github.com/tfguard/tfguard/internal/server/store"
)

// Reapply queues an apply by p with the variables, template version and strictness of an earlier run. It is planned
// and judged again.
func (s *Service) Reapply(
	ctx context.Context, p api.Principal, id, idempotencyKey, allowDestroy string,
) (api.Run, error) {
	earlier, err := s.run(ctx, p, auth.Apply, id)
	if err != nil {
		return api.Run{}, err
	}
	if isDestroy(earlier) {
		return api.Run{}, Errorf(Invalid, "%s is a destroy or a preview of one, so it cannot be applied", id)
	}
	change := api.PlanRequest{
		VariablesFrom: id, TemplateVersion: earlier.RequestVersion, Strict: earlier.Options.Strict,
	}
	return s.Apply(ctx, p, earlier.Cluster, idempotencyKey,
		api.ApplyRequest{PlanRequest: change, AllowDestroy: allowDestroy})
}

func isDestroy(run store.Run) bool {
	return run.Operation == report.Destroy || run.Options.Previews == report.Destroy
}
