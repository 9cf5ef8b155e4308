package tfconfig

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// LockFile is where a root module records the providers that it has chosen.
const LockFile = ".terraform.lock.hcl"

// Lock is a provider's entry in a lock file.
type Lock struct {
	// Source is HOST/hashicorp/NAME.
	Source, Version string
	Hashes          []string
}

// Locked returns a folder's entry for one of HashiCorp's providers, from whichever registry.
func Locked(folder, name string) (Lock, bool) {
	for _, lock := range locksIn(folder) {
		if strings.HasSuffix(lock.Source, "/hashicorp/"+name) {
			return lock, true
		}
	}
	return Lock{}, false
}

// LockedProvider returns the version of the Google provider in a folder's lock file, or "".
func LockedProvider(folder string) string {
	lock, _ := Locked(folder, "google")
	return lock.Version
}

// CheckLockFile returns an error if a folder has a lock file that cannot be read, as after a merge with conflicts.
func CheckLockFile(folder string) error {
	_, err := NewFiles().body(filepath.Join(folder, LockFile))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

func lockedVersions(folder string) map[string]string {
	versions := map[string]string{}
	for _, lock := range locksIn(folder) {
		versions[path.Base(lock.Source)] = lock.Version
	}
	return versions
}

func locksIn(folder string) []Lock {
	var locks []Lock
	for _, block := range labelledBlocks(filepath.Join(folder, LockFile), "provider") {
		lock := Lock{Source: block.Labels[0], Version: literalArgument(block, "version"), Hashes: hashesIn(block)}
		locks = append(locks, lock)
	}
	return locks
}

// hashesIn leaves out what is malformed, which vouches for nothing.
func hashesIn(block *hcl.Block) []string {
	arguments, _ := block.Body.JustAttributes()
	if arguments["hashes"] == nil {
		return nil
	}
	var hashes []string
	items, _ := hcl.ExprList(arguments["hashes"].Expr)
	for _, item := range items {
		hash, problems := item.Value(nil)
		if !problems.HasErrors() && hash.Type() == cty.String && !hash.IsNull() {
			hashes = append(hashes, hash.AsString())
		}
	}
	return hashes
}
