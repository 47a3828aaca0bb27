package httpapi

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/service"
	"github.com/tfguard/tfguard/internal/server/store"
)

var statusOf = map[service.Kind]int{
	service.Invalid:         http.StatusUnprocessableEntity,
	service.Incomplete:      http.StatusBadRequest,
	service.TooLarge:        http.StatusRequestEntityTooLarge,
	service.Unauthenticated: http.StatusUnauthorized,
	service.Forbidden:       http.StatusForbidden,
	service.NotFound:        http.StatusNotFound,
	service.Conflict:        http.StatusConflict,
	service.QueueFull:       http.StatusTooManyRequests,
	service.Unavailable:     http.StatusServiceUnavailable,
}

// AsProblem is the one mapping from errors to HTTP, for the API and the console. It hides internal errors.
func AsProblem(err error) *api.Problem {
	if refusal, ok := errors.AsType[*service.Error](translateTooLarge(err)); ok {
		return api.Problemf(statusOf[refusal.Kind], "%s", refusal.Message)
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem
	}
	if errors.Is(err, store.ErrUnavailable) {
		return api.Problemf(http.StatusServiceUnavailable, "the database is unavailable; try again")
	}
	return api.Problemf(http.StatusInternalServerError, "the server failed; its log has the cause")
}

// ProblemFor is AsProblem that also sets the status's headers, and logs the cause of a server error.
func ProblemFor(w http.ResponseWriter, r *http.Request, err error) *api.Problem {
	problem := AsProblem(err)
	switch problem.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="tfguard"`)
	case http.StatusServiceUnavailable, http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "2")
	}
	if problem.Status >= http.StatusInternalServerError {
		logOf(r.Context()).failure = err
	}
	return problem
}

func writeProblem(w http.ResponseWriter, r *http.Request, err error) {
	problem := ProblemFor(w, r, err)
	w.Header().Set("Content-Type", problem.ContentType(""))
	w.WriteHeader(problem.Status)
	_ = json.NewEncoder(w).Encode(problem) // the client may be gone
}

func translateTooLarge(err error) error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return service.Errorf(service.TooLarge, "the body is larger than the limit of %d bytes", tooLarge.Limit)
	}
	return err
}

// An upload is a request body that the service reads. It reports its size limit as a service error.
type upload struct{ body io.Reader }

func (u upload) Read(p []byte) (int, error) {
	n, err := u.body.Read(p)
	return n, translateTooLarge(err)
}
