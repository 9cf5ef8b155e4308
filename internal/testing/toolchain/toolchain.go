// Package toolchain installs the real programs that `make schemas`, `make e2e` and `make bench`
// run, and runs Terraform offline. It is no part of the driftscan binary.
package toolchain

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Install puts a conda-forge package, such as "terraform=1.15.5", in the user's cache folder, and returns its prefix.
func Install(spec string) (string, error) {
	return cached(spec, func(prefix string) *exec.Cmd {
		return exec.Command("micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", spec)
	})
}

// InstallGoProgram does the same for MODULE@VERSION, and returns the program's path.
func InstallGoProgram(spec string) (string, error) {
	prefix, err := cached(path.Base(spec), func(prefix string) *exec.Cmd {
		command := exec.Command("go", "install", spec)
		command.Env = append(os.Environ(), "GOBIN="+prefix)
		return command
	})
	name, _, _ := strings.Cut(path.Base(spec), "@")
	return filepath.Join(prefix, name), err
}

// InstallNodePackage does the same for an npm PACKAGE@VERSION, and returns the node_modules folder.
func InstallNodePackage(spec string) (string, error) {
	prefix, err := cached(spec, func(prefix string) *exec.Cmd {
		return exec.Command("npm", "install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", spec)
	})
	return filepath.Join(prefix, "node_modules"), err
}

// cached runs an installer unless it has succeeded before.
func cached(name string, installer func(prefix string) *exec.Cmd) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "driftscan", strings.NewReplacer("=", "-", "@", "-", "/", "-").Replace(name))
	installed := filepath.Join(prefix, ".installed")
	_, err = os.Stat(installed)
	if err == nil {
		return prefix, nil
	}
	command := installer(prefix)
	out, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("installing %s with %s, which must be on PATH: %w\n%s", name, command.Args[0], err, out)
	}
	return prefix, os.WriteFile(installed, nil, 0o600)
}

// BuildDriftscan builds the binary into a folder, and returns its path.
func BuildDriftscan(folder string) (string, error) {
	binary := filepath.Join(folder, "driftscan")
	out, err := exec.Command("go", "build", "-o", binary, "driftscan/cmd/driftscan").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building driftscan: %w\n%s", err, out)
	}
	return binary, nil
}
