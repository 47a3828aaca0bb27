package worker

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
)

// A bell tells River of a new job at once. On SQLite River would poll for that
// news, although it can only come from this process.
type bell chan struct{}

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

type localDriver struct {
	riverdriver.Driver[*sql.Tx]
	bell bell
}

func (d localDriver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return localListener{d.Driver.GetListener(params), d.bell}
}

type localListener struct {
	riverdriver.Listener
	bell bell
}

func (l localListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case <-l.bell:
		return &riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue": %q}`, river.QueueDefault)}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
