package tfconfig

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/hashicorp/hcl/v2"

	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/textio"
)

// CLIToken returns the token that a CLI configuration or credentials file has for a host, or "".
func CLIToken(path, host string) string {
	return labelledArgument(path, "credentials", "token", func(label string) bool { return label == host })
}

// LockedProvider returns the version of the Google provider in a folder's lock file, or "".
func LockedProvider(folder string) string {
	return lockedVersion(folder, func(source string) bool { return strings.HasSuffix(source, "/hashicorp/google") })
}

// CheckLockFile returns an error if a folder has a lock file that cannot be read, as after a merge with conflicts.
func CheckLockFile(folder string) error {
	_, err := newFiles().body(filepath.Join(folder, LockFile))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

func lockedVersion(folder string, wanted func(source string) bool) string {
	return labelledArgument(filepath.Join(folder, LockFile), "provider", "version", wanted)
}

func labelledArgument(path, blockType, name string, wanted func(label string) bool) string {
	body, err := newFiles().body(path)
	if err != nil {
		return ""
	}
	header := hcl.BlockHeaderSchema{Type: blockType, LabelNames: []string{"label"}}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header}})
	for _, block := range content.Blocks {
		if wanted(block.Labels[0]) {
			return literalArgument(block, name)
		}
	}
	return ""
}

// CLI says how to run Terraform or OpenTofu on one state. Its zero value is Terraform in the working folder.
type CLI struct {
	Tofu bool
	// Folder is the root module's, if that is known.
	Folder string
	// Workspace is the state's, if it has to be named.
	Workspace string
}

// Program returns the name of the executable.
func (c CLI) Program() string {
	if c.Tofu {
		return "tofu"
	}
	return "terraform"
}

// CLIFor returns how to run commands on a state. config is its code, or nil.
func CLIFor(state *tfstate.State, config *Config, getenv func(string) string) CLI {
	folder, workspace := placeOf(state.Source)
	if config != nil {
		folder = config.Folder
	} else if !HasCode(folder) {
		folder = "."
	}
	dataFolder := DataFolder(folder, getenv)
	selected, _ := textio.ReadFile(filepath.Join(dataFolder, "environment"), maxFileSize) // none is the default
	current := cmp.Or(getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
	if workspace == "default" && current == "default" {
		workspace = ""
	}
	return CLI{Tofu: UsesTofu(folder, state.ByTofu), Folder: folder, Workspace: workspace}
}

var (
	localWorkspace  = regexp.MustCompile(`^(.*/)?terraform\.tfstate\.d/([^/]+)/terraform\.tfstate$`)
	remoteWorkspace = regexp.MustCompile(
		`^gs://.*/([^/]+)\.tfstate$|^s3://[^/]+/env:/([^/]+)/|^azblob://.*env:([^/]+)$`)
)

// placeOf reads a state's folder and workspace from where a backend would put it. Either is "" if that does not tell.
func placeOf(source string) (folder, workspace string) {
	match := remoteWorkspace.FindStringSubmatch(source)
	if match != nil {
		if path.Base(source) == "terraform.tfstate" && match[1] != "" { // a copy, not a workspace of that name
			return "", ""
		}
		return "", cmp.Or(match[1:]...)
	}
	if strings.Contains(source, "://") {
		return "", ""
	}
	match = localWorkspace.FindStringSubmatch(source)
	if match != nil {
		return filepath.Clean(match[1]), match[2]
	}
	if path.Base(source) == "terraform.tfstate" {
		return filepath.Dir(source), "default"
	}
	return "", ""
}

// UsesTofu reports whether a folder is OpenTofu's, by its files or its lock file.
// If they do not tell, it returns otherwise.
func UsesTofu(folder string, otherwise bool) bool {
	lockedFrom := func(host string) bool {
		return lockedVersion(folder, func(source string) bool { return strings.Contains(source, host) }) != ""
	}
	switch {
	case hasFiles(folder, ".tofu"), lockedFrom("opentofu.org/"):
		return true
	case lockedFrom("terraform.io/"):
		return false
	default:
		return otherwise
	}
}

// hasFiles reports whether a folder has code with one of the extensions, be it in JSON.
func hasFiles(folder string, extensions ...string) bool {
	entries, _ := os.ReadDir(folder) // one that cannot be read has none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return !entry.IsDir() && slices.Contains(extensions, filepath.Ext(strings.TrimSuffix(entry.Name(), ".json")))
	})
}

// IsInitialized reports whether a folder has code, and `terraform init` has run in it.
func IsInitialized(folder string, getenv func(string) string) bool {
	_, err := os.Stat(DataFolder(folder, getenv))
	return err == nil && HasCode(folder)
}

// DataFolder returns where `terraform init` keeps what it finds out about a folder.
func DataFolder(folder string, getenv func(string) string) string {
	dataFolder := cmp.Or(getenv("TF_DATA_DIR"), ".terraform")
	if filepath.IsAbs(dataFolder) {
		return dataFolder
	}
	return filepath.Join(folder, dataFolder)
}

// HasCode reports whether a folder has Terraform's or OpenTofu's files.
func HasCode(folder string) bool { return hasFiles(folder, ".tf", ".tofu") }
