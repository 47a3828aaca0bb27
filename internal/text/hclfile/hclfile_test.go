package hclfile_test

import (
	"path/filepath"
	"testing"

	"github.com/tfguard/tfguard/internal/testenv"
	"github.com/tfguard/tfguard/internal/text/hclfile"
)

func TestACommentHidesNoBlockWhateverEndsItsLine(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"\n", "\r\n", "\r"} {
		path := filepath.Join(t.TempDir(), hclfile.SettingsName)
		testenv.WriteFile(t, path, "# Customer data."+end+`protect "data" {}`+end)
		body, err := hclfile.NewParser().Read(path)
		if err != nil {
			t.Fatal(err)
		}
		if content, diags := body.Content(hclfile.PolicySchema()); diags.HasErrors() || len(content.Blocks) != 1 {
			t.Errorf("with %q: got %d blocks (%v), want 1", end, len(content.Blocks), diags)
		}
	}
}
