package template_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfguard/tfguard/internal/server/template"
)

var limits = template.Limits{Bytes: 100, Files: 6}

// tarOf takes "dir/", "name=content", "link->target", "hard=>target" and "pipe|".
func tarOf(t testing.TB, entries ...string) []byte {
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	for _, entry := range entries {
		header, content := &tar.Header{Name: entry, Typeflag: tar.TypeDir, Mode: 0o4666}, ""
		if name, target, ok := strings.Cut(entry, "->"); ok {
			header.Name, header.Linkname, header.Typeflag = name, target, tar.TypeSymlink
		} else if name, target, ok := strings.Cut(entry, "=>"); ok {
			header.Name, header.Linkname, header.Typeflag = name, target, tar.TypeLink
		} else if header.Name, content, ok = strings.Cut(entry, "="); ok {
			header.Typeflag, header.Size = tar.TypeReg, int64(len(content))
		} else if strings.HasSuffix(entry, "|") {
			header.Typeflag = tar.TypeFifo
		}
		if err := archive.WriteHeader(header); err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(archive, content) // Close reports a failure
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func zipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data) // a buffer does not fail
	_ = w.Close()
	return out.Bytes()
}

// unpack also checks what must hold of any input: nothing outside is touched,
// and what is accepted keeps to the limits and leads nowhere else.
func unpack(t *testing.T, archive []byte) (digest string, err error) {
	t.Helper()
	parent, _ := filepath.EvalSymlinks(t.TempDir())
	dir := filepath.Join(parent, "template")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(parent, "outside"), []byte("kept"), 0o600)); err != nil {
		t.Fatal(err)
	}
	refusal := template.Unpack(bytes.NewReader(archive), dir, limits)
	beside, _ := os.ReadDir(parent)
	if outside, _ := os.ReadFile(filepath.Join(parent, "outside")); len(beside) != 2 || string(outside) != "kept" {
		t.Fatalf("it wrote outside: %v, %q", beside, outside)
	}
	if refusal != nil {
		if !errors.As(refusal, new(*template.InvalidError)) {
			t.Fatalf("bad input is reported as the server's fault: %v", refusal)
		}
		return "", refusal
	}
	var size, files int64
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		target, err := filepath.EvalSymlinks(path)
		if err != nil || !strings.HasPrefix(target, dir) {
			t.Errorf("%s leads to %q: %v", path, target, err)
		}
		info, err := entry.Info()
		if files++; err == nil && entry.Type().IsRegular() {
			size += info.Size()
		}
		return err
	})
	if err != nil || size > limits.Bytes || files > int64(limits.Files) {
		t.Fatalf("%d bytes in %d files: %v", size, files, err)
	}
	if digest, err = template.Pack(io.Discard, dir); err != nil {
		t.Fatal(err)
	}
	return digest, nil
}

func refusals() map[string][]string {
	return map[string][]string{
		"the path leaves":           {"../outside=x"},
		`"a/../../outside"`:         {"a/../../outside=x"},
		`"/main.tf"`:                {"/main.tf=x"},
		`..\\outside`:               {`..\outside=x`},
		"the link leaves":           {"link->../outside"},
		`"absolute"`:                {"absolute->/outside"},
		`"b" does not lead`:         {"d/a->..", "b->d/a/../outside"},
		`"dangling" does not lead`:  {"dangling->none"},
		`"loop" does not lead`:      {"loop->loop"},
		`"link" is not a directory`: {"d/", "link->d", "link/x=1"},
		`"hard" in the archive`:     {"hard=>../outside"},
		"occurs twice":              {"a=1", "./a=2"},
		"not UTF-8":                 {"caf\xe9/"},
		"only files":                {"pipe|"},
		"holds no state":            {"terraform.tfstate={}"},
		"6 files":                   {"1=", "2=", "3=", "4=", "5=", "6=", "7="},
		"6 directories":             {"1/2/3/4/5/6/7/"},
		"100 bytes":                 {"a=" + strings.Repeat("x", 101)},
		`"b" in the archive`:        {"a=" + strings.Repeat("x", 60), "b=>a"},
	}
}

func TestUnpackRefuses(t *testing.T) {
	good := zipped(tarOf(t, "main.tf=x"))
	archives := map[string][]byte{
		"not a .tar.gz":   tarOf(t, "main.tf=x"),
		"cut off":         good[:len(good)-4],
		"unpacks to more": zipped(append(tarOf(t, "main.tf=x"), make([]byte, 2<<20)...)),
	}
	for cause, entries := range refusals() {
		archives[cause] = zipped(tarOf(t, entries...))
	}
	for cause, archive := range archives {
		if _, err := unpack(t, archive); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestTheDigestCoversContentAlone(t *testing.T) {
	digest := func(entries ...string) string {
		d, err := unpack(t, zipped(tarOf(t, entries...)))
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	want := digest("main.tf=x", "m/main.tf=x", "link->m")
	if got := digest("./", "./link->m", ".terraform/p->/elsewhere", ".git/HEAD=x", "./m/", "./m/main.tf=x", "./main.tf=>./m/main.tf"); got != want {
		t.Error("the same files, packed another way, have another digest")
	}
	if digest("main.tf=y", "m/main.tf=x", "link->m") == want || digest("main.tf=x", "m/main.tf=x", "link->main.tf") == want {
		t.Error("other files have the same digest")
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(tarOf(f, "main.tf=x", "m/main.tf=y", "link->m", "hard=>main.tf"))
	for _, entries := range refusals() {
		f.Add(tarOf(f, entries...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = unpack(t, zipped(data)) // it checks both outcomes
	})
}

// A tar header has a checksum, which the fuzzer rarely gets right; here it only chooses the entries.
func FuzzUnpackEntries(f *testing.F) {
	for _, entries := range refusals() {
		f.Add(strings.Join(entries, " "))
	}
	f.Fuzz(func(t *testing.T, entries string) {
		_, _ = unpack(t, zipped(tarOf(skipper{t}, strings.Fields(entries)...)))
	})
}

// skipper passes over the entries that a tar file cannot hold.
type skipper struct{ testing.TB }

func (s skipper) Fatal(args ...any) { s.Skip(args...) }
