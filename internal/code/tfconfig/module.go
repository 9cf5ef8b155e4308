// Package tfconfig reads Terraform code, as far as that can be done without evaluating it. The eval package does that.
package tfconfig

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
)

// Module is the code in one folder.
type Module struct {
	// Files has the names of all that is in the folder, in order.
	Files             []string
	HasTerraformBlock bool
	// Blocks has resources, variables ("var.NAME") and module calls ("module.NAME") by address.
	// Those of override files follow the original.
	Blocks map[string][]*hcl.Block
	// Imports has the ids that import blocks name.
	Imports []string
	// Locals has the local values, with the text of those that are plain strings.
	Locals map[string]string
	// HasCode is set if there is any Terraform file.
	HasCode bool
	// ProviderHasProject is set if the default Google provider is given a project.
	ProviderHasProject bool

	// bodies has the files' code, with the override files last.
	bodies       []hcl.Body
	paths        []string
	pathOf       map[string]string
	declarations func() *Declarations
}

var topLevel = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"}, {Type: "import"}, {Type: "locals"}, {Type: "moved"}, {Type: "removed"},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}},
}}

// LoadModule reads the code in a folder.
func LoadModule(folder string) (*Module, error) { return loadModule(folder, NewFiles()) }

func loadModule(folder string, files *Files) (*Module, error) {
	pathOf := map[string]string{}
	if err := listFolder(folder, pathOf); err != nil {
		return nil, err
	}
	return moduleOf(pathOf, files)
}

// listFolder adds the paths of a folder's files by their names. A folder in it has no path.
func listFolder(folder string, pathOf map[string]string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		pathOf[entry.Name()] = ""
		if !entry.IsDir() {
			pathOf[entry.Name()] = filepath.Join(folder, entry.Name())
		}
	}
	return err
}

func moduleOf(pathOf map[string]string, files *Files) (*Module, error) {
	m := &Module{Blocks: map[string][]*hcl.Block{}, Locals: map[string]string{}, pathOf: pathOf}
	m.Files = slices.Sorted(maps.Keys(pathOf))
	var originals, overrides []string
	for _, file := range m.Files {
		name := strings.TrimSuffix(file, ".json")
		extension := filepath.Ext(name)
		// OpenTofu passes over main.tf beside main.tofu, and likewise in JSON.
		isShadowed := extension == ".tf" && pathOf[strings.TrimSuffix(name, ".tf")+".tofu"+file[len(name):]] != ""
		switch {
		case isShadowed, pathOf[file] == "", name == "" || name[0] == '.':
		case extension != ".tf" && extension != ".tofu":
		case strings.HasSuffix("_"+name, "_override"+extension):
			overrides = append(overrides, pathOf[file])
		default:
			originals = append(originals, pathOf[file])
		}
	}
	for _, path := range slices.Concat(originals, overrides) {
		if err := m.addFile(files, path); err != nil {
			return nil, err
		}
	}
	m.declarations = sync.OnceValue(func() *Declarations { return declare(m.bodies) })
	return m, nil
}

func (m *Module) addFile(files *Files, path string) error {
	body, err := files.body(path)
	if err != nil {
		return err
	}
	content, _, problems := body.PartialContent(topLevel)
	if err := firstProblem(problems); err != nil {
		return err
	}
	m.HasCode = true
	m.bodies, m.paths = append(m.bodies, body), append(m.paths, path)
	for _, block := range content.Blocks {
		address := strings.Join(block.Labels, ".")
		switch block.Type {
		case "terraform":
			m.HasTerraformBlock = true
		case "import":
			m.Imports = append(m.Imports, literalArgument(block, "id"))
		case "locals":
			locals, _ := block.Body.JustAttributes() // Terraform refuses a block in it
			for name, local := range locals {
				m.Locals[name] = constant(local.Expr)
			}
		case "provider":
			if address == "google" && argument(block.Body, "alias") == nil && argument(block.Body, "project") != nil {
				m.ProviderHasProject = true
			}
		case "resource":
			m.Blocks[address] = append(m.Blocks[address], block)
		case "variable":
			m.Blocks["var."+address] = append(m.Blocks["var."+address], block)
		case "module":
			m.Blocks["module."+address] = append(m.Blocks["module."+address], block)
		}
	}
	return nil
}

func argument(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// literalArgument returns an argument that is a plain string, or "".
func literalArgument(block *hcl.Block, name string) string {
	found := argument(block.Body, name)
	if found != nil {
		return constant(found.Expr)
	}
	return ""
}
