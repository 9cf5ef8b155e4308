package tfconfig

import (
	"path/filepath"
	"strings"
)

// Config is a root module with the modules that it calls.
type Config struct {
	Folder string
	// States is a glob of the states that it is the code of, if the user said.
	States string
	// InBackend has globs of the states that its backend holds, if that is known.
	InBackend []string
	// IsFound marks one that a search found, and nobody named.
	IsFound bool
	// NotInstalled has the addresses of the calls whose modules are not there.
	NotInstalled []string
	// Unit is nil unless the folder is a Terragrunt unit. LacksSource is set if that one's module is not there.
	Unit        *Unit
	LacksSource bool

	// Files has the text that it was read from.
	Files *Files
	// DataFolder is where `terraform init` installs modules.
	DataFolder string
	// Versions has those of the providers in the lock file, by name.
	Versions map[string]string

	root  *Called
	paths []string
}

// Called is a module with those that it calls. Calls that lead to the same code share one,
// since a few folders that each call the next twice make billions of addresses.
type Called struct {
	*Module
	Folder string
	calls  map[string]*Called
	// isInstalled marks one that `terraform init` fetched.
	isInstalled bool
}

// Paths returns the files that the code of the root module, and of those that it calls, was read from.
func (c *Config) Paths() []string { return c.paths }

// Root returns the root module.
func (c *Config) Root() *Called { return c.root }

// Call returns the module that a call of this name leads to, or nil if that is not installed.
func (m *Called) Call(name string) *Called { return m.calls[name] }

// IsInstalled reports whether a file is part of a module that `terraform init` fetched, or is Terragrunt's copy,
// and so not the user's own.
func (c *Config) IsInstalled(path string) bool {
	if c.Unit != nil && isTerragruntsCopy(Absolute(path)) {
		return true
	}
	dataFolder, _ := filepath.Abs(c.DataFolder) // only a working folder that is gone fails
	path, _ = filepath.Abs(path)
	return strings.HasPrefix(path, dataFolder+string(filepath.Separator))
}
