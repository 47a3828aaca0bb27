package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/tfguard/tfguard/internal/plan/planfile"
)

var (
	errUnknownOrigin = errors.New("tfguard cannot tell which cluster it was made for: " +
		"it is not a file from `plan -out`, " +
		"or is damaged or encrypted; run `tfguard apply` without it")
	errRemoteRun = errors.New("it only points to a remote run of the cloud block's workspace, and does not say which " +
		"workspace that is; run `tfguard apply` without it, or set the workspace's execution mode to local")
)

// CheckOrigin makes sure that a plan file was made for this workspace and
// backend. The engine does not: it applies a plan wherever the plan says.
func (e *Engine) CheckOrigin(ctx context.Context, path string) error {
	made, err := readOrigin(path)
	if err != nil && isRemoteRun(path) {
		return errRemoteRun
	}
	if err != nil {
		return errUnknownOrigin
	}
	if want := cmp.Or(e.Workspace, defaultWorkspace); made.Workspace != want {
		return fmt.Errorf("it was made for cluster %q, not for %q; name that cluster with --cluster, or plan again",
			made.Workspace, want)
	}
	// Only a call that opens the backend makes the engine notice that its block is new or has changed.
	if made.BackendType != localBackend || e.ModuleOrPartial().Backend != "" || len(e.Setup.BackendConfig) > 0 {
		if _, err := e.Workspaces(ctx); err != nil && !lacksWorkspaces(err) {
			return err
		}
	}
	current, err := e.Backend()
	if err != nil {
		return err
	}
	if made.BackendType != current.Type {
		return fmt.Errorf("it was made for a backend of type %q, but this directory uses %q; plan again",
			made.BackendType, current.Type)
	}
	settings := slices.Concat(slices.Sorted(maps.Keys(made.BackendConfig)), slices.Sorted(maps.Keys(current.Config)))
	for _, name := range settings {
		if !sameSetting(made.BackendConfig[name], current.Config[name]) {
			return fmt.Errorf("it was made for another backend: the setting %q differs; plan again", name)
		}
	}
	return nil
}

// WorkspaceOf returns the workspace that a plan file was made for, if the file tells.
func WorkspaceOf(path string) (string, bool) {
	made, err := readOrigin(path)
	return made.Workspace, err == nil
}

// sameSetting compares JSON values, of which an absent one is null.
func sameSetting(a, b json.RawMessage) bool {
	var x, y any
	_, _ = json.Unmarshal(a, &x), json.Unmarshal(b, &y)
	return reflect.DeepEqual(x, y)
}

func readOrigin(path string) (planfile.Origin, error) {
	saved, err := planfile.Read(path)
	if err != nil {
		return planfile.Origin{}, err
	}
	return saved.Origin()
}

// isRemoteRun recognises the bookmark that `plan -out` writes when a cloud block runs its plans remotely.
func isRemoteRun(path string) bool {
	var bookmark struct {
		Format int `json:"remote_plan_format"`
	}
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, &bookmark) == nil && bookmark.Format > 0
}
