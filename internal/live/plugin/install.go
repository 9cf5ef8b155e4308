package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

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

// Installed returns a root module's provider of a name such as "google", if its lock file vouches for it.
// dataFolder is TF_DATA_DIR's value.
func Installed(folder, dataFolder, name string) (Package, error) {
	lockFile := filepath.Join(folder, tfconfig.LockFile)
	locked, found := tfconfig.Locked(folder, name)
	if !found {
		const problem = "%s is missing or has no provider hashicorp/%s: " +
			"run `terraform init` there, or name the root module with --config"
		return Package{}, fmt.Errorf(problem, lockFile, name)
	}
	providers := filepath.Join(tfconfig.DataFolder(folder, dataFolder), "providers")
	place := filepath.Join(providers, locked.Source, locked.Version, platform)
	resolved, err := filepath.EvalSymlinks(place) // a cache or a mirror is linked to
	if err != nil {
		return Package{}, fmt.Errorf("%s has %s %s, which is not installed in %s: run `terraform init`",
			lockFile, name, locked.Version, place)
	}
	hash, err := dirhash.HashDir(resolved, "", dirhash.Hash1)
	if err != nil {
		return Package{}, fmt.Errorf("checking %s against %s: %w", place, lockFile, err)
	}
	if !slices.Contains(locked.Hashes, hash) {
		const problem = "the provider in %s matches no h1: hash in %s, so it was not run: " +
			"delete that folder and run `terraform init`"
		return Package{}, fmt.Errorf(problem, place, lockFile)
	}
	program, err := programIn(resolved, name)
	return Package{Program: program, Hash: hash}, err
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
