package seal_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/server/seal"
)

func ring(t *testing.T, current string, others ...string) *seal.Keyring {
	t.Helper()
	r, err := seal.NewKeyring(current, others...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestOnlyTheRightKeyAndLabelOpenAnUndamagedValue(t *testing.T) {
	oldKey, newKey := seal.NewKey(), seal.NewKey()
	before, during := ring(t, oldKey), ring(t, newKey, oldKey)
	sealed := before.Seal("state", []byte("secret"))
	if bytes.Contains(sealed, []byte("secret")) || bytes.Equal(sealed, before.Seal("state", []byte("secret"))) {
		t.Error("sealing shows the value, or that two values are equal")
	}
	if plain, err := during.Open("state", sealed); string(plain) != "secret" || err != nil {
		t.Errorf("with the old key at hand: %q, %v", plain, err)
	}
	if id, _ := seal.KeyID(during.Seal("state", nil)); id != ring(t, newKey).CurrentID() {
		t.Errorf("a new value has the key %s", id)
	}
	if _, err := ring(t, newKey).Open("state", sealed); err == nil || !strings.Contains(err.Error(), before.CurrentID()) {
		t.Errorf("without the key: %v", err)
	}
	if _, err := before.Open("log", sealed); err == nil {
		t.Error("another label opened it")
	}
	for i := range sealed {
		damaged := bytes.Clone(sealed)
		damaged[i] ^= 1
		for _, value := range [][]byte{damaged, sealed[:i]} {
			if _, err := before.Open("state", value); err == nil {
				t.Errorf("it opened with damage at byte %d", i)
			}
		}
	}
}
