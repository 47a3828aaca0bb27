// Package rego runs Rego policies on the embedded OPA, by conftest's conventions.
package rego

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/loader"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/tfguard/tfguard/internal/text/hclfile"
	"github.com/tfguard/tfguard/internal/text/yamltext"
)

// Program is compiled Rego. It may be run by several goroutines at once.
type Program struct {
	compiler *ast.Compiler
	store    storage.Store
	packages []Package
	sources  sources
}

// Package is a Rego package that has rules which give findings.
type Package struct {
	Name string
	File string
	Line int

	path  ast.Ref
	rules []string
}

// Packages returns the packages that can give findings.
func (p *Program) Packages() []Package { return p.packages }

// Compile reads Rego files, each in v1 or v0 syntax, and the JSON or YAML files that make up `data`.
func Compile(regoFiles, dataFiles []string) (*Program, error) {
	limitBuiltins()
	p := &Program{sources: sources{}}
	modules := map[string]*ast.Module{}
	for _, path := range regoFiles {
		text, err := hclfile.ReadText(path)
		if err != nil {
			return nil, err
		}
		p.sources[path] = string(text)
		if err := checkElseBranches(path, string(text)); err != nil {
			return nil, err
		}
		modules[path], err = parse(path, string(text))
		if err != nil {
			return nil, p.sources.explain(err)
		}
		if err := checkRuleLengths(modules[path]); err != nil {
			return nil, err
		}
		p.index(modules[path])
	}
	p.compiler = ast.NewCompiler().WithCapabilities(capabilities())
	p.compiler.Compile(modules)
	if p.compiler.Failed() {
		return nil, p.sources.explain(p.compiler.Errors)
	}

	data, err := loadData(dataFiles)
	if err != nil {
		return nil, fmt.Errorf("read the data for Rego: %w", err)
	}
	// A rule that quotes the file's name would be undefined, and so pass, without one.
	data.Documents["conftest"] = map[string]any{"file": map[string]any{"name": "plan.json", "dir": "."}}
	p.store = inmem.NewFromObject(data.Documents)
	return p, nil
}

func loadData(paths []string) (*loader.Result, error) {
	for _, path := range paths {
		if strings.HasSuffix(path, ".json") {
			continue
		}
		text, err := hclfile.ReadText(path)
		if err != nil {
			return nil, err
		}
		if line, err := yamltext.CheckAliases(text); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
	}
	return loader.NewFileLoader().All(paths)
}

// parse tries v1 first, because v0 can take v1's keywords for the names of rules.
func parse(path, text string) (*ast.Module, error) {
	as := func(version ast.RegoVersion) (*ast.Module, error) {
		return ast.ParseModuleWithOpts(path, text, ast.ParserOptions{RegoVersion: version, ProcessAnnotation: true})
	}
	v1, errV1 := as(ast.RegoV1)
	if errV1 == nil && len(ast.CheckRegoV1(v1)) == 0 {
		return v1, nil
	}
	v0, errV0 := as(ast.RegoV0)
	isKeyword := func(r *ast.Rule) bool { return nameOf(r) == "if" || nameOf(r) == "contains" }
	if errV0 == nil && !slices.ContainsFunc(v0.Rules, isKeyword) {
		return v0, nil
	}
	return v1, errV1
}

func nameOf(rule *ast.Rule) string { return rule.Head.Ref()[0].String() }

func (p *Program) index(module *ast.Module) {
	for _, rule := range module.Rules {
		name := nameOf(rule)
		kind, _, _ := strings.Cut(name, "_")
		if len(rule.Head.Args) > 0 || kind != "deny" && kind != "violation" && kind != "warn" {
			continue
		}
		path := module.Package.Path
		i := slices.IndexFunc(p.packages, func(pkg Package) bool { return pkg.path.Equal(path) })
		if i < 0 {
			i, p.packages = len(p.packages), append(p.packages, Package{
				Name: strings.TrimPrefix(strings.TrimPrefix(path.String(), "data"), "."),
				File: rule.Location.File, Line: rule.Location.Row, path: path,
			})
		}
		if !slices.Contains(p.packages[i].rules, name) {
			p.packages[i].rules = append(p.packages[i].rules, name)
		}
	}
}

// sources holds the text of each file, by its path.
type sources map[string]string

// explain gives each of OPA's errors its file, line and snippet.
func (s sources) explain(err error) error {
	all, ok := errors.AsType[ast.Errors](err)
	if !ok {
		return err
	}
	explained := make([]error, len(all))
	for i, e := range all {
		message := e.Message
		name, ok := strings.CutPrefix(message, "undefined function ")
		if ok && slices.Contains(removedBuiltins(), name) {
			message += ": it can reach the network or the environment, so a policy cannot use it"
		}
		explained[i] = s.at(e.Location, message)
	}
	return errors.Join(explained...)
}

func (s sources) at(place *ast.Location, message string) error {
	if place == nil {
		return errors.New(message)
	}
	var snippet string
	if lines := strings.Split(s[place.File], "\n"); 0 < place.Row && place.Row <= len(lines) {
		snippet = strings.TrimRight(lines[place.Row-1], "\r")
	}
	return fmt.Errorf("%s\n\n  on %s line %d:\n%4[3]d: %[4]s", message, place.File, place.Row, snippet)
}
