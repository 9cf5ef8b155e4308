// Package tfconfig reads Terraform code, as far as that can be done without evaluating it. The eval package does that.
package tfconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
)

// Module is the code in one folder.
type Module struct {
	// Files has the names of all that is in the folder.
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
	declarations func() *Declarations
}

var topLevel = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"}, {Type: "import"}, {Type: "locals"},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}},
}}

// LoadModule reads the code in a folder.
func LoadModule(folder string) (*Module, error) { return loadModule(folder, NewFiles()) }

func loadModule(folder string, files *Files) (*Module, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	m := &Module{Blocks: map[string][]*hcl.Block{}, Locals: map[string]string{}}
	var originals, overrides []string
	shadowed := shadowedFiles(entries)
	for _, entry := range entries {
		m.Files = append(m.Files, entry.Name())
		name := strings.TrimSuffix(entry.Name(), ".json")
		extension := filepath.Ext(name)
		switch {
		case shadowed[entry.Name()]:
		case entry.IsDir() || name == "" || name[0] == '.' || extension != ".tf" && extension != ".tofu":
		case strings.HasSuffix("_"+name, "_override"+extension):
			overrides = append(overrides, entry.Name())
		default:
			originals = append(originals, entry.Name())
		}
	}
	for _, name := range slices.Concat(originals, overrides) {
		if err := m.addFile(files, filepath.Join(folder, name)); err != nil {
			return nil, err
		}
	}
	m.declarations = sync.OnceValue(func() *Declarations { return declare(m.bodies) })
	return m, nil
}

// shadowedFiles returns the names that OpenTofu passes over: main.tf beside main.tofu, and likewise in JSON.
func shadowedFiles(entries []os.DirEntry) map[string]bool {
	shadowed := map[string]bool{}
	for _, entry := range entries {
		for _, format := range []string{"", ".json"} {
			if stem, ok := strings.CutSuffix(entry.Name(), ".tofu"+format); ok && !entry.IsDir() {
				shadowed[stem+".tf"+format] = true
			}
		}
	}
	return shadowed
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
		default:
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
