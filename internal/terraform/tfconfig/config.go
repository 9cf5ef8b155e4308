package tfconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/textio"
	"driftscan/internal/value"
)

// Config is a root module with the modules that it calls.
type Config struct {
	Folder string
	// States is a glob of the states that it is the code of, if the user said.
	States string
	// Warnings name the modules that could not be followed.
	Warnings []string

	resources map[string]*Resource // by address without keys
	installed map[string]string    // "a.b" -> folder
	modules   map[string]*Module   // by folder
}

// Load reads a root module, its local modules, and those that `terraform init` has installed in dataFolder.
func Load(folder, dataFolder string) (*Config, error) {
	c := &Config{Folder: folder, resources: map[string]*Resource{}, installed: map[string]string{}, modules: map[string]*Module{}}
	if !filepath.IsAbs(dataFolder) {
		dataFolder = filepath.Join(folder, dataFolder)
	}
	err := c.readManifest(filepath.Join(dataFolder, "modules", "modules.json"))
	if err == nil {
		err = c.addModule(folder, nil)
	}
	if err == nil && len(c.modules[folder].Blocks) == 0 {
		err = errors.New("it has no Terraform code with resources or modules: name the root module's folder")
	}
	if err != nil {
		return nil, fmt.Errorf("--config %s: %w", folder, err)
	}
	return c, nil
}

func (c *Config) readManifest(path string) error {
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
			folder = filepath.Join(c.Folder, folder)
		}
		c.installed[module.Get("Key").Text()] = folder
	}
	return nil
}

// addModule takes a module that is reached through the given calls.
func (c *Config) addModule(folder string, calls []call) error {
	if slices.ContainsFunc(calls, func(earlier call) bool { return earlier.from == folder }) {
		return fmt.Errorf("the module in %s calls itself", folder)
	}
	if c.modules[folder] == nil {
		module, err := LoadModule(folder)
		if err != nil {
			return err
		}
		c.modules[folder] = module
	}
	var prefix, key string
	for _, call := range calls {
		prefix, key = prefix+"module."+call.name+".", key+call.name+"."
	}
	blocks := c.modules[folder].Blocks
	for _, address := range slices.Sorted(maps.Keys(blocks)) {
		name, isCall := strings.CutPrefix(address, "module.")
		if !isCall {
			c.resources[prefix+address] = &Resource{blocks: blocks[address]}
			continue
		}
		child := c.installed[key+name]
		if source := literalArgument(blocks[address][0], "source"); strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
			child = filepath.Join(folder, filepath.FromSlash(source))
		}
		var err error
		if child != "" {
			err = c.addModule(child, append(slices.Clip(calls), call{name, folder}))
		}
		if child == "" || errors.Is(err, fs.ErrNotExist) {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s%s is not installed, so its findings have no line: run `terraform init` in %s", prefix, address, c.Folder))
		} else if err != nil {
			return err
		}
	}
	return nil
}

type call struct{ name, from string }

// find returns the block at an instance's address, unless it plainly names another resource.
func (c *Config) find(instance *tfstate.Instance) *Resource {
	r := c.resources[tfstate.BlockAddress(instance.Address)]
	if r == nil {
		return nil
	}
	if names := instance.ID.Arguments(); len(r.blocks) == 1 && !instance.ID.Type.IsGrant() {
		if written := literalArgument(r.blocks[0], names[0].Name); written != "" && written != names[0].Value {
			return nil
		}
	}
	return &Resource{blocks: r.blocks, of: instance.ID.Type}
}
