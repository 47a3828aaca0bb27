package store

import (
	"context"
	"slices"
	"strings"

	"github.com/tfguard/tfguard/internal/api"
)

// AppendLog adds whole lines at the offset. It does nothing if the log does not
// end there or the lease is lost, so a call can be repeated after an error.
func (l *Lease) AppendLog(ctx context.Context, offset int64, lines []byte) error {
	end := offset + int64(len(lines))
	sealed := l.store.keys.Seal("run_logs:"+l.Run.ID, lines)
	return l.store.Update(ctx, func(tx *Tx) error {
		err := tx.get(ctx, `UPDATE runs SET log_size = $4 WHERE `+leased+` AND log_size = $3 RETURNING seq`,
			l.Run.ID, l.Run.Attempt, offset, end).into(new(int64))
		if err != nil {
			return ignoreNotFound(err)
		}
		err = tx.exec(ctx, `INSERT INTO run_logs (run_id, end_offset, sealed_text) VALUES ($1, $2, $3)`,
			l.Run.ID, end, sealed)
		if err != nil {
			return err
		}
		return tx.notifyWatchers(ctx, l.Run.ID)
	})
}

// Log returns some of the lines that end after the offset, and none when there are no more.
func (c conn) Log(ctx context.Context, runID string, after int64) ([]api.LogLine, error) {
	chunks, err := collect(ctx, c, func(r row) ([]api.LogLine, error) {
		var (
			end    int64
			sealed []byte
		)
		if err := r.into(&end, &sealed); err != nil {
			return nil, err
		}
		text, err := c.keys.Open("run_logs:"+runID, sealed)
		return linesAfter(after, end-int64(len(text)), string(text)), err
	}, `SELECT end_offset, sealed_text FROM run_logs
		WHERE run_id = $1 AND end_offset > $2 ORDER BY end_offset LIMIT 32`, runID, after)
	return slices.Concat(chunks...), err
}

// linesAfter splits text, which begins at offset in its log, and keeps the lines that end after the given place.
func linesAfter(after, offset int64, text string) (lines []api.LogLine) {
	for line := range strings.Lines(text) {
		offset += int64(len(line))
		if offset > after {
			lines = append(lines, api.LogLine{End: offset, Text: strings.TrimSuffix(line, "\n")})
		}
	}
	return lines
}
