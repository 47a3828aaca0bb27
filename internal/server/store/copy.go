package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// Import copies one consistent snapshot of source, which may be in use, into an
// empty database of the same version. One of the two must be SQLite. Sealed
// values stay sealed, so it needs no key. The queue is left to Requeue.
func (tx *Tx) Import(ctx context.Context, source *Store) error {
	options := &sql.TxOptions{ReadOnly: true}
	if source.postgres {
		options.Isolation = sql.LevelRepeatableRead
	}
	snapshot, err := source.reader.BeginTx(ctx, options)
	if err != nil {
		return classify(err)
	}
	defer func() { _ = snapshot.Rollback() }() // it has written nothing
	from := conn{db: snapshot, postgres: source.postgres}
	if err := tx.prepareImport(ctx, from); err != nil {
		return err
	}
	described := from
	if from.postgres {
		described = tx.conn
	}
	tables, err := described.tables(ctx)
	if err != nil {
		return err
	}
	for _, t := range tables {
		if err := tx.copyRows(ctx, from, t); err != nil {
			return fmt.Errorf("copy the table %s: %w", t.name, err)
		}
		if err := tx.copySequence(ctx, from, t); err != nil {
			return fmt.Errorf("copy the sequence of %s: %w", t.name, err)
		}
	}
	return nil
}

func (tx *Tx) prepareImport(ctx context.Context, from conn) error {
	if err := from.disableTimeouts(ctx); err != nil {
		return err
	}
	if err := tx.disableTimeouts(ctx); err != nil {
		return err
	}
	// A server that starts meanwhile waits for this lock too.
	if err := tx.lockGlobally(ctx); err != nil {
		return err
	}
	if err := tx.RequireEmpty(ctx); err != nil {
		return err
	}
	return sameVersion(ctx, from, tx.conn)
}

// disableTimeouts lets a long copy outlast the timeouts that are meant for a frozen replica.
func (c conn) disableTimeouts(ctx context.Context) error {
	if !c.postgres {
		return nil
	}
	return c.exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0`)
}

func sameVersion(ctx context.Context, from, to conn) error {
	have, err := from.SchemaVersion(ctx)
	if err != nil {
		return err
	}
	want, err := to.SchemaVersion(ctx)
	if err == nil && have != want {
		return fmt.Errorf("the database's schema is version %d, and this tfguard's is %d; "+
			"use the same tfguard as the server", have, want)
	}
	return err
}

func (tx *Tx) copyRows(ctx context.Context, from conn, t table) error {
	var (
		names, places []string
		values        []any
	)
	for i, col := range t.columns {
		names, places = append(names, quote(col.name)), append(places, fmt.Sprint("$", i+1))
		if col.kind == "BOOLEAN" {
			values = append(values, new(sql.NullBool)) // SQLite has them as numbers
		} else {
			values = append(values, new(sql.Null[any]))
		}
	}
	columns := strings.Join(names, ", ")
	insert, err := tx.tx.PrepareContext(ctx,
		fmt.Sprintf(`INSERT INTO %s (%s) VALUES (%s)`, quote(t.name), columns, strings.Join(places, ", ")))
	if err != nil {
		return classify(err)
	}
	defer func() { _ = insert.Close() }()
	_, err = collect(ctx, from, func(r row) (none struct{}, err error) {
		if err := r.into(values...); err != nil {
			return none, err
		}
		_, err = insert.ExecContext(ctx, values...)
		return none, classify(err)
	}, `SELECT `+columns+` FROM `+quote(t.name))
	return err
}

// copySequence copies the last id given out, which may belong to a deleted row.
func (tx *Tx) copySequence(ctx context.Context, from conn, t table) error {
	if t.sequence == "" {
		return nil
	}
	var read row
	if from.postgres {
		read = from.get(ctx, `SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence($1, $2)), 0)`,
			quote(t.name), t.sequence)
	} else {
		read = from.get(ctx, `SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = $1`, t.name)
	}
	last, err := scanOne[int64](read)
	if err != nil || last == 0 {
		return err
	}
	if tx.postgres {
		return tx.exec(ctx, `SELECT setval(pg_get_serial_sequence($1, $2), $3)`, quote(t.name), t.sequence, last)
	}
	if err := tx.exec(ctx, `DELETE FROM sqlite_sequence WHERE name = $1`, t.name); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)`, t.name, last)
}
