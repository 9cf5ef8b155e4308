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

// loadUnit reads the module that Terragrunt would put together: the source, the unit's files and the generated ones.
func (l *loader) loadUnit() (*Called, error) {
	source, working := l.placeUnit()
	pathOf := map[string]string{}
	if source == "" {
		source, l.LacksSource = l.Folder, true
		l.NotInstalled = append(l.NotInstalled, "the source of "+filepath.ToSlash(l.Folder))
	}
	for _, folder := range []string{source, l.Folder} {
		if err := listFolder(folder, pathOf); err != nil {
			return nil, fmt.Errorf("the source in its %s: %w", UnitFile, err)
		}
	}
	for _, file := range l.Unit.Generated {
		if !file.Yields || pathOf[file.Name] == "" {
			pathOf[file.Name] = filepath.Join(l.Folder, cacheFolder, file.Name)
			l.Files.provide(pathOf[file.Name], file.Text)
		}
	}
	if working != "" {
		l.DataFolder = DataFolder(working, "")
		if err := l.readManifest(working); err != nil {
			return nil, err
		}
	}
	module, err := moduleOf(pathOf, l.Files)
	if err != nil {
		return nil, err
	}
	l.paths = slices.Concat(module.paths, l.Unit.Paths)
	l.root = &Called{Module: module, Folder: source, calls: map[string]*Called{}, isInstalled: l.IsInstalled(source)}
	return l.root, l.loadCalls(l.root, "", "")
}
