package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/fileutil"
	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/policy"
	"github.com/tfguard/tfguard/internal/report/explain"
	"github.com/tfguard/tfguard/internal/run/hook"
)

// Pipeline plans one cluster, which its caller has locked.
type Pipeline struct {
	Target
	Policy *policy.Policy
	Hooks  hook.Runner
	// Values are the cluster's variables, as JSON.
	Values map[string]json.RawMessage
	// Scratch is the absolute path under which each plan gets a private directory.
	Scratch string
}

// Plan is a plan file that has been judged. Only Pipeline.Plan makes one, and its caller closes it.
type Plan struct {
	pipeline *Pipeline
	request  Request
	// path is in a private directory: plans hold secrets, and the engine writes its files for all to read.
	path   string
	saved  *policy.Saved
	result Result
}

// Plan plans, or takes the request's saved plan, and judges it. A refusal is in the report, and is not an error.
func (p *Pipeline) Plan(ctx context.Context, req Request) (*Plan, error) {
	private, err := os.MkdirTemp(p.Scratch, "tfguard-run-")
	if err != nil {
		return nil, err
	}
	judged, err := p.planAndJudge(ctx, req, filepath.Join(private, "tfplan"))
	if err != nil {
		os.RemoveAll(private)
		return nil, err
	}
	return judged, nil
}

func (p *Pipeline) planAndJudge(ctx context.Context, req Request, path string) (*Plan, error) {
	var changes bool
	var err error
	if req.PlanFile != "" {
		err = p.useSavedPlan(ctx, req, path)
	} else {
		changes, err = p.makePlan(ctx, req, path)
	}
	if err != nil {
		return nil, err
	}
	intent := policy.Intent{
		Cluster: p.Cluster, Destroy: req.Destroys(), AllowDestroy: req.AllowDestroy, Strict: req.Strict,
	}
	saved, err := p.Policy.JudgeSaved(ctx, intent, p.Engine, path)
	if err != nil {
		return nil, err
	}
	r := saved.Report(req.Operation, intent, saved.File)
	r.Changes = r.Changes || changes
	explainFindings(r, intent, explain.Source{PlanFile: path, Dir: p.Engine.Dir, DataDir: p.Engine.DataDir()})
	result := Result{Report: r, Printable: p.printableVariables(req.Variables, saved.File)}
	return &Plan{pipeline: p, request: req, path: path, saved: saved, result: result}, nil
}

func (p *Pipeline) makePlan(ctx context.Context, req Request, path string) (changes bool, err error) {
	if err := p.prepare(ctx, req, p.Values, filepath.Dir(path)); err != nil {
		return false, err
	}
	changes, err = p.Engine.Plan(ctx, path, req.Destroys(), req.Options)
	if err != nil || req.Out == "" {
		return changes, err
	}
	if err := fileutil.Copy(path, p.Engine.Path(req.Out)); err != nil {
		return false, fmt.Errorf("save the plan as %s: %w", req.Out, err)
	}
	return changes, nil
}

// useSavedPlan copies the request's plan to path, where nobody else can swap it, and checks that it is this cluster's.
func (p *Pipeline) useSavedPlan(ctx context.Context, req Request, path string) error {
	if req.Options.ChangesThePlan() {
		return errors.New("-target, -replace, -refresh and the like cannot change a saved plan; " +
			"give them to `tfguard plan`")
	}
	if len(req.Variables) > 0 && !p.Engine.ModuleOrPartial().HasEphemeralVariables() {
		return errors.New("-var and -var-file cannot change a saved plan; give them to `tfguard plan`")
	}
	unusable := func(why error) error { return fmt.Errorf("the plan file %s cannot be applied: %w", req.PlanFile, why) }
	if err := fileutil.Copy(p.Engine.Path(req.PlanFile), path); err != nil {
		return unusable(err)
	}
	if err := p.prepare(ctx, req, p.Engine.SavedValues(path, p.Values), filepath.Dir(path)); err != nil {
		return err
	}
	if err := p.Engine.CheckOrigin(ctx, path); err != nil {
		return unusable(err)
	}
	return nil
}

// prepare gives the engine its variables, and checks that the state it will open is the right one.
func (p *Pipeline) prepare(ctx context.Context, req Request, values map[string]json.RawMessage, private string) error {
	if err := p.Engine.SetVariables(private, values, req.Variables); err != nil {
		return err
	}
	if err := p.checkUnsavedState(req); err != nil {
		return err
	}
	if req.Destroys() {
		return p.MustExist(ctx)
	}
	return p.AnnounceIfNew(ctx)
}

// printableVariables leaves out each -var that is declared secret, or whose value the plan treats as one.
func (p *Pipeline) printableVariables(given []engine.Variable, file *plan.File) map[string]bool {
	printable := map[string]bool{}
	secretsOfPlan := sync.OnceValues(file.Plans[0].AllSecrets)
	for _, v := range given {
		name, value, _ := strings.Cut(v.Assignment, "=")
		variable, declared := p.Engine.ModuleOrPartial().Variables[name]
		if !declared || variable.Sensitive || variable.Ephemeral {
			continue
		}
		secrets, err := secretsOfPlan()
		printable[v.Assignment] = err == nil && !secrets.In(value)
	}
	return printable
}

// Result has the plan's report.
func (p *Plan) Result() Result { return p.result }

// File is the plan as the judge read it.
func (p *Plan) File() *plan.File { return p.saved.File }

// Bytes returns the engine's plan file, secrets included.
func (p *Plan) Bytes() ([]byte, error) { return os.ReadFile(p.path) }

// Close removes the plan file.
func (p *Plan) Close() {
	p.saved.File.Close()
	os.RemoveAll(filepath.Dir(p.path))
}
