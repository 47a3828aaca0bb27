package cli

import (
	"slices"
	"strings"
	"sync"

	"github.com/tfguard/tfguard/internal/plan"
	"github.com/tfguard/tfguard/internal/report"
	"github.com/tfguard/tfguard/internal/tfconfig"
	"github.com/tfguard/tfguard/internal/workspace"
)

// secretPlaceholder stands for a secret in a suggested command.
const secretPlaceholder = "<same value>"

// retryCommand returns the command that makes this run's change, for a refusal to add its fingerprint to.
func (l *localRun) retryCommand() string {
	return l.repeatCommand(l.request.Operation, l.request.PreviewDestroy, l.request.Cluster, l.module().Variables, l.request.PlanFile)
}

func (a *app) repeatCommand(operation report.Operation, destroy bool, cluster string, variables map[string]tfconfig.Variable, planFile string) string {
	words := []string{"apply"}
	if operation == report.Destroy || destroy {
		words = []string{"destroy", "--confirm", cluster}
	}
	if cluster != workspace.Default || a.cluster != "" {
		words = append(words, "--cluster", cluster)
	}
	for _, flag := range a.flags {
		leftOut := []string{"cluster", "confirm", "allow-destroy", "format", "out", "detailed-exitcode", "destroy", "dry-run"}
		// The environment's flags will be there again, except those for plan alone.
		if !slices.Contains(leftOut, flag.name) && (flag.from == "" || flag.from == "TF_CLI_ARGS_plan") {
			words = append(words, flag.spell(variables))
		}
	}
	if planFile != "" {
		words = append(words, planFile)
	}
	return a.commandLine(words...)
}

// markSecretFlags finds each -var that is not declared sensitive but ends up where the plan says it is.
func (a *app) markSecretFlags(file *plan.File) error {
	secretsOf := sync.OnceValues(file.Plans[0].AllSecrets)
	for i, flag := range a.flags {
		if flag.name == "var" {
			_, value, _ := strings.Cut(flag.value, "=")
			secrets, err := secretsOf()
			a.flags[i].secret = err != nil || secrets.In(value)
		}
	}
	return nil
}

// spell writes the flag as people type it, with a placeholder for a value that may be secret.
func (f givenFlag) spell(variables map[string]tfconfig.Variable) string {
	word := "--" + f.name
	if f.ofEngine {
		word = word[1:]
	}
	key, _, assigns := strings.Cut(f.value, "=")
	variable, declared := variables[key]
	switch {
	case assigns && f.name == "backend-config", f.name == "var" && (f.secret || !declared || variable.Sensitive || variable.Ephemeral):
		return word + "=" + key + "=" + secretPlaceholder
	case f.value == "true":
		return word
	default:
		return word + "=" + f.value
	}
}

// commandLine returns a tfguard command for this directory, quoted for a POSIX shell.
func (a *app) commandLine(words ...string) string {
	line := []string{"tfguard"}
	if a.chdir != "" {
		line = append(line, shellQuote("-chdir="+a.chdir))
	}
	for _, word := range words {
		line = append(line, shellQuote(word))
	}
	return strings.Join(line, " ")
}

func shellQuote(word string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./:,@+"
	if word != "" && strings.Trim(word, safe) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
