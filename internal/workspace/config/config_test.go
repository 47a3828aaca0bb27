package config_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
	"github.com/tfguard/tfguard/internal/workspace/config"
)

func TestMistakesNameFileAndLine(t *testing.T) {
	for text, want := range map[string]string{
		`cluster = `:                                         "Invalid expression",
		`clustre = "prod"`:                                   `Did you mean "cluster"`,
		`protcet "x" {}`:                                     `Did you mean "protect"`,
		`cluster = "../x"`:                                   "not a valid cluster name",
		`engine { name = "./evil" }`:                         "Unknown engine",
		`engine { version = "new" }`:                         "Invalid engine version",
		`values = "base.yaml"`:                               "list expression is required",
		`values = ["${env}.yaml"]`:                           "Unknown variable",
		`values = ["absent.yaml"]`:                           "Missing values file",
		`hook "h" {}`:                                        `"command" is required`,
		`hook "h" { command = [] }`:                          "Empty command",
		`hook "h" { command = "cobbler sync" }`:              "list of string required",
		"hook \"h\" {\ncommand=[\"x\"]\nafter=[\"plan\"]\n}": "Unknown operation",
		"hook \"h\" {\ncommand=[\"x\"]\ntimeout=5\n}":        "Invalid timeout",
		"hook \"h\" {\ncommand=[\"x\"]\ntypes=[]\n}":         "Empty list of types",
		"hook \"h\" { command=[\"x\"] }\nhook \"h\" { command=[\"x\"] }": "Duplicate hook",
	} {
		dir := t.TempDir()
		testenv.WriteFile(t, filepath.Join(dir, config.FileName), "\uFEFF"+text+"\r\n")
		settings, err := config.Load(dir)
		if err == nil {
			_, err = settings.ValuesFiles("prod")
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "tfguard.hcl line ") {
			t.Errorf("%s: got %v, want %q with a line", text, err, want)
		}
	}
}
