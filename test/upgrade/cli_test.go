package upgrade

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
)

func TestDirectoryOfTheCommandLine(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		dir := t.TempDir()
		execute(t, exec.Command("tar", "--no-same-owner", "-xzf", r.path("cli.tar.gz"), "-C", dir), 0)
		engine, needSameVersion := r.engine(t)
		tfguard := func(t *testing.T, code int, args, want string) string {
			t.Helper()
			cmd := exec.Command(testenv.Binary(t), strings.Fields(args)...)
			cmd.Dir, cmd.Env = dir, append(testenv.Environ(t), "TFGUARD_ENGINE="+engine)
			output := execute(t, cmd, code)
			if !strings.Contains(output, want) {
				t.Errorf("tfguard %s does not print %q:\n%s", args, want, output)
			}
			return output
		}

		t.Run("state", func(t *testing.T) {
			tfguard(t, 0, "output -raw password", "dummy-default")
			tfguard(t, 0, "plan -detailed-exitcode -var password=dummy-default", "")
			tfguard(t, 0, "--cluster prod plan -detailed-exitcode", "")
		})
		t.Run("owed hook runs once", func(t *testing.T) {
			tfguard(t, 0, "--cluster hooks apply -auto-approve", "synced hooks")
			if output := tfguard(t, 0, "--cluster hooks apply -auto-approve", ""); strings.Contains(output, "synced") {
				t.Errorf("the hook ran again:\n%s", output)
			}
		})
		t.Run("fingerprint", func(t *testing.T) {
			fingerprint := strings.TrimSpace(r.read(t, "fingerprint"))
			const replace = "--cluster prod apply -auto-approve -var image=v2"
			if refusal := tfguard(t, 3, replace, "--allow-destroy"); strings.Contains(refusal, fingerprint) {
				t.Errorf("a fingerprint of version 1 was printed:\n%s", refusal)
			}
			tfguard(t, 0, replace+" --allow-destroy "+fingerprint, "2 destroyed")
		})
		t.Run("saved plan", func(t *testing.T) {
			needSameVersion(t)
			tfguard(t, 0, "--cluster dev apply grow.tfplan", "")
			tfguard(t, 0, "--cluster dev state list", "terraform_data.node[2]")
		})
	})
}
