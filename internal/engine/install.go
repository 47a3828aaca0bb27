package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"

	"github.com/tfguard/tfguard/internal/tfconfig"
)

const installTimeout = 10 * time.Minute

// install returns the newest cached Terraform that is wanted, or else downloads the newest that is.
func (s Search) install(ctx context.Context, wanted version.Constraints) (binary Binary, err error) {
	if wanted == nil {
		if wanted, err = s.requiredVersion(); err != nil {
			return Binary{}, err
		}
	}
	cache, err := s.cache()
	if err != nil {
		return Binary{}, fmt.Errorf("find a place to install Terraform: %w", err)
	}
	if binary, ok := cached(cache, wanted); ok {
		return binary, nil
	}
	if s.Offline {
		return Binary{}, ErrNotFound
	}
	err = withLock(ctx, filepath.Join(cache, "install.lock"), func() error {
		var ok bool
		if binary, ok = cached(cache, wanted); ok {
			return nil // another run installed it while this one waited
		}
		binary, err = s.download(ctx, cache, wanted)
		return err
	})
	if err != nil {
		return Binary{}, fmt.Errorf("no Terraform %s is on PATH, and installing one failed: %w", wanted, err)
	}
	return binary, nil
}

func (s Search) requiredVersion() (version.Constraints, error) {
	constraints := []string{">= 1.5"}
	if s.Dir != "" {
		m, err := tfconfig.Load(s.Dir, false)
		if err != nil {
			return nil, err
		}
		if len(m.RequiredVersions) > 0 {
			constraints = m.RequiredVersions
		}
	}
	all, err := version.NewConstraint(strings.Join(constraints, ","))
	if err != nil {
		return nil, fmt.Errorf("the configuration's required_version: %w", err)
	}
	return all, nil
}

func (s Search) cache() (string, error) {
	if s.CacheDir == "" {
		return "", errors.New("there is no cache directory; set TFGUARD_CACHE_DIR")
	}
	dir, err := filepath.Abs(filepath.Join(s.CacheDir, "terraform", runtime.GOOS+"_"+runtime.GOARCH))
	if err != nil {
		return "", err
	}
	return dir, os.MkdirAll(dir, 0o755)
}

func binaryIn(dir string) Binary {
	return Binary{Path: filepath.Join(dir, product.Terraform.BinaryName())}
}

// cached trusts a directory's name, since an install is renamed to its version only once it is verified.
func cached(cache string, wanted version.Constraints) (Binary, bool) {
	entries, _ := os.ReadDir(cache) // an unreadable cache holds nothing
	var usable []*version.Version
	for _, entry := range entries {
		v, err := version.NewVersion(entry.Name())
		_, errStat := os.Stat(binaryIn(filepath.Join(cache, entry.Name())).Path)
		if err == nil && errStat == nil && wanted.Check(v) {
			usable = append(usable, v)
		}
	}
	if len(usable) == 0 {
		return Binary{}, false
	}
	return binaryIn(filepath.Join(cache, slices.MaxFunc(usable, (*version.Version).Compare).Original())), true
}

// download installs into an empty directory and renames it, because hc-install
// overlooks a bad checksum when a binary is already there, and compares no versions.
func (s Search) download(ctx context.Context, cache string, wanted version.Constraints) (Binary, error) {
	release, err := s.newest(ctx, wanted)
	if err != nil {
		return Binary{}, err
	}
	if s.MirrorKey != "" {
		key, err := os.ReadFile(s.MirrorKey)
		if err != nil {
			return Binary{}, fmt.Errorf("read the mirror's key: %w", err)
		}
		release.ArmoredPublicKey = string(key)
	}
	staging, final := filepath.Join(cache, "staging"), filepath.Join(cache, release.Version.String())
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o755)); err != nil {
		return Binary{}, err
	}
	defer os.RemoveAll(staging)

	if s.Progress != nil {
		fmt.Fprintf(s.Progress, "Installing Terraform %s in %s\n", release.Version, final)
	}
	release.InstallDir, release.Timeout = staging, installTimeout
	if _, err := release.Install(ctx); err != nil {
		return Binary{}, err
	}
	actual, err := binaryIn(staging).Version(ctx, s.Env)
	if err != nil {
		return Binary{}, err
	}
	if !actual.Equal(release.Version) {
		return Binary{}, fmt.Errorf("the archive of version %s holds version %s", release.Version, actual)
	}
	return binaryIn(final), errors.Join(os.RemoveAll(final), os.Rename(staging, final))
}

func (s Search) newest(ctx context.Context, wanted version.Constraints) (*releases.ExactVersion, error) {
	index := releases.Versions{
		Product: product.Terraform, Constraints: wanted, ApiBaseURL: s.Mirror, ListTimeout: time.Minute,
	}
	sources, err := index.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, source := range slices.Backward(sources) {
		if release, ok := source.(*releases.ExactVersion); ok {
			return release, nil
		}
	}
	return nil, errors.New("no release has such a version")
}
