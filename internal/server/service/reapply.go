package service

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"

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
	if err := s.AuthorizeRun(ctx, p, auth.Apply, id); err != nil {
		return api.Run{}, err
	}
	earlier, err := s.Store.Run(ctx, id)
	if err != nil {
		return api.Run{}, ifMissing(err, NotFound, noSuchRun, id)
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

// CanReapply reports whether p could reapply the run.
func (s *Service) CanReapply(ctx context.Context, p api.Principal, id string) (bool, error) {
	run, err := s.Store.Run(ctx, id)
	return err == nil && auth.Apply.Allows(p, run.Cluster) && !isDestroy(run), ifMissing(err, NotFound, noSuchRun, id)
}

func isDestroy(run store.Run) bool {
	return run.Operation == report.Destroy || run.Options.Previews == report.Destroy
}

// RequestedVariables returns the patch that a run came with. What is sensitive
// in the run's version of the template, or in the cluster's, is masked.
func (s *Service) RequestedVariables(ctx context.Context, p api.Principal, run api.Run) (api.Variables, error) {
	c, err := s.cluster(ctx, p, auth.ReadRun, run.Cluster)
	if err != nil {
		return nil, err
	}
	variables, err := s.Store.RunVariables(ctx, run.ID)
	if err != nil || len(variables) == 0 {
		return nil, err
	}
	for _, version := range []int{cmp.Or(run.TemplateVersion, c.TemplateVersion), c.TemplateVersion} {
		t, err := s.Store.Template(ctx, c.Template, version)
		if err != nil {
			return nil, err
		}
		for name := range variables {
			v, declared := t.Variables[name]
			if v.Sensitive || !declared && (version == run.TemplateVersion || run.TemplateVersion == 0) {
				variables[name] = json.RawMessage(strconv.Quote(api.Masked))
			}
		}
	}
	return variables, nil
}
