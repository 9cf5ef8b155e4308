package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"
)

// install puts a made-up provider into a store, and returns its hash.
func install(t *testing.T, store, content string) string {
	t.Helper()
	folder := filepath.Join(store, "registry.terraform.io/hashicorp/google/7.1.0", platform)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(folder, "terraform-provider-google_v7.1.0")
	if err := os.WriteFile(program, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	hash, err := dirhash.HashDir(folder, "", dirhash.Hash1)
	if err != nil {
		t.Fatal(err)
	}
	return hash
}

func TestAStacksProviderIsWhereverItsLockFileVouchesForOne(t *testing.T) {
	for name, store := range map[string]string{
		"its own":         "own/.terraform/providers",
		"Terragrunt's":    "own/.terragrunt-cache/a/b/app/.terraform/providers",
		"the cache":       "cache",
		"another stack's": "other/.terraform/providers",
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			install(t, "own/.terraform/providers", "tampered with")
			const lock = `provider "registry.terraform.io/hashicorp/google" {
				version = "7.1.0"
				hashes = [%q]
			}`
			content := fmt.Sprintf(lock, install(t, store, "genuine"))
			if err := os.WriteFile("own/.terraform.lock.hcl", []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			getenv := func(name string) string { return map[string]string{"TF_PLUGIN_CACHE_DIR": "cache"}[name] }
			found, err := (&Installations{Folders: []string{"own", "other"}, Getenv: getenv}).Find("own", "google")
			if err != nil || !strings.Contains(filepath.ToSlash(found.Program), "/"+store+"/") {
				t.Errorf("got %s, %v", found.Program, err)
			}
			install(t, store, "tampered with too")
			_, err = (&Installations{Folders: []string{"own", "other"}, Getenv: getenv}).Find("own", "google")
			if !strings.Contains(fmt.Sprint(err), "matches no h1: hash") {
				t.Errorf("a provider with another hash gives %v", err)
			}
		})
	}
}
