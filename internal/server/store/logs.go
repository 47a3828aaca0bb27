package store

import (
	"context"
	"errors"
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
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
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
	type chunk struct {
		end    int64
		sealed []byte
	}
	chunks, err := collect(ctx, c, func(r row) (k chunk, err error) {
		err = r.into(&k.end, &k.sealed)
		return k, err
	}, `SELECT end_offset, sealed_text FROM run_logs
		WHERE run_id = $1 AND end_offset > $2 ORDER BY end_offset LIMIT 32`, runID, after)
	if err != nil {
		return nil, err
	}
	var lines []api.LogLine
	for _, k := range chunks {
		text, err := c.keys.Open("run_logs:"+runID, k.sealed)
		if err != nil {
			return nil, err
		}
		end := k.end - int64(len(text))
		for line := range strings.Lines(string(text)) {
			end += int64(len(line))
			if end > after {
				lines = append(lines, api.LogLine{End: end, Text: strings.TrimSuffix(line, "\n")})
			}
		}
	}
	return lines, nil
}
