package store

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tfguard/tfguard/internal/server/seal"
)

// On PostgreSQL each connection takes shared advisory locks that name its keys. They tell the other replicas what it
// can encrypt and decrypt, and are released when it closes.
const (
	sealsWith int32 = 0x74666701 + iota
	opensWith
)

func keyLock(id string) int32 { return int32(crc32.ChecksumIEEE([]byte(id)) & math.MaxInt32) }

// declareKeys takes a new connection's key locks. It refuses a replica that missed a key rotation, which would write
// what no other could read.
func declareKeys(ctx context.Context, c *pgx.Conn, keys *seal.Keyring) error {
	var (
		batch   pgx.Batch
		current bool
	)
	for _, id := range keys.IDs() {
		batch.Queue(`SELECT pg_advisory_lock_shared($1, $2)`, opensWith, keyLock(id))
	}
	batch.Queue(`SELECT pg_advisory_lock_shared($1, $2)`, sealsWith, keyLock(keys.CurrentID()))
	batch.Queue(`SELECT count(*) FILTER (WHERE id = $1) = 1 AND bool_and(id = ANY($2)) FROM encryption_keys`,
		keys.CurrentID(), keys.IDs()).
		QueryRow(func(r pgx.Row) error { return r.Scan(&current) })
	if err := c.SendBatch(ctx, &batch).Close(); err != nil || current {
		return err
	}
	return errors.New("the database's encryption keys have changed; restart this replica with the current ones")
}

// reconnect replaces the connections that were made before there were keys to declare.
func (s *Store) reconnect(ctx context.Context) error {
	s.writer.SetMaxIdleConns(0)
	s.writer.SetMaxIdleConns(s.writer.Stats().MaxOpenConnections)
	return s.writer.PingContext(ctx)
}

// requireReaders fails if a replica is connected that could not read what is sealed with this key.
func (c conn) requireReaders(ctx context.Context, id string) error {
	hosts, err := c.replicaHosts(ctx, `NOT EXISTS (
		SELECT 1 FROM pg_locks o WHERE o.pid = l.pid AND o.locktype = 'advisory'
			AND o.classid::bigint = $2 AND o.objid::bigint = $3)`, opensWith, keyLock(id))
	if err != nil || hosts == "" {
		return err
	}
	return fmt.Errorf("replicas that do not have the encryption key %s are running (at %s), "+
		"and could not read what it encrypts; first restart every replica with it "+
		"in TFGUARD_OLD_ENCRYPTION_KEYS", id, hosts)
}

// requireNoWriters fails if a replica is connected that seals with this key.
func (c conn) requireNoWriters(ctx context.Context, id string) error {
	hosts, err := c.replicaHosts(ctx, `l.objid::bigint = $2`, keyLock(id))
	if err != nil || hosts == "" {
		return err
	}
	return fmt.Errorf("replicas that encrypt with the old key %s are running (at %s); "+
		"first restart every replica with the new key in TFGUARD_ENCRYPTION_KEY", id, hosts)
}

// replicaHosts names the hosts whose sealsWith lock l meets the condition. It allows
// a moment for the connections of a replica that has just stopped to go.
func (c conn) replicaHosts(ctx context.Context, condition string, args ...any) (string, error) {
	if !c.postgres {
		return "", nil
	}
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		hosts, err := collect(ctx, c, scanOne[string], `
			SELECT DISTINCT coalesce(host(a.client_addr), 'the database''s host')
			FROM pg_locks l LEFT JOIN pg_stat_activity a USING (pid)
			WHERE l.locktype = 'advisory'
				AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
				AND l.classid::bigint = $1 AND `+condition, append([]any{sealsWith}, args...)...)
		if err != nil || len(hosts) == 0 || time.Since(start) > 2*time.Second {
			return strings.Join(hosts, ", "), err
		}
	}
}
