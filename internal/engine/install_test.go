//go:build unix

package engine_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/tfguard/tfguard/internal/engine"
	"github.com/tfguard/tfguard/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// mirror is a release site on loopback, signed with a key of its own.
type mirror struct {
	files     map[string][]byte
	signer    *openpgp.Entity
	downloads atomic.Int32
	search    engine.Search
}

func newKey() *openpgp.Entity {
	return must(openpgp.NewEntity("test mirror", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA}))
}

// newMirror serves the real Terraform 1.5.7, and 1.15.5 also under the false name of 1.99.0.
// It empties PATH, so that no engine is found there.
func newMirror(t *testing.T) *mirror {
	m := &mirror{files: map[string][]byte{}, signer: newKey()}
	oldest, newest := testenv.Tool(t, "terraform-oldest"), testenv.Tool(t, "terraform")
	releases := []string{m.publish("1.5.7", oldest), m.publish("1.15.5", newest), m.publish("1.99.0", newest), m.publish("1.16.0-rc1", newest)}
	m.files["/terraform/index.json"] = []byte(`{"name":"terraform","versions":{` + strings.Join(releases, ",") + `}}`)

	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.search = engine.Search{Mirror: server.URL, MirrorKey: writeKey(t, m.signer), CacheDir: t.TempDir(), Dir: t.TempDir()}
	m.search.Env = []string{"PATH=" + t.TempDir(), "TF_CLI_CONFIG_FILE=" + os.DevNull}
	return m
}

func writeKey(t *testing.T, key *openpgp.Entity) string {
	var text bytes.Buffer
	armored := must(armor.Encode(&text, openpgp.PublicKeyType, nil))
	must(0, key.Serialize(armored))
	must(0, armored.Close())
	path := filepath.Join(t.TempDir(), "key.asc")
	testenv.WriteFile(t, path, text.String())
	return path
}

func archivePath(version string) string {
	return fmt.Sprintf("/terraform/%s/terraform_%[1]s_%s_%s.zip", version, runtime.GOOS, runtime.GOARCH)
}

// archiveOf holds a launcher for the binary, which spares the test from zipping 90 MB.
func archiveOf(binary string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	fmt.Fprintf(must(archive.Create("terraform")), "#!/bin/sh\nexec '%s' \"$@\"\n", binary)
	must(0, archive.Close())
	return data.Bytes()
}

func (m *mirror) publish(version, binary string) (indexEntry string) {
	path, dir, sums := archivePath(version), "/terraform/"+version+"/", "terraform_"+version+"_SHA256SUMS"
	m.files[path] = archiveOf(binary)
	m.files[dir+sums] = fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(m.files[path]), filepath.Base(path))
	var signature bytes.Buffer
	must(0, openpgp.DetachSign(&signature, m.signer, bytes.NewReader(m.files[dir+sums]), nil))
	m.files[dir+sums+".sig"] = signature.Bytes()
	m.files[dir+"index.json"] = fmt.Appendf(nil,
		`{"name":"terraform","version":%q,"shasums":%q,"shasums_signature":%q,"builds":[{"os":%q,"arch":%q,"filename":%q,"url":%q}]}`,
		version, sums, sums+".sig", runtime.GOOS, runtime.GOARCH, filepath.Base(path), path)
	return fmt.Sprintf("%q:%s", version, m.files[dir+"index.json"])
}

func (m *mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, ok := m.files[r.URL.Path]
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if strings.HasSuffix(r.URL.Path, ".zip") {
		m.downloads.Add(1)
		w.Header().Set("Content-Type", "application/zip")
	}
	_, _ = w.Write(data)
}

func (m *mirror) expect(t *testing.T, constraint, want string) {
	t.Helper()
	search := m.search
	search.Version = constraint
	binary, err := engine.Find(t.Context(), search)
	if err != nil {
		t.Error(err)
		return
	}
	if got, err := binary.Version(t.Context(), nil); err != nil || got.String() != want {
		t.Errorf("found version %v (%v), want %s", got, err, want)
	}
}

func TestConcurrentRunsInstallOnce(t *testing.T) {
	m := newMirror(t)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { m.expect(t, "< 1.90", "1.15.5") })
	}
	runs.Wait()
	m.search.Offline = true
	m.expect(t, "1.15.5", "1.15.5")
	if n := m.downloads.Load(); n != 1 {
		t.Errorf("%d downloads, want 1", n)
	}
}

func TestWithNoEngineRequiredVersionDecides(t *testing.T) {
	m := newMirror(t)
	testenv.WriteFile(t, filepath.Join(m.search.Dir, "a.tf"), `terraform { required_version = ">= 1.3" }`)
	testenv.WriteFile(t, filepath.Join(m.search.Dir, "b.tf.json"), `{"terraform": {"required_version": "< 1.6"}}`)
	m.expect(t, "", "1.5.7")
}

func TestAnEngineOnPathIsUsedIfItFits(t *testing.T) {
	tofu := testenv.Tool(t, "tofu")
	oldest := testenv.Tool(t, "terraform-oldest")
	m := newMirror(t)
	must(0, os.Symlink(tofu, filepath.Join(m.search.Env.Get("PATH"), "tofu")))
	if binary := must(engine.Find(t.Context(), m.search)); !binary.Tofu {
		t.Errorf("found %v, want OpenTofu", binary)
	}
	must(0, os.Symlink(oldest, filepath.Join(m.search.Env.Get("PATH"), "terraform")))
	m.expect(t, "", "1.5.7")
	m.expect(t, "~> 1.5.0", "1.5.7")
	if m.downloads.Load() != 0 {
		t.Error("downloaded an engine that was on PATH")
	}
	m.expect(t, "~> 1.15.0", "1.15.5")
}

func TestNothingUnverifiedIsInstalled(t *testing.T) {
	for name, c := range map[string]struct {
		spoil         func(*testing.T, *mirror)
		version, want string
	}{
		"bad checksum":    {func(_ *testing.T, m *mirror) { m.files[archivePath("1.5.7")] = archiveOf("/bin/true") }, "1.5.7", "checksum"},
		"another's key":   {func(t *testing.T, m *mirror) { m.search.MirrorKey = writeKey(t, newKey()) }, "1.5.7", "signature"},
		"the default key": {func(_ *testing.T, m *mirror) { m.search.MirrorKey = "" }, "1.5.7", "signature"},
		"wrong version":   {func(*testing.T, *mirror) {}, "1.99.0", "holds version 1.15.5"},
		"no such release": {func(*testing.T, *mirror) {}, "1.2.3", "no release"},
		"OpenTofu":        {func(_ *testing.T, m *mirror) { m.search.Name = "opentofu" }, "1.5.7", "installs only Terraform"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t)
			c.spoil(t, m)
			m.search.Version = c.version
			for range 2 { // a failure must leave nothing for the next run to trust
				if _, err := engine.Find(t.Context(), m.search); err == nil || !strings.Contains(err.Error(), c.want) {
					t.Fatalf("got %v, want an error about %q", err, c.want)
				}
			}
			if left := must(filepath.Glob(filepath.Join(m.search.CacheDir, "*", "*", "*", "terraform"))); len(left) > 0 {
				t.Errorf("left %v in the cache", left)
			}
		})
	}
}
