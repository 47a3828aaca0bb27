package service

import (
	"context"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/auth"
)

// AskedFor reports whether p may be the person who asked for a run, and so may not approve it.
func (s *Service) AskedFor(ctx context.Context, p api.Principal, run api.Run) (bool, error) {
	return askedFor(ctx, s.Store.RunSubject, p, run)
}

func askedFor(ctx context.Context, subjectOf func(context.Context, string) (string, error), p api.Principal, run api.Run) (bool, error) {
	subject, err := subjectOf(ctx, run.ID)
	return auth.MayBeSamePerson(p, api.Principal{User: run.User, Subject: subject}), err
}
