package hclgen

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// resourceCode returns a resource's block, formatted.
func (g *generator) resourceCode(d *draft) []byte {
	file := hclwrite.NewEmptyFile()
	w := &bodyWriter{remarks: slices.Clone(d.Remarks)}
	w.scalar = func(field *schema.Field, item value.Value, key string, v value.Value) hclwrite.Tokens {
		return g.scalar(d, field, item, key, v)
	}
	// A remark whose block is not written goes to the top too.
	isForTop := func(path string) bool { return path == "" || !d.At(path).Exists() }
	file.Body().AppendUnstructuredTokens(w.takeRemarks(isForTop))
	body := file.Body().AppendNewBlock("resource", []string{d.ID.Type.Name, d.name}).Body()
	g.writeCount(body)
	rest := g.writeHead(body, d)
	w.write(body, d.Schema, rest, len(body.Attributes()) > 0)
	writeLifecycle(body, d)
	if d.unmasked {
		d.Remark("", unmaskedRemark)
		return append(comment(unmaskedRemark).Bytes(), file.Bytes()...)
	}
	return file.Bytes()
}

// writeHead writes the arguments that say which resource this is, and where. It returns the others.
func (g *generator) writeHead(body *hclwrite.Body, d *draft) value.Value {
	rest := d.Values
	moveUp := func(name string) {
		v := rest.Get(name)
		if v.Kind() == value.String {
			body.SetAttributeRaw(name, g.scalar(d, d.Schema.Find(name), d.Values, "", v))
			rest = rest.Without(name)
		}
	}
	if !d.ID.Type.HasReader() {
		for _, name := range []string{"name", "project", "location", "region", "zone"} {
			moveUp(name)
		}
		return rest
	}
	moveUp(d.ID.Type.Code.NamedBy)
	for _, argument := range d.ID.Arguments() {
		field, isProject := d.Schema.Find(argument.Name), argument.Name == "project"
		switch {
		case field == nil || !field.Settable():
		case argument.OfParent:
			body.SetAttributeRaw(argument.Name, g.parentOf(d.ID))
		case isProject && d.ID.Type.NamesHolderWhole(): // whose name has the project
		case isProject && g.around.HasProject && !field.Required:
		case isProject && g.project(argument.Value) != nil:
			body.SetAttributeRaw(argument.Name, g.project(argument.Value))
		default:
			body.SetAttributeRaw(argument.Name, literal(value.NewString(argument.Value)))
		}
	}
	moveUp("location")
	moveUp("region")
	return rest
}

// parentOf refers to a resource's parent if that is written too, and else names it.
func (g *generator) parentOf(id catalog.ID) hclwrite.Tokens {
	parent := id.ParentID()
	name, attribute := parent.Name, parent.Arguments()[0].Name
	if id.Type.NamesHolderWhole() {
		name, attribute = parent.Path(), "id"
	}
	written := g.references.byID[parent]
	if written != nil {
		return reference(parent.Type.Name, written.name, attribute)
	}
	if found := g.references.outsideReference(parent.Type.Name+"."+attribute, name); found != nil {
		return found
	}
	return interpolated(name, insertionsAt(projectMention, name, g.project))
}

// scalar writes one value of a field. item is the block item that holds it, and key its key in a map.
func (g *generator) scalar(d *draft, field *schema.Field, item value.Value, key string, v value.Value) hclwrite.Tokens {
	if v.Kind() != value.String {
		return literal(v)
	}
	text, attribute := v.Text(), d.attribute(field)
	if found := g.references.find(d, attribute, text); found != nil {
		return found
	}
	if key == "" { // the block around it may name it, as with an HTTP header
		key = d.ID.Type.Attribute(value.Above(field.Path)).ItemKey(item)
	}
	variable := g.secretIn(d, field, key, text)
	if variable != nil {
		return variable
	}
	local := g.project(text)
	if local != nil && strings.Contains(strings.ToLower(field.Name+key), "project") {
		return local
	}
	if decoded, isText := decodedText(text); isText && attribute.Base64 {
		return hclwrite.TokensForFunctionCall("base64encode", g.text(d, attribute, decoded))
	}
	if attribute.ShortLink {
		text = shortLink(text)
	}
	lines := heredoc(field, text)
	if lines != nil {
		return lines
	}
	return g.text(d, attribute, text)
}

// text writes a string that holds no secret, with references for the projects and resources that it mentions.
func (g *generator) text(d *draft, attribute *catalog.Attribute, text string) hclwrite.Tokens {
	if document, ok := jsonDocument(text); ok {
		encoded := expression(document, Fitted, func(_ string, v value.Value) hclwrite.Tokens {
			if v.Kind() == value.String {
				return g.text(d, attribute, v.Text())
			}
			return literal(v)
		})
		return hclwrite.TokensForFunctionCall("jsonencode", encoded)
	}
	var insertions []insertion
	if attribute.RefersWithin != nil {
		find := func(part string) hclwrite.Tokens { return g.references.find(d, attribute, part) }
		insertions = insertionsAt(attribute.RefersWithin, text, find)
	}
	return interpolated(text, append(insertions, insertionsAt(projectMention, text, g.project)...))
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
	list = append(list, token(hclsyntax.TokenCBrack, "]"))
	body.AppendNewBlock("lifecycle", nil).Body().SetAttributeRaw("ignore_changes", list)
}

// ignorePath spells a dotted path for ignore_changes. It stops at a repeated block, whose items have no fixed place.
func ignorePath(block *schema.Field, path string) string {
	name, rest, nested := strings.Cut(path, ".")
	field := block.Find(name)
	if nested && field.Single {
		return name + "[0]." + ignorePath(field, rest)
	}
	return name
}
