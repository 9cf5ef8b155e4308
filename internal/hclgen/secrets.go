package hclgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/secrecy"
)

// variable is a secret that the code takes as input.
type variable struct {
	name, description string
	value             value.Value
}

// secretIn returns a variable for a text that holds a secret, or nil. key names it in a map, or after a flag.
func (g *generator) secretIn(d *draft, field *schema.Field, key, text string) hclwrite.Tokens {
	start, isSecret := secrecy.Rules{Type: d.ID.Type}.Find(field, key, text)
	switch {
	case !isSecret:
		return nil
	case start > 0:
		header := strings.TrimRight(text[:start], ": \t")
		variable := g.addVariable(d, field, header, value.NewString(text[start:]))
		return interpolated(text, []insertion{{start, len(text), variable}})
	default:
		return g.addVariable(d, field, strings.TrimLeft(key, "-"), value.NewString(text))
	}
}

func (g *generator) addVariable(d *draft, field *schema.Field, key string, v value.Value) hclwrite.Tokens {
	what := field.Name
	if key != "" {
		what = key + " in " + field.Path
	}
	isTaken := func(name string) bool { return g.taken["var."+name] }
	name := unique(strings.ToLower(identifier(d.name, cmp.Or(key, field.Name))), "", isTaken)
	g.taken["var."+name] = true
	g.variables = append(g.variables, variable{name: name, description: what + " of " + d.address(), value: v})
	if d.adoptsLabels() {
		return reference("var", name)
	}
	d.unmasked = true
	return hclwrite.TokensForFunctionCall("nonsensitive", reference("var", name))
}

// Terraform plans an update merely to mark an imported value as sensitive. That costs nothing
// where the import plans one anyway. Elsewhere the mark is taken off, so that the plan is clean.
const unmaskedRemark = "nonsensitive() keeps the import from planning an update, but lets plans show the secret. " +
	"Remove it after the first apply."

func (d *draft) adoptsLabels() bool {
	adopts := false
	d.Schema.Walk(func(field *schema.Field) bool {
		// A provider without terraform_labels reads all labels on import.
		isReadOnImport := field.Path == d.ID.Type.Labels && !d.Schema.Has("terraform_labels")
		isWritten := !d.At(field.Path).IsEmpty()
		isAdopted := isWritten && d.attribute(field).Adopted && !isReadOnImport
		adopts = adopts || isAdopted
		return isWritten
	})
	return adopts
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
