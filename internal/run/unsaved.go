package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/text/printable"
)

// If a backend does not take the state after an apply, the engine writes it to errored.tfstate. If that fails
// too, as on a full disk, the file is empty or cut off, and the engine prints the state.

const saveFromOutput = "save the JSON that the engine printed as " + engine.UnsavedState + ", and "

// checkUnsavedState stops a run that would build on a state that lacks an earlier apply: it would
// make that apply's objects again, and a second failure would overwrite their only record. A plan gets a note.
// The file does not name its workspace, so it blocks every cluster of the directory.
func (t Target) checkUnsavedState(req Request) (notes []string, err error) {
	path := t.Engine.Path(engine.UnsavedState)
	if _, err := os.Lstat(path); err != nil {
		return nil, nil
	}
	problem := fmt.Errorf("%s holds a state that the backend did not take, so a plan may not know all that exists; "+
		"unless that is done, %s", path, t.pushAdvice("CLUSTER"))
	if !isWholeState(path) {
		problem = fmt.Errorf("%s is empty or cut off: an earlier apply could save its state nowhere, so a plan may "+
			"not know all that exists; from that run's output, %s", path, saveFromOutput+t.pushAdvice("CLUSTER"))
	}
	if req.Applies() {
		return nil, problem
	}
	fmt.Fprintln(t.Engine.Stderr, "tfguard: warning:", printable.String(problem.Error()))
	return []string{"An earlier apply could not save its state, so this plan may not know all that exists. " +
		"Nothing is applied while " + engine.UnsavedState + " is there."}, nil
}

// RecordUnsavedState is for an apply that failed with engine.ErrStateNotSaved. It sees to it that
// errored.tfstate exists, to stop the next apply, and adds to the error where the state is.
func (p *Plan) RecordUnsavedState(failure error) error {
	t := p.pipeline.Target
	path, advice := t.Engine.Path(engine.UnsavedState), t.pushAdvice(t.Engine.Workspace)
	if isWholeState(path) {
		return fmt.Errorf("%w; it is in %s, so %s", failure, engine.UnsavedState, advice)
	}
	if run, ok := errors.AsType[*engine.Error](failure); ok && run.PrintedState() {
		failure = fmt.Errorf("%w; it could not be written to %s either, so its only copy is in this run's output: %s",
			failure, engine.UnsavedState, saveFromOutput+advice)
	} else {
		failure = fmt.Errorf("%w; it was saved nowhere, so import what this run created. Then remove %s: "+
			"until then nothing is applied from this directory", failure, engine.UnsavedState)
	}
	if _, err := os.Lstat(path); err == nil {
		return failure
	}
	os.Remove(p.path) // makes room on a full disk
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return fmt.Errorf("%w. But that file could not be made, so nothing stops the next apply: %w", failure, err)
	}
	return failure
}

func isWholeState(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && json.Valid(data)
}

// pushAdvice says how to give a workspace the state that its backend did not take.
func (t Target) pushAdvice(workspace string) string {
	return fmt.Sprintf("push it with the engine itself: `TF_WORKSPACE=%s %s state push %s`. "+
		"Then remove the file: until then nothing is applied from this directory",
		workspace, t.Engine.Binary.Name(), engine.UnsavedState)
}
