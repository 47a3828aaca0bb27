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

// PlanReader turns the engine's plan file into its JSON form.
type PlanReader interface {
	Show(ctx context.Context, path string) (*plan.File, error)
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
	errDrift := p.RecoverDrift(file, path)
	judgement, err := p.Judge(ctx, intent, file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	if errDrift != nil && intent.Destroy {
		judgement.Notes = append(judgement.Notes,
			"The plan file does not show whether a protected object has vanished: "+errDrift.Error()+".")
	}
	saved := &Saved{Judgement: judgement, File: file}
	if judgement.Verdict == report.Allowed {
		saved.Clearance = Clearance{path: path, sum: sum}
	}
	return saved, nil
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
