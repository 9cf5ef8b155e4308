package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/mod/semver"
	"golang.org/x/mod/sumdb/dirhash"

	"driftscan/internal/code/tfconfig"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

// Package is a provider that `terraform init` or `tofu init` installed.
type Package struct {
	Program string
	// Hash is the same for two packages exactly when their files are.
	Hash string
}

// Installations finds the providers that `init` has installed for some root modules. It is safe for concurrent use.
type Installations struct {
	// Folders are the root modules'. One may use another's provider, if its own lock file vouches for that.
	Folders []string
	Getenv  func(string) string

	lock sync.Mutex
	// hashes has that of each package that was met, by its real path, since one takes a while to work out.
	hashes map[string]string
}

// Find returns a root module's provider of a name such as "google", if its lock file vouches for it.
func (in *Installations) Find(folder, name string) (Package, error) {
	lockFile := filepath.Join(folder, tfconfig.LockFile)
	locked, found := tfconfig.Locked(folder, name)
	if !found {
		const problem = "%s is missing or has no provider hashicorp/%s: " +
			"run `terraform init` there, or name the root module with --config"
		return Package{}, fmt.Errorf(problem, lockFile, name)
	}
	in.lock.Lock()
	defer in.lock.Unlock()
	var unvouched error
	for store := range in.stores(folder) {
		place := filepath.Join(store, locked.Source, locked.Version, platform)
		resolved, err := filepath.EvalSymlinks(place) // a cache or a mirror is linked to
		if err != nil {
			continue
		}
		hash, err := in.hashOf(resolved)
		if err != nil {
			return Package{}, fmt.Errorf("checking %s against %s: %w", place, lockFile, err)
		}
		if slices.Contains(locked.Hashes, hash) {
			program, err := programIn(resolved, name)
			return Package{Program: program, Hash: hash}, err
		}
		const problem = "the provider in %s matches no h1: hash in %s, so it was not run: " +
			"delete that folder and run `terraform init`"
		unvouched = cmp.Or(unvouched, fmt.Errorf(problem, place, lockFile))
	}
	const absent = "%s has %s %s, which is not installed there or in the plugin cache: run `terraform init`"
	return Package{}, cmp.Or(unvouched, fmt.Errorf(absent, lockFile, name, locked.Version))
}

// stores yields the folders that may hold a root module's providers: its own, the caches, then the other modules'.
func (in *Installations) stores(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, store := range slices.Concat(in.storesIn(folder), in.caches()) {
			if !yield(store) {
				return
			}
		}
		for _, other := range in.Folders {
			for _, store := range in.storesIn(other) {
				if !yield(store) {
					return
				}
			}
		}
	}
}

func (in *Installations) storesIn(folder string) []string {
	stores := []string{filepath.Join(tfconfig.DataFolder(folder, in.Getenv("TF_DATA_DIR")), "providers")}
	const ofTerragrunt = ".terragrunt-cache/**/.terraform/providers"
	found, _ := doublestar.Glob(os.DirFS(folder), ofTerragrunt, doublestar.WithNoFollow()) // the pattern is valid
	for _, store := range found {
		stores = append(stores, filepath.Join(folder, store))
	}
	return stores
}

func (in *Installations) caches() []string {
	home := in.Getenv("HOME")
	named := []string{in.Getenv("TF_PLUGIN_CACHE_DIR"), in.Getenv("TG_PROVIDER_CACHE_DIR")}
	if home != "" {
		settings := cmp.Or(in.Getenv("TF_CLI_CONFIG_FILE"), filepath.Join(home, ".terraformrc"))
		named = append(named, os.Expand(tfconfig.CLISetting(settings, "plugin_cache_dir"), in.Getenv),
			filepath.Join(home, ".terraform.d", "plugin-cache"),
			filepath.Join(home, ".cache", "terragrunt", "providers"))
	}
	return slices.DeleteFunc(named, func(folder string) bool { return folder == "" })
}

func (in *Installations) hashOf(folder string) (hash string, err error) {
	if in.hashes == nil {
		in.hashes = map[string]string{}
	}
	if in.hashes[folder] == "" {
		in.hashes[folder], err = dirhash.HashDir(folder, "", dirhash.Hash1)
	}
	return in.hashes[folder], err
}

// Named returns the program at a path, or the provider of that name in an unpacked mirror there.
// Of a mirror's versions it takes the wanted one, and the newest only if none is wanted.
func Named(path, name, wantedVersion string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return filepath.Abs(path) // a bare name would be looked for on PATH
	}
	if program, err := programIn(path, name); err == nil {
		return program, nil
	}
	byVersion := map[string]string{}
	var newest string
	hosts, _ := os.ReadDir(path) // a folder that cannot be read has no provider
	for _, host := range hosts {
		folder := filepath.Join(path, host.Name(), "hashicorp", name)
		versions, _ := os.ReadDir(folder)
		for _, version := range versions {
			program, err := programIn(filepath.Join(folder, version.Name(), platform), name)
			if err != nil {
				continue
			}
			byVersion[version.Name()] = program
			if semver.Compare("v"+version.Name(), "v"+newest) > 0 {
				newest = version.Name()
			}
		}
	}
	program := byVersion[cmp.Or(wantedVersion, newest)]
	if program != "" {
		return program, nil
	}
	wanted := filepath.Join("HOST", "hashicorp", name, cmp.Or(wantedVersion, "VERSION"), platform)
	return "", fmt.Errorf("%s has no provider in %s: unpack it there, or name its program", path, wanted)
}

func programIn(folder, name string) (string, error) {
	entries, _ := os.ReadDir(folder) // one that cannot be read has none
	for _, entry := range entries {
		rest, isProvider := strings.CutPrefix(entry.Name(), "terraform-provider-"+name)
		isThisOne := rest == "" || rest == ".exe" || strings.HasPrefix(rest, "_")
		if isProvider && isThisOne && !entry.IsDir() && !strings.HasSuffix(rest, ".zip") {
			return filepath.Abs(filepath.Join(folder, entry.Name()))
		}
	}
	return "", errors.New(folder + " has no provider's program: run `terraform init`")
}
