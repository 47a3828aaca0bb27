package tfconfig_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
	"github.com/tfguard/tfguard/internal/text/hclfile"
	"github.com/tfguard/tfguard/internal/tfconfig"
)

func TestDeepFilesGiveErrLimit(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"main.tf":      "locals {\n a = " + strings.Repeat("(", 200_000),
		"deep.tf.json": `{"locals": ` + strings.Repeat("[", 200_000),
		"type.tf.json": `{"variable": {"v": {"type": "` + strings.Repeat("list(", 200_000) + `"}}}`,
	} {
		dir := t.TempDir()
		testenv.WriteFile(t, filepath.Join(dir, name), text)
		if _, err := tfconfig.Load(dir, false); !errors.Is(err, hclfile.ErrLimit) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %.200v", name, err)
		}
	}
}
