package ops

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	st "github.com/tfguard/tfguard/internal/server/servertest"
	"github.com/tfguard/tfguard/internal/testenv"
)

// startWith starts a server with the settings in the text, each of which must be
// a flag's or a secret's. Its address, directory and database are the test's own.
func startWith(t *testing.T, text string) *st.Process {
	t.Helper()
	p, help := st.NewProcess(t, ""), newShell(t).run("tfguard serve --help")
	settings := regexp.MustCompile(`TFGUARD_(\w+)=\S*`).FindAllStringSubmatch(text, -1)
	if len(settings) == 0 {
		t.Fatal("there are no settings")
	}
	for _, setting := range settings {
		flag := "--" + strings.ToLower(strings.ReplaceAll(setting[1], "_", "-"))
		if !strings.Contains(help, flag+" ") && !strings.Contains(help, "TFGUARD_"+setting[1]+" ") {
			t.Errorf("the server does not read %s", setting[0])
		}
		if flag != "--database" {
			p.Env = append(p.Env, setting[0])
		}
	}
	return p.Start()
}

func TestTheDockerfileHasWhatTheBuildAndTheServerNeed(t *testing.T) {
	t.Parallel()
	dockerfile := read(t, testenv.Root(), "deploy", "Dockerfile")
	list := exec.Command("go", "list", "-deps", "./cmd/tfguard")
	list.Dir = testenv.Root()
	packages, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, own := range regexp.MustCompile(`github.com/tfguard/tfguard/([^/\n]+)`).FindAllStringSubmatch(string(packages), -1) {
		if !strings.Contains(dockerfile, "\nCOPY "+own[1]+" ") {
			t.Fatalf("the Dockerfile does not copy %s", own[1])
		}
	}
	version := regexp.MustCompile(`\ngo (\d+\.\d+)`).FindStringSubmatch(read(t, testenv.Root(), "go.mod"))[1]
	if !strings.Contains(dockerfile, "FROM golang:"+version) {
		t.Errorf("the Dockerfile does not build with Go %s", version)
	}
	probe := regexp.MustCompile(`HEALTHCHECK .*:8080(/\w+)`).FindStringSubmatch(dockerfile)[1]
	startWith(t, dockerfile).Get(probe).Want(http.StatusOK)
}

func TestComposeAcceptsItsFile(t *testing.T) {
	t.Parallel()
	config := testenv.Tool(t, "docker-compose") + " -f deploy/compose.yaml config --format json"
	sh := newShell(t).with("HOME=" + t.TempDir())
	testenv.WriteFile(t, filepath.Join(sh.dir, "deploy", "compose.yaml"), read(t, testenv.Root(), "deploy", "compose.yaml"))
	sh.refuses(config, "set it in deploy/.env")
	sh.run(documented(t, makeSecrets))
	sh.refuses(documented(t, makeSecrets), "deploy/.env")

	var project struct {
		Services map[string]struct{ Environment map[string]string }
	}
	if err := json.Unmarshal([]byte(sh.run(config)), &project); err != nil {
		t.Fatal(err)
	}
	environment := project.Services["replica-2"].Environment
	var settings []string
	for name, value := range environment {
		settings = append(settings, name+"="+value)
	}
	slices.Sort(settings)
	replica := startWith(t, strings.Join(settings, "\n"))
	st.NewClient(t, replica.URL, environment["TFGUARD_ADMIN_TOKEN"]).Get("/v1/tokens").Want(http.StatusOK)
}

func TestSystemdAcceptsTheUnit(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("systemd is absent from this system")
	}
	unit, sh := read(t, testenv.Root(), "deploy", "tfguard.service"), newShell(t)
	testenv.WriteFile(t, filepath.Join(sh.dir, "tfguard.service"), strings.ReplaceAll(unit, "/usr/local/bin/tfguard", testenv.Binary(t)))
	// It only warns of a setting that it does not know.
	if out := sh.run(testenv.Tool(t, "systemd-analyze") + " verify ./tfguard.service"); strings.Contains(out, "tfguard.service") {
		t.Error(out)
	}
	startWith(t, unit).Get("/readyz").Want(http.StatusOK)
}
