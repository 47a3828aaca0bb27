package policy

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/plan/planfile"
	"github.com/tfguard/tfguard/internal/report"
)

// Clearance is the permission to apply one plan file. Only JudgeSaved can make
// a valid one, and the engine applies nothing without it.
type Clearance struct {
	path string
	sum  []byte
}

// Path returns the absolute path of the cleared file, once it has checked that the file is still what was judged.
func (c Clearance) Path() (string, error) {
	if c.path == "" {
		return "", errors.New("the plan was not judged and allowed, so it cannot be applied")
	}
	sum, err := hashFile(c.path)
	if err != nil {
		return "", err
	}
	if !bytes.Equal(sum, c.sum) {
		return "", errors.New("the plan file changed after it was judged, so it was not applied")
	}
	return c.path, nil
}

// PlanReader is the engine.
type PlanReader interface {
	// Show turns a plan file into its JSON form.
	Show(ctx context.Context, path string) (*plan.File, error)
	// State returns the state that the backend has now.
	State(ctx context.Context) (planfile.State, error)
}

// Saved is a judged plan file. The caller closes File.
type Saved struct {
	*Judgement
	File *plan.File
	// Clearance is empty unless the verdict is Allowed.
	Clearance Clearance
}

// JudgeSaved judges the engine's plan file at path.
func (p *Policy) JudgeSaved(ctx context.Context, intent Intent, engine PlanReader, path string) (*Saved, error) {
	if !filepath.IsAbs(path) { // the engine works in another directory, and would open another file
		return nil, fmt.Errorf("the path of the plan file %s is not absolute", path)
	}
	sum, err := hashFile(path)
	if err != nil {
		return nil, err
	}
	file, err := engine.Show(ctx, path)
	if err != nil {
		return nil, err
	}
	errUnreadable := file.Plans[0].RecoverState(path)
	if err := p.askBackend(ctx, engine, file.Plans[0]); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	judgement, err := p.Judge(ctx, intent, file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	if errUnreadable != nil && intent.Destroy && len(p.protects)+len(p.pins) > 0 {
		judgement.note("The plan file does not show whether a protected object has vanished: %v.", errUnreadable)
	}
	saved := &Saved{Judgement: judgement, File: file}
	if judgement.Verdict == report.Allowed {
		saved.Clearance = Clearance{path: path, sum: sum}
	}
	return saved, nil
}

// askBackend completes a plan where the policy needs what neither its JSON nor its file tells:
// the lineage if the file is encrypted, and the moves in a destroy.
func (p *Policy) askBackend(ctx context.Context, engine PlanReader, pl *plan.Plan) error {
	needsLineage := pl.State == nil && len(p.pins) > 0
	needsMoves := len(p.protects)+len(p.rules)+len(p.allows) > 0 && pl.MayHideMoves()
	if !needsLineage && !needsMoves {
		return nil
	}
	state, err := engine.State(ctx)
	if err != nil {
		return err
	}
	if pl.State == nil {
		pl.State = &state
	}
	if !needsMoves {
		return nil
	}
	return pl.RecoverMoves(state)
}

func hashFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hash.Sum(nil), err
}
