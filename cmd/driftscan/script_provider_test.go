package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/sumdb/dirhash"

	"driftscan/internal/testing/plugintest"
)

// provider install installs the fake provider as `terraform init` would, in the folder $INSTALLED.
// provider processes prints how many of its processes were started, and how many still run.
func provider(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "processes" {
		started, running := plugintest.Processes(ts.Getenv("WORK"))
		fmt.Fprintf(ts.Stdout(), "started %d, running %d\n", started, running)
		return
	}
	const source, name = "registry.example/hashicorp/google", "terraform-provider-google"
	folder := ts.MkAbs(filepath.Join(".terraform/providers", source, "7.0.0", runtime.GOOS+"_"+runtime.GOARCH))
	program, err := exec.LookPath(name)
	ts.Check(errors.Join(err, os.MkdirAll(folder, 0o750), os.Symlink(program, filepath.Join(folder, name))))
	hash, err := dirhash.HashDir(folder, "", dirhash.Hash1)
	lock := fmt.Appendf(nil, "provider %q {\n  version = \"7.0.0\"\n  hashes = [%q]\n}\n", source, hash)
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(".terraform.lock.hcl"), lock, 0o600)))
	ts.Setenv("INSTALLED", folder)
	ts.Setenv(plugintest.FolderVariable, ts.Getenv("WORK"))
}
