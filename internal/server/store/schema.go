package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A table is read from the database's own catalog, so that tables from later migrations are copied too.
type table struct {
	name     string
	columns  []column
	sequence string // the auto-increment column, if there is one
}

type column struct{ name, kind string }

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// tableNames leaves out the migration history, and River's tables, since Requeue makes the jobs again.
func (c conn) tableNames(ctx context.Context) ([]string, error) {
	query := `SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name`
	if c.postgres {
		query = `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename`
	}
	names, err := collect(ctx, c, scanOne[string], query)
	return slices.DeleteFunc(names, func(name string) bool {
		return name == "goose_db_version" || strings.HasPrefix(name, "river_") || strings.HasPrefix(name, "sqlite_")
	}), err
}

// tables describes a SQLite database, each table after those that it refers to.
func (c conn) tables(ctx context.Context) ([]table, error) {
	names, err := c.tableNames(ctx)
	if err != nil {
		return nil, err
	}
	var (
		ordered []table
		seen    = map[string]bool{}
		add     func(names []string) error
	)
	add = func(names []string) error {
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			t, parents, err := c.describe(ctx, name)
			if err == nil {
				err = add(parents)
			}
			if err != nil {
				return err
			}
			ordered = append(ordered, t)
		}
		return nil
	}
	err = add(names)
	return ordered, err
}

func (c conn) describe(ctx context.Context, name string) (t table, parents []string, err error) {
	t.name = name
	t.columns, err = collect(ctx, c, func(r row) (col column, err error) {
		var isSequence bool
		err = r.into(&col.name, &col.kind, &isSequence)
		if isSequence {
			t.sequence = col.name
		}
		return col, err
	}, `SELECT c.name, c.type, c.pk AND s.sql LIKE '%AUTOINCREMENT%' FROM pragma_table_info($1) c, sqlite_schema s
		WHERE s.name = $1 ORDER BY c.cid`, name)
	if err != nil {
		return t, nil, err
	}
	parents, err = collect(ctx, c, scanOne[string], `SELECT "table" FROM pragma_foreign_key_list($1)`, name)
	return t, parents, err
}

// SchemaVersion is the number of migrations that the database has had.
func (c conn) SchemaVersion(ctx context.Context) (int, error) {
	version, err := scanOne[int](c.get(ctx, `SELECT max(version_id) FROM goose_db_version`))
	if err != nil {
		return 0, fmt.Errorf("this is not a tfguard database, or it is damaged: %w", err)
	}
	return version, nil
}

// RequireEmpty fails if any table has a row, whether or not it is one of tfguard's.
func (c conn) RequireEmpty(ctx context.Context) error {
	names, err := c.tableNames(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		used, err := scanOne[bool](c.get(ctx, `SELECT EXISTS (SELECT 1 FROM `+quote(name)+`)`))
		if err != nil {
			return err
		}
		if used {
			return fmt.Errorf("the target database is not empty (its table %s has rows), so nothing was copied; "+
				"give a new one, on which no server has started", name)
		}
	}
	return nil
}
