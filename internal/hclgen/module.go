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

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/textio"
	"driftscan/internal/types/catalog"
)

// Module is the generated code.
type Module struct {
	Files []textio.File
	// Imports is the number of resources.
	Imports int
	// Counts has the number of resources in each file.
	Counts map[string]int
	// Remarks say what could not be expressed or read back.
	Remarks []string
	// Risks name the grants that let someone in.
	Risks []string
	// FirstPlan says for what the first plan shows updates, other than labels and their like.
	FirstPlan []string
	// SecretsFile has the values of the sensitive variables, if there are any.
	SecretsFile string
}

type generator struct {
	Target
	taken      map[string]bool
	references *references
	// around is for a block that joins a module alone.
	around Surroundings
	// projects has the reference for each project.
	projects  map[string]string
	variables []variable
	module    Module
}

// Generate returns the files for the objects, which are sorted, and of types that the target's provider has.
// imported has those whose types have no reader. The same objects give the same bytes.
func Generate(objects []catalog.Object, target Target, imported ...*Imported) (*Module, error) {
	g := &generator{Target: target, taken: map[string]bool{}, module: Module{Counts: map[string]int{}}}
	maps.Copy(g.taken, target.Taken)
	drafts := g.draftAll(objects, imported)
	g.references = newReferences(drafts)
	g.nameProjects(drafts)

	blocks, counts := map[string][][]byte{}, map[string]int{}
	var imports [][]byte
	for _, d := range drafts {
		file := d.ID.Type.Code.File
		g.remarkOnProviderProject(d)
		if d.Unplannable != "" {
			d.Remark("", "Commented out, since the provider cannot plan it as it is: "+d.Unplannable+
				". Change that live, then generate it again.")
			blocks[file] = append(blocks[file], commentedOut(g.resourceCode(d)))
		} else {
			blocks[file] = append(blocks[file], g.resourceCode(d))
			imports = append(imports, ImportBlock(d.address(), d.importID, ""))
			counts[file]++
		}
		g.summarize(d)
	}
	if !g.HasTerraformBlock {
		g.add("versions", ".tf", g.versions())
	}
	for _, file := range slices.Sorted(maps.Keys(blocks)) {
		g.module.Counts[g.add(file, ".tf", blocks[file]...)] = counts[file]
	}
	g.addProjectFile(drafts)
	g.module.Imports = len(imports)
	if len(imports) > 0 {
		g.add("imports", ".tf", imports...)
	}
	return &g.module, g.addSecrets()
}

// draftAll names and drafts every resource, in the order of the files.
func (g *generator) draftAll(objects []catalog.Object, imported []*Imported) []*draft {
	named := slices.Clone(objects)
	for _, one := range imported {
		named = append(named, one.object())
	}
	names := Names(named, g.taken)
	drafts := parallel.Map(objects, runtime.GOMAXPROCS(0), func(o catalog.Object) *draft {
		return newDraft(o, names[o.ID], g.Provider)
	})
	for _, one := range imported {
		drafts = append(drafts, importedDraft(one, names[one.ID], g.Provider))
	}
	slices.SortStableFunc(drafts, inFileOrder)
	return drafts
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

// inFileOrder puts a resource's children and grants right after it.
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
	if d.FirstPlan != "" && d.Unplannable == "" && !slices.Contains(g.module.FirstPlan, d.FirstPlan) {
		g.module.FirstPlan = append(g.module.FirstPlan, d.FirstPlan)
	}
	if d.risk != "" && d.Unplannable == "" {
		g.module.Risks = append(g.module.Risks, d.address()+" "+d.risk)
	}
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
			wouldHide := strings.EqualFold(existing, stem+".tofu") && name == stem+".tf"
			return wouldHide || strings.EqualFold(existing, name)
		})
	})
	file := textio.File{Name: name, Content: bytes.Join(blocks, []byte("\n")), Mode: 0o644}
	g.module.Files = append(g.module.Files, file)
	return name
}

func (g *generator) versions() []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("terraform", nil).Body()
	body.SetAttributeValue("required_version", cty.StringVal(">= 1.5")) // for import blocks
	body.AppendNewline()
	providers := body.AppendNewBlock("required_providers", nil).Body()
	providers.SetAttributeValue("google", cty.ObjectVal(map[string]cty.Value{
		"source": cty.StringVal("hashicorp/google"), "version": cty.StringVal(g.Provider.Constraint()),
	}))
	return file.Bytes()
}
