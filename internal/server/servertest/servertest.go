// Package servertest starts real servers for tests: real HTTP, a real database and the real engine.
package servertest

import (
	"bytes"
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/tfguard/tfguard/internal/server"
	"github.com/tfguard/tfguard/internal/server/storage"
	"github.com/tfguard/tfguard/internal/testenv"
)

// The secrets of every test server, so that replicas agree on them.
const (
	AdminToken    = "tfg_test_admin_token"
	EncryptionKey = "dGZndWFyZCB0ZXN0IGtleSwgbm90IGEgc2VjcmV0ISE="
)

// A Server runs in the test's own process.
type Server struct {
	*Client // as the admin
	Config  server.Config
	Server  *server.Server
	Log     *Buffer
	// Stop drains the server and waits for it. The end of the test does so too.
	Stop func()
}

// Config returns the settings of a test server on a database from testenv.EachDatabase.
func Config(t testing.TB, database string) server.Config {
	t.Helper()
	c := server.DefaultConfig()
	c.Settings = storage.Settings{DataDir: filepath.Join(t.TempDir(), "data"), Database: database, EncryptionKey: EncryptionKey}
	c.Listen, c.AdminToken, c.Environ = "127.0.0.1:0", AdminToken, testenv.Environ(t)
	c.Engine.Name = testenv.Tool(t, "terraform")
	c.DrainTimeout = time.Minute // so that a failed test does not wait for ever on a gate
	return c
}

// Start starts a server, after the options have changed its settings. A second
// one on the same PostgreSQL is a replica.
func Start(t testing.TB, database string, options ...func(*server.Config)) *Server {
	t.Helper()
	config := Config(t, database)
	for _, option := range options {
		option(&config)
	}
	return StartWith(t, config)
}

// StartWith starts a server. Given the Config of one that was stopped, that is a restart.
func StartWith(t testing.TB, config server.Config) *Server {
	t.Helper()
	s := &Server{Config: config, Log: &Buffer{}}
	config.Log = slog.New(slog.NewTextHandler(s.Log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	ctx, cancel := context.WithCancel(context.Background())
	var err error
	if s.Server, err = server.New(ctx, config); err != nil {
		cancel()
		t.Fatal(err)
	}
	s.Client = NewClient(t, s.Server.URL(), AdminToken)
	ended := make(chan error, 1)
	go func() { ended <- s.Server.Serve(ctx) }()
	s.Stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("the server failed: %v", err)
		}
	})
	t.Cleanup(func() {
		s.Stop()
		s.Log.showIfFailed(t)
	})
	return s
}

// A Buffer collects output from several goroutines.
type Buffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

func (b *Buffer) showIfFailed(t testing.TB) {
	if text := b.String(); t.Failed() {
		t.Logf("the end of the server's log:\n%s", text[max(0, len(text)-3000):])
	}
}

// waitLimit is how long a test waits for anything, on a machine that may be very busy.
const waitLimit = 2 * time.Minute

// Eventually waits until the condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(waitLimit); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
