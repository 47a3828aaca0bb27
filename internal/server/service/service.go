// Package service is everything that a caller can ask of the server. Each method
// takes the caller, checks what they may do, and writes the audit trail, so the
// API and the console cannot differ on either.
//
// A fault of the caller's is an *api.Problem. [AsProblem] turns any error into one.
package service

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/auth"
	"github.com/tfguard/tfguard/internal/server/store"
	"github.com/tfguard/tfguard/internal/server/template"
)

// A Service is safe for concurrent use once its fields are set.
type Service struct {
	Store     *store.Store
	Templates *template.Cache
	Strict    bool
	MaxQueued int // runs, for each cluster
	// Authenticators are asked in order about a credential that is not a stored token.
	Authenticators []auth.Authenticator

	draining atomic.Bool
}

// Drain makes this replica turn away new runs and report that it is not ready.
func (s *Service) Drain() { s.draining.Store(true) }

func (s *Service) checkNotDraining() error {
	if s.draining.Load() {
		return api.Problemf(http.StatusServiceUnavailable, "this server is shutting down; try again")
	}
	return nil
}

// Ready returns nil if this replica should be sent requests.
func (s *Service) Ready(ctx context.Context) error {
	if err := s.checkNotDraining(); err != nil {
		return err
	}
	_, err := s.Store.Now(ctx)
	return err
}

// AsProblem returns what a caller may be told of an error.
func AsProblem(err error) *api.Problem {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return api.Problemf(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d bytes", tooLarge.Limit)
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem
	}
	if errors.Is(err, store.ErrUnavailable) {
		return api.Problemf(http.StatusServiceUnavailable, "the database is unavailable; try again")
	}
	return api.Problemf(http.StatusInternalServerError, "the server failed; its log has the cause")
}

// Authorize is the one check of roles and cluster patterns. A denial is audited.
func (s *Service) Authorize(ctx context.Context, p api.Principal, action auth.Action, cluster string) error {
	op := s.newOperation(p, action, cluster)
	return op.audit(ctx, op.require(action))
}

// An operation is one call that leaves one entry in the audit trail.
type operation struct {
	store  *store.Store
	caller api.Principal
	entry  api.AuditEntry
}

func (s *Service) newOperation(p api.Principal, action auth.Action, cluster string) *operation {
	return &operation{s.Store, p, api.AuditEntry{User: p.User, Action: action.Name, Cluster: cluster, Outcome: api.OutcomeOK}}
}

// perform calls do if p may take the action. If either refuses, it audits that;
// success is audited by the operation's commit.
func (s *Service) perform(ctx context.Context, p api.Principal, action auth.Action, cluster string, do func(*operation) error) error {
	op := s.newOperation(p, action, cluster)
	err := op.require(action)
	if err == nil {
		err = do(op)
	}
	return op.audit(ctx, err)
}

func (op *operation) require(action auth.Action) error {
	if err := action.Check(op.caller, op.entry.Cluster); err != nil {
		return api.Problemf(http.StatusForbidden, "%v", err)
	}
	return nil
}

// audit records a refusal, even if the caller has hung up, and passes it on.
func (op *operation) audit(ctx context.Context, refusal error) error {
	if refusal == nil {
		return nil
	}
	problem := AsProblem(refusal)
	if problem.Status >= http.StatusInternalServerError {
		return refusal
	}
	op.entry.Outcome, op.entry.Detail = api.OutcomeRejected, problem.Detail
	if problem.Status == http.StatusForbidden {
		op.entry.Outcome = api.OutcomeDenied
	}
	if err := op.record(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	return refusal
}

// record writes the audit entry of an operation that changes nothing.
func (op *operation) record(ctx context.Context) error {
	return op.commit(ctx, func(*store.Tx) error { return nil })
}

// commit makes a change and its audit entry in one transaction.
func (op *operation) commit(ctx context.Context, change func(*store.Tx) error) error {
	return op.store.Update(ctx, func(tx *store.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		return tx.Audit(ctx, op.entry)
	})
}

// commitOnCluster is commit with the operation's cluster locked.
func (op *operation) commitOnCluster(ctx context.Context, change func(*store.Tx, store.Cluster) error) error {
	return op.commit(ctx, func(tx *store.Tx) error {
		c, err := tx.LockCluster(ctx, op.entry.Cluster)
		if err != nil {
			return orNotFound(err, "there is no cluster %q", op.entry.Cluster)
		}
		return change(tx, c)
	})
}

func orNotFound(err error, format string, args ...any) error {
	if errors.Is(err, store.ErrNotFound) {
		return api.Problemf(http.StatusNotFound, format, args...)
	}
	return err
}

func unprocessable(format string, args ...any) error {
	return api.Problemf(http.StatusUnprocessableEntity, format, args...)
}

func conflict(format string, args ...any) error {
	return api.Problemf(http.StatusConflict, format, args...)
}

func checkName(kind, name string) error {
	if name == "" || len(name) > 63 || name[0] == '_' || name[0] == '-' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		return unprocessable("%.70q cannot name a %s: a name must match [a-z0-9][a-z0-9_-]{0,62}", name, kind)
	}
	return nil
}
