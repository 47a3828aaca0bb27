package worker

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/tfguard/tfguard/internal/server/store"
)

// backend is the engine's `http` state backend. It has a loopback port of its
// own, so it needs no certificate and still answers while the API drains.
type backend struct {
	server   *http.Server
	address  string
	sessions sync.Map // of *session, by user name
}

func startBackend(ctx context.Context) (*backend, error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen for the engine's state: %w", err)
	}
	b := &backend{address: "http://" + listener.Addr().String() + "/state"}
	b.server = &http.Server{Handler: b, ReadHeaderTimeout: time.Minute}
	go func() { _ = b.server.Serve(listener) }() // it ends with Close
	return b, nil
}

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	user, password, _ := r.BasicAuth()
	found, _ := b.sessions.Load(user)
	s, ok := found.(*session)
	if !ok || subtle.ConstantTimeCompare([]byte(password), []byte(s.password)) != 1 {
		http.Error(w, "this credential belongs to no run that is under way", http.StatusUnauthorized)
		return
	}
	s.serve(w, r)
}

// A session is a credential for one attempt at one run. The engine's lock lives
// and dies with it, since it is the run's turn that keeps other runs out.
type session struct {
	backend        *backend
	lease          *store.Lease
	store          *store.Store
	patient        context.Context // while it lasts, an outage is waited out, and the engine does not notice it
	user, password string

	mu        sync.Mutex
	lock      []byte // the engine's description of itself, while it holds the lock
	keptAside bool
	saved     bool // some write has succeeded
	unsaved   bool // the engine's last write failed
	outage    bool
}

// open takes the engine's context. An interrupted engine saves its state before
// it stops applying, so from then on it must not be kept waiting.
func (b *backend) open(ctx context.Context, lease *store.Lease, st *store.Store) *session {
	s := &session{backend: b, lease: lease, store: st, patient: ctx, user: fmt.Sprint(lease.Run.ID, ".", lease.Run.Attempt), password: rand.Text()}
	b.sessions.Store(s.user, s)
	return s
}

func (s *session) env() []string {
	address := s.backend.address
	return []string{
		"TF_HTTP_ADDRESS=" + address, "TF_HTTP_LOCK_ADDRESS=" + address, "TF_HTTP_UNLOCK_ADDRESS=" + address,
		"TF_HTTP_USERNAME=" + s.user, "TF_HTTP_PASSWORD=" + s.password,
	}
}

// close ends the credential. An engine that never unlocked was killed, and what it knew is lost.
func (s *session) close() (unsure, outage bool) {
	s.backend.sessions.Delete(s.user)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lock != nil || s.keptAside || s.unsaved, s.outage
}

func (s *session) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, "the request was cut off", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx := s.patient
	switch r.Method {
	case http.MethodGet:
		err = s.read(ctx, w)
	case http.MethodPost:
		state := s.store.SealState(s.lease.Cluster.ID, body)
		err = persist(ctx, func(ctx context.Context) error { return s.lease.WriteState(ctx, state) })
		s.saved, s.unsaved = s.saved || err == nil, err != nil
	case "LOCK":
		err = s.acquire(ctx, w, body)
	case "UNLOCK":
		s.lock = nil
	default:
		http.Error(w, "state is never deleted", http.StatusMethodNotAllowed)
	}
	switch {
	case errors.Is(err, store.ErrKeptAside):
		s.keptAside = true
		http.Error(w, err.Error(), http.StatusConflict)
	case err != nil:
		// Never a 404 or an empty 200, which the engine takes for "no state".
		s.outage = s.outage || errors.Is(err, store.ErrUnavailable)
		http.Error(w, "the state cannot be reached", http.StatusServiceUnavailable)
	}
}

func (s *session) read(ctx context.Context, w http.ResponseWriter) error {
	// Before a cluster's first write the engine reads once more, and drops all that
	// it has built for whatever it is given: a later run's state, or a write whose answer was lost.
	if s.lease.Cluster.StateID == 0 && !s.saved {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	var state []byte
	err := persist(ctx, func(ctx context.Context) (err error) {
		state, err = s.store.CurrentState(ctx, s.lease.Cluster.ID)
		return err
	})
	switch {
	case err != nil:
		return err
	case state == nil:
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(state) // the engine notices a short answer
	}
	return nil
}

// acquire is also the last fence before an apply: a worker that was paused just
// before it started the engine finds here that the run is no longer its own.
func (s *session) acquire(ctx context.Context, w http.ResponseWriter, info []byte) error {
	holder := json.RawMessage(s.lock)
	err := persist(ctx, s.lease.Check)
	switch {
	case errors.Is(err, store.ErrLeaseLost):
		holder = json.RawMessage(`{"ID": "tfguard", "Who": "tfguard", "Info": "this run has lost its turn"}`)
	case err != nil && !errors.Is(err, store.ErrCanceled):
		return err
	case holder == nil:
		s.lock = append([]byte{}, info...)
		return nil
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusLocked)
	_, _ = w.Write(holder)
	return nil
}
