package httpapi

import (
	"context"
	"net/http"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/auth"
)

func (h *handler) addAccessRoutes() {
	handle(h, route{
		id: "whoami", pattern: "GET /v1/whoami", action: auth.ReadSelf, summary: "Say whom the token stands for",
	}, func(_ context.Context, c caller, _ *struct{}) (*response[api.Principal], error) {
		return respond(c.Principal, nil)
	})

	handle(h, route{
		id: "create-token", pattern: "POST /v1/tokens", action: auth.CreateToken, status: http.StatusCreated,
		summary: "Make a token, which is shown once",
	}, func(ctx context.Context, c caller, in *struct{ Body api.NewToken }) (*response[api.Token], error) {
		return respond(h.Service.CreateToken(ctx, c.Principal, in.Body))
	})

	handle(h, route{
		id: "list-tokens", pattern: "GET /v1/tokens", action: auth.ListTokens,
		summary: "List tokens, without their secrets",
	}, func(ctx context.Context, c caller, page *api.Page) (*response[api.List[api.Token]], error) {
		return respond(h.Service.ListTokens(ctx, c.Principal, *page))
	})

	handle(h, route{
		id: "revoke-token", pattern: "DELETE /v1/tokens/{id}", action: auth.RevokeToken, status: http.StatusNoContent,
		summary: "Revoke a token",
	}, func(ctx context.Context, c caller, in *IDParam) (*struct{}, error) {
		return &struct{}{}, h.Service.RevokeToken(ctx, c.Principal, in.ID)
	})

	handle(h, route{
		id: "list-audit", pattern: "GET /v1/audit", action: auth.ReadAudit,
		summary: "List who asked for what and how it ended, newest first",
	}, func(ctx context.Context, c caller, filter *api.AuditFilter) (*response[api.List[api.AuditEntry]], error) {
		return respond(h.Service.Audit(ctx, c.Principal, *filter))
	})
}
