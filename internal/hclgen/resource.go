package hclgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/catalog"
	"driftscan/internal/secret"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// resourceCode returns a resource's block, formatted.
func (g *generator) resourceCode(d *draft) []byte {
	file := hclwrite.NewEmptyFile()
	w := &bodyWriter{remarks: slices.Clone(d.Remarks)}
	w.scalar = func(field *schema.Field, item value.Value, key string, v value.Value) hclwrite.Tokens {
		return g.literalOrVariable(d, field, item, key, v)
	}
	// A remark whose block is not written goes to the top too.
	file.Body().AppendUnstructuredTokens(w.takeRemarks(func(path string) bool { return path == "" || !d.At(path).Exists() }))
	body := file.Body().AppendNewBlock("resource", []string{d.ID.Type.Name, d.name}).Body()
	g.writeIdentity(body, d)
	w.write(body, d.Schema, d.Values, true)
	writeLifecycle(body, d)
	if d.unmasked {
		d.Remark("", unmaskedRemark)
		return append(comment(unmaskedRemark).Bytes(), file.Bytes()...)
	}
	return file.Bytes()
}

func (g *generator) writeIdentity(body *hclwrite.Body, d *draft) {
	for _, argument := range d.ID.Arguments() {
		if field := d.Schema.Find(argument.Name); field == nil || !field.Settable() {
			continue
		}
		tokens := literal(value.NewString(argument.Value))
		if argument.OfParent {
			tokens = g.parentOf(d.ID)
		}
		body.SetAttributeRaw(argument.Name, tokens)
	}
}

// parentOf refers to a resource's parent if that is written too, and else names it.
func (g *generator) parentOf(id catalog.ID) hclwrite.Tokens {
	parent := id.ParentID()
	name, attribute := parent.Name, parent.Arguments()[0].Name
	if policy := parent.Type.Policy; id.Type.IsGrant() && policy.ByWholeName {
		name, attribute = parent.Path(), "id"
	}
	if block, written := g.names[parent]; written {
		return reference(parent.Type.Name, block, attribute)
	}
	return literal(value.NewString(name))
}

func writeLifecycle(body *hclwrite.Body, d *draft) {
	if len(d.Ignored) == 0 {
		return
	}
	list := hclwrite.Tokens{token(hclsyntax.TokenOBrack, "["), newline()}
	for _, ignored := range d.Ignored {
		path := ignorePath(d.Schema, ignored.Path)
		if ignored.Key != "" {
			path += "[" + string(literal(value.NewString(ignored.Key)).Bytes()) + "]"
		}
		list = slices.Concat(list, comment(ignored.Text), hclwrite.TokensForIdentifier(path),
			hclwrite.Tokens{token(hclsyntax.TokenComma, ","), newline()})
	}
	body.AppendNewline()
	body.AppendNewBlock("lifecycle", nil).Body().SetAttributeRaw("ignore_changes", append(list, token(hclsyntax.TokenCBrack, "]")))
}

// ignorePath spells a dotted path for ignore_changes. It stops at a repeated block, whose items have no fixed place.
func ignorePath(block *schema.Field, path string) string {
	name, rest, nested := strings.Cut(path, ".")
	if field := block.Find(name); nested && field.Single {
		return name + "[0]." + ignorePath(field, rest)
	}
	return name
}

// variable is a secret that the code takes as input.
type variable struct {
	name, description string
	value             value.Value
}

func (g *generator) literalOrVariable(
	d *draft, field *schema.Field, item value.Value, key string, v value.Value,
) hclwrite.Tokens {
	text := v.Text()
	if key == "" { // the block around it may name it, as with an HTTP header
		key = d.ID.Type.Attribute(parentPath(field.Path)).ItemKey(item)
	}
	start, isSecret := 0, secret.Evident(text) || field.Sensitive && text != ""
	if d.attribute(field).MayHoldSecret && !field.Sensitive {
		start, isSecret = secret.InSetting(cmp.Or(key, field.Name), text)
	}
	switch {
	case v.Kind() != value.String || !isSecret:
		return literal(v)
	case start > 0:
		header := strings.TrimRight(text[:start], ": \t")
		return prefixed(text[:start], g.addVariable(d, field, header, value.NewString(text[start:])))
	default:
		return g.addVariable(d, field, key, v)
	}
}

func (g *generator) addVariable(d *draft, field *schema.Field, key string, v value.Value) hclwrite.Tokens {
	what := field.Name
	if key != "" {
		what = key + " in " + field.Name
	}
	name := unique(strings.ToLower(identifier(d.name, cmp.Or(key, field.Name))), "", func(name string) bool { return g.taken["var."+name] })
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
const unmaskedRemark = "nonsensitive() keeps the import from planning an update, but lets plans show the secret. Remove it after the first apply."

func (d *draft) adoptsLabels() bool {
	adopts := false
	d.Schema.Walk(func(field *schema.Field) bool {
		// A provider without terraform_labels reads all labels on import.
		isReadOnImport := field.Path == d.ID.Type.Labels && !d.Schema.Has("terraform_labels")
		isWritten := !d.At(field.Path).IsEmpty()
		adopts = adopts || isWritten && d.attribute(field).Adopted && !isReadOnImport
		return isWritten
	})
	return adopts
}
