package hclgen

import (
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Surroundings are what a module offers to a block that joins it.
type Surroundings struct {
	Provider schema.Provider
	// Refer returns the reference to a resource whose attribute has a text, or "". candidate is TYPE.ATTRIBUTE.
	Refer func(candidate, text string) string
	// Types are those of the module's resources.
	Types []string
	// Project is how the module spells the resource's project, or "".
	Project string
	// HasProject is set if the provider's project is the resource's, and the module's blocks leave it out.
	HasProject bool
	// DefaultLabels are those of the provider's block.
	DefaultLabels value.Value
	// Count is the condition under which the resource exists, or "".
	Count string
}

// Lone returns one resource's block for a module that exists, or else why it can have none.
func Lone(o catalog.Object, name string, around Surroundings) (code, whyNot string) {
	d := newDraft(o, name, around.Provider)
	d.dropDefaultLabels(around.DefaultLabels)
	return lone(d, around)
}

// dropDefaultLabels leaves to the provider's block the labels that it gives the same values.
func (d *draft) dropDefaultLabels(defaults value.Value) {
	path := d.ID.Type.Labels
	if !d.Schema.Has("terraform_labels") || !d.At(path).Exists() {
		return
	}
	own := d.At(path)
	d.DropKeys(path, func(key string) bool {
		return defaults.Get(key).IsSet() && defaults.Get(key).Text() == own.Get(key).Text()
	})
	if len(d.At(path).Members()) == 0 {
		d.Drop(path)
	}
}

// Lone is the function of that name for a resource whose type has no reader.
func (i *Imported) Lone(name string, around Surroundings) (code, whyNot string) {
	return lone(importedDraft(i, name, around.Provider), around)
}

func lone(d *draft, around Surroundings) (code, whyNot string) {
	if d.Unplannable != "" {
		return "", "the provider cannot plan it as it is: " + d.Unplannable
	}
	g := &generator{taken: map[string]bool{}, around: around, references: newReferences(nil)}
	g.references.outside = around.Refer
	for _, typeName := range around.Types {
		g.references.byType[typeName] = nil // so that findByName asks about the type
	}
	if around.Project != "" {
		g.projects = map[string]string{d.ID.Container: around.Project}
	}
	code = string(g.resourceCode(d))
	if len(g.variables) > 0 {
		return "", "it holds a secret, which `driftscan generate` makes a variable of"
	}
	return code, ""
}

func (g *generator) writeCount(body *hclwrite.Body) {
	if g.around.Count != "" {
		body.SetAttributeRaw("count", hclwrite.TokensForIdentifier(g.around.Count+" ? 1 : 0"))
		body.AppendNewline()
	}
}
