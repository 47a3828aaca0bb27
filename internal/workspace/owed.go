package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/tfguard/tfguard/internal/fileutil"
)

const (
	pendingFile    = "owed-hooks.json"
	pendingVersion = 1
)

type pendingHooks struct {
	Version int      `json:"version"`
	Hooks   []string `json:"hooks"`
}

// PendingHooks returns the names of the hooks that have yet to succeed.
func (c Cluster) PendingHooks(context.Context) ([]string, error) {
	path := c.path(pendingFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var pending pendingHooks
	if json.Unmarshal(data, &pending) != nil || pending.Version != pendingVersion {
		return nil, fmt.Errorf("%s is damaged or from a newer tfguard; upgrade, or delete it "+
			"and run each hook with `tfguard hook NAME`", path)
	}
	return pending.Hooks, nil
}

// SetPendingHooks replaces the list of pending hooks. Its caller holds the lock.
func (c Cluster) SetPendingHooks(_ context.Context, names []string) error {
	if len(names) == 0 {
		return os.RemoveAll(c.path(pendingFile))
	}
	data, err := json.Marshal(pendingHooks{Version: pendingVersion, Hooks: names})
	if err != nil {
		return err
	}
	return fileutil.Replace(c.path(pendingFile), data, 0o666)
}
