package tfconfig

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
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

// loader reads the modules of one configuration.
type loader struct {
	*Config
	installed map[string]string  // "a.b" -> folder
	modules   map[string]*Module // by folder
	called    map[callSite]*Called
	// callers are the folders on the way to the module that is being read.
	callers map[string]bool
	// hasInstalled has the keys, with a dot after each, below which a module is installed.
	hasInstalled map[string]bool
}

// callSite has a key only if installed modules below it make it differ from other calls of the folder.
type callSite struct{ folder, key string }

// ErrNoCode is for a folder that cannot be a root module.
var ErrNoCode = errors.New("it has no Terraform code with resources or modules: name the root module's folder")

// Load reads a root module, its local modules, and those that `terraform init` has installed.
// dataFolder is TF_DATA_DIR's value. Root modules that are read from the same files parse a shared module once.
func (f *Files) Load(folder, dataFolder string) (*Config, error) {
	unit, err := f.unitIn(folder)
	if err != nil {
		return nil, fmt.Errorf("--config %s: %w", folder, err)
	}
	return read(&Config{Folder: folder, DataFolder: DataFolder(folder, dataFolder), Files: f, Unit: unit})
}

// From reads the configuration again, from other files.
func (c *Config) From(files *Files) (*Config, error) {
	return read(&Config{Folder: c.Folder, States: c.States, DataFolder: c.DataFolder, Files: files, Unit: c.Unit})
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

func read(c *Config) (*Config, error) {
	c.Versions = lockedVersions(c.Folder)
	folder := c.Folder
	l := loader{
		Config: c, installed: map[string]string{}, modules: map[string]*Module{},
		called: map[callSite]*Called{}, callers: map[string]bool{}, hasInstalled: map[string]bool{},
	}
	var err error
	if c.Unit != nil {
		c.root, err = l.loadUnit()
	} else if err = l.readManifest(folder); err == nil {
		c.root, err = l.load(folder, "", "")
	}
	if err == nil && len(c.root.Blocks) == 0 && !c.LacksCode() {
		err = ErrNoCode
	}
	if err != nil {
		return nil, fmt.Errorf("--config %s: %w", folder, err)
	}
	return c, nil
}

// readManifest takes the folder in which `init` has run.
func (l *loader) readManifest(working string) error {
	path := filepath.Join(l.DataFolder, "modules", "modules.json")
	content, err := textio.ReadFile(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	manifest, parseErr := value.Parse(content)
	if err != nil || parseErr != nil {
		return fmt.Errorf("%s cannot be read: run `terraform init`", path)
	}
	for _, module := range manifest.Get("Modules").Items() {
		folder := filepath.FromSlash(module.Get("Dir").Text())
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(working, folder)
		}
		key := module.Get("Key").Text()
		l.installed[key] = folder
		for i, character := range key {
			if character == '.' {
				l.hasInstalled[key[:i+1]] = true
			}
		}
	}
	return nil
}

// load reads the module in a folder. prefix starts its addresses, and key its calls' keys in the manifest.
func (l *loader) load(folder, prefix, key string) (*Called, error) {
	site := callSite{folder: folder}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		site.folder = resolved
	}
	if l.hasInstalled[key] {
		site.key = key
	}
	if l.callers[site.folder] {
		return nil, fmt.Errorf("the module in %s calls itself", folder)
	}
	known := l.called[site]
	if known != nil {
		return known, nil
	}
	if l.modules[site.folder] == nil {
		module, err := loadModule(folder, l.Files)
		if err != nil {
			return nil, err
		}
		l.modules[site.folder] = module
		l.paths = append(l.paths, module.paths...)
	}
	l.callers[site.folder] = true
	defer delete(l.callers, site.folder)

	module := &Called{Module: l.modules[site.folder], Folder: folder, calls: map[string]*Called{}}
	module.isInstalled = l.IsInstalled(folder)
	if err := l.loadCalls(module, prefix, key); err != nil {
		return nil, err
	}
	l.called[site] = module
	return module, nil
}

// loadCalls notes each call whose module is not installed.
func (l *loader) loadCalls(module *Called, prefix, key string) error {
	for _, address := range slices.Sorted(maps.Keys(module.Blocks)) {
		name, isCall := strings.CutPrefix(address, "module.")
		if !isCall {
			continue
		}
		err := fs.ErrNotExist
		var child *Called
		source := l.folderOf(module.Blocks[address], module, key+name)
		if source != "" {
			child, err = l.load(source, prefix+address+".", key+name+".")
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			l.NotInstalled = append(l.NotInstalled, prefix+address)
		case err != nil:
			return err
		default:
			module.calls[name] = child
		}
	}
	return nil
}

// folderOf returns where the code of a module call is, or "". An override may give it another source.
func (l *loader) folderOf(call []*hcl.Block, from *Called, key string) string {
	source := ""
	for _, block := range call {
		source = cmp.Or(literalArgument(block, "source"), source)
	}
	switch {
	case !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../"):
		return l.installed[key]
	case from == l.root:
		return l.Locate(source)
	default:
		return filepath.Join(from.Folder, filepath.FromSlash(source))
	}
}
