// Package hclgen writes live resources as a Terraform module that imports them and plans no change.
package hclgen

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/catalog"
	"driftscan/internal/parallel"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/textio"
)

// Target is the module that the code is to join. Its zero value, with a provider, is a new one.
type Target struct {
	Provider schema.Provider
	// Taken has the addresses in use, those of variables ("var.NAME") too.
	Taken map[string]bool
	// Files has the names of the folder's files.
	Files             []string
	HasTerraformBlock bool

	imports   map[string]bool
	gitignore string
}

// Module is the generated code.
type Module struct {
	Files []textio.File
	// Imports is the number of resources.
	Imports int
	// Counts has the number of resources in each file.
	Counts map[string]int
	// Remarks say what could not be expressed or read back.
	Remarks []string
	// SecretsFile has the values of the sensitive variables, if there are any.
	SecretsFile string
}

type generator struct {
	Target
	taken     map[string]bool
	names     map[catalog.ID]string
	variables []variable
	module    Module
}

// Generate returns the files for the objects, which are sorted. The same objects give the same bytes.
func Generate(objects []catalog.Object, target Target) (*Module, error) {
	g := &generator{Target: target, taken: map[string]bool{}, module: Module{Counts: map[string]int{}}}
	maps.Copy(g.taken, target.Taken)
	g.names = Names(objects, g.taken)
	drafts := parallel.Map(objects, runtime.GOMAXPROCS(0), func(o catalog.Object) *draft { return newDraft(o, g.names[o.ID], g.Provider) })
	slices.SortStableFunc(drafts, inFileOrder)

	families, counts := map[string][][]byte{}, map[string]int{}
	var imports [][]byte
	for _, d := range drafts {
		family := d.ID.Type.Code.File
		if d.Unplannable != "" {
			d.Remark("", "Commented out, since the provider cannot plan it as it is: "+d.Unplannable+". Change that live, then generate it again.")
			families[family] = append(families[family], commentedOut(g.resourceCode(d)))
			delete(g.names, d.ID) // its children come after it, and must name it literally
		} else {
			families[family] = append(families[family], g.resourceCode(d))
			imports = append(imports, ImportBlock(d.ID, d.name))
			counts[family]++
		}
		g.summarize(d)
	}
	if !g.HasTerraformBlock {
		g.add("versions", ".tf", g.versions())
	}
	for _, family := range slices.Sorted(maps.Keys(families)) {
		g.module.Counts[g.add(family, ".tf", families[family]...)] = counts[family]
	}
	if g.module.Imports = len(imports); len(imports) > 0 {
		g.add("imports", ".tf", imports...)
	}
	return &g.module, g.addSecrets()
}

func commentedOut(code []byte) []byte {
	var out []byte
	for line := range bytes.Lines(code) {
		if line[0] != '#' {
			line = append(bytes.TrimSpace(append([]byte("# "), line...)), '\n')
		}
		out = append(out, line...)
	}
	return out
}

// inFileOrder puts a cluster's pools right after it, and a router's NATs.
func inFileOrder(a, b *draft) int {
	head := func(id catalog.ID) catalog.ID {
		if id.Type.Parent != nil && id.Type.Parent.Code.File == id.Type.Code.File {
			return id.ParentID()
		}
		return id
	}
	return cmp.Or(cmp.Compare(a.ID.Type.Code.File, b.ID.Type.Code.File), catalog.Compare(head(a.ID), head(b.ID)))
}

func (g *generator) summarize(d *draft) {
	for _, r := range d.Remarks {
		if !r.Routine {
			g.module.Remarks = append(g.module.Remarks, d.address()+": "+r.Text)
		}
	}
	for _, r := range d.Ignored {
		g.module.Remarks = append(g.module.Remarks, fmt.Sprintf("%s: ignore_changes has %s.", d.address(), r.Path))
	}
}

// add makes a file of blocks, under a name that the folder does not have, in any case of letters.
func (g *generator) add(stem, extension string, blocks ...[]byte) string {
	name := unique(stem, extension, func(name string) bool {
		return slices.ContainsFunc(g.Files, func(existing string) bool {
			return strings.EqualFold(existing, name) || strings.EqualFold(existing, stem+".tofu") && name == stem+".tf" // which would hide it
		})
	})
	g.module.Files = append(g.module.Files, textio.File{Name: name, Content: bytes.Join(blocks, []byte("\n")), Mode: 0o644})
	return name
}

// ImportBlock returns the block that imports a resource under a name.
func ImportBlock(id catalog.ID, name string) []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("import", nil).Body()
	body.SetAttributeRaw("to", reference(id.Type.Name, name))
	body.SetAttributeValue("id", cty.StringVal(id.ImportID()))
	return file.Bytes()
}

func (g *generator) versions() []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("terraform", nil).Body()
	body.SetAttributeValue("required_version", cty.StringVal(">= 1.5")) // for import blocks
	body.AppendNewline()
	body.AppendNewBlock("required_providers", nil).Body().SetAttributeValue("google", cty.ObjectVal(map[string]cty.Value{
		"source": cty.StringVal("hashicorp/google"), "version": cty.StringVal(g.Provider.Constraint()),
	}))
	return file.Bytes()
}

func (g *generator) addSecrets() error {
	if len(g.variables) == 0 {
		return nil
	}
	var declarations [][]byte
	values := hclwrite.NewEmptyFile()
	values.Body().AppendUnstructuredTokens(comment("Live values that look like secrets. Never commit this file."))
	for _, v := range g.variables {
		file := hclwrite.NewEmptyFile()
		body := file.Body().AppendNewBlock("variable", []string{v.name}).Body()
		body.SetAttributeValue("description", cty.StringVal(v.description))
		body.SetAttributeRaw("type", hclwrite.TokensForIdentifier("string"))
		body.SetAttributeValue("sensitive", cty.True)
		declarations = append(declarations, file.Bytes())
		appendArgument(values.Body(), hclwrite.TokensForIdentifier(v.name), literal(v.value))
	}
	g.add("variables", ".tf", declarations...)
	g.module.SecretsFile = g.add("secrets", ".auto.tfvars", values.Bytes())
	g.module.Files[len(g.module.Files)-1].Mode = 0o600
	return g.keepOutOfGit(g.module.SecretsFile)
}

// keepOutOfGit ignores that one file, since a pattern could hide the user's own.
func (g *generator) keepOutOfGit(name string) error {
	rule := "/" + name
	if !slices.Contains(g.Files, ".gitignore") {
		g.add(".gitignore", "", []byte("# Secret values\n"+rule+"\n"))
	} else if !g.gitIgnores(name) {
		return fmt.Errorf("the folder's .gitignore does not cover %s, which is to hold secrets: "+
			"add the line %s to it, and run again", name, rule)
	}
	return nil
}
