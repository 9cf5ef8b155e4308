package hclgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/secret"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// resourceCode returns a resource's block, formatted.
func (g *generator) resourceCode(d *draft) []byte {
	file := hclwrite.NewEmptyFile()
	w := &bodyWriter{remarks: slices.Clone(d.remarks)}
	w.scalar = func(field *schema.Field, item value.Value, key string, v value.Value) hclwrite.Tokens {
		return g.literalOrVariable(d, field, item, key, v)
	}
	// A remark whose block is not written goes to the top too.
	file.Body().AppendUnstructuredTokens(w.takeRemarks(func(path string) bool { return path == "" || !d.at(path).Exists() }))
	body := file.Body().AppendNewBlock("resource", []string{string(d.ID.Type), d.name}).Body()
	g.writeIdentity(body, d)
	w.write(body, d.schema, d.values, true)
	writeLifecycle(body, d)
	if d.unmasked {
		d.remark("", unmaskedRemark)
		return append(comment(unmaskedRemark).Bytes(), file.Bytes()...)
	}
	return file.Bytes()
}

func (g *generator) writeIdentity(body *hclwrite.Body, d *draft) {
	info := d.ID.Type.Info()
	set := func(name, text string) { body.SetAttributeRaw(name, literal(value.NewString(text))) }
	set("name", d.ID.Name)
	if parent, generated := g.names[d.ID.ParentID()]; generated {
		body.SetAttributeRaw(info.ParentAttribute, reference(string(info.Parent), parent, "name"))
	} else if info.Parent != "" {
		set(info.ParentAttribute, d.ID.Parent)
	}
	set("project", d.ID.Project)
	if info.Location != "" {
		set(info.Location, d.ID.Location)
	}
}

func writeLifecycle(body *hclwrite.Body, d *draft) {
	if len(d.ignored) == 0 {
		return
	}
	list := hclwrite.Tokens{token(hclsyntax.TokenOBrack, "["), newline()}
	for _, ignored := range d.ignored {
		path := ignorePath(d.schema, ignored.path)
		if ignored.key != "" {
			path += "[" + string(literal(value.NewString(ignored.key)).Bytes()) + "]"
		}
		list = slices.Concat(list, comment(ignored.text), hclwrite.TokensForIdentifier(path),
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

func (g *generator) literalOrVariable(d *draft, field *schema.Field, item value.Value, key string, v value.Value) hclwrite.Tokens {
	text, checked := v.Text(), slices.Contains(d.credentials, field.Path)
	if checked && field.Shape == schema.List { // the values of one HTTP header
		key = item.Get("key").Text()
	}
	if name, setting, ok := secret.SplitHeader(text); ok && checked && field.Shape == schema.Set {
		return prefixed(strings.TrimSuffix(text, setting), g.addVariable(d, field, name, value.NewString(setting)))
	}
	if v.Kind() == value.String && (checked && key != "" && secret.Likely(key, text) || secret.Evident(text)) {
		return g.addVariable(d, field, key, v)
	}
	return literal(v)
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
	return slices.ContainsFunc([]string{"labels", "annotations", "node_config.taint"}, func(path string) bool { return !d.at(path).IsEmpty() }) ||
		d.schema.Has("terraform_labels") && !d.at("resource_labels").IsEmpty()
}
