package server

import (
	"context"
	"fmt"
	"net/http"

	"github.com/tfguard/tfguard/internal/server/console"
	"github.com/tfguard/tfguard/internal/server/sso"
)

// trustIssuers reads the settings of single sign-on. It contacts no issuer.
func (s *Server) trustIssuers(context.Context) error {
	if s.config.OIDCConfig == "" {
		return nil
	}
	issuers, err := sso.Load(s.config.OIDCConfig, s.config.OIDCClientSecret)
	if err != nil {
		return fmt.Errorf("--oidc-config: %w", err)
	}
	s.Service.Authenticators, s.signIn = append(s.Service.Authenticators, issuers), issuers.SignIn
	return nil
}

// addConsole serves the console wherever the API has no route.
func (s *Server) addConsole() {
	pages := &console.Console{
		Service: s.Service, SSO: s.signIn, MaxBody: s.config.Limits.JSONBody,
		Elsewhere: s.router.NotFoundHandler(), Problem: problemFor,
		Identified: func(r *http.Request, user string) { recordOf(r.Context()).user = user },
	}
	s.router.NotFound(pages.Handler().ServeHTTP)
}
