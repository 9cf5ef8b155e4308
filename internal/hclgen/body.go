package hclgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// leadingArguments name or switch a block, and so come first in it.
var leadingArguments = []string{
	"name", "key", "id", "role", "log_type", "group", "rule_number", "exclusion_name", "cidr_block",
	"range", "range_name", "attribute", "resource_type", "mount_path", "image", "priority", "protocol", "tier",
	"display_name", "title", "enabled", "enable", "description",
}

// bodyWriter lays out a block: one-line arguments, then longer ones, then blocks, with a blank line between groups.
type bodyWriter struct {
	// scalar writes one value of a field. item is the block item that holds it, and key its key in a map.
	scalar  func(field *schema.Field, item value.Value, key string, v value.Value) hclwrite.Tokens
	remarks []catalog.Remark
}

// Block returns the code for one item of a block, given its arguments.
// refer returns the reference to write in the place of a field's string, or "".
func Block(block *schema.Field, arguments value.Value, refer func(field *schema.Field, text string) string) string {
	w := bodyWriter{scalar: func(field *schema.Field, _ value.Value, _ string, v value.Value) hclwrite.Tokens {
		return referenceOrLiteral(v, func(text string) string { return refer(field, text) })
	}}
	file := hclwrite.NewEmptyFile()
	w.block(file.Body(), block, arguments)
	return strings.TrimSpace(string(file.Bytes()))
}

// write appends an item's arguments to body, which already has something in it if started is set.
func (w *bodyWriter) write(body *hclwrite.Body, block *schema.Field, item value.Value, started bool) {
	separate := func() {
		if started {
			body.AppendNewline()
		}
		started = true
	}
	var short, long []hclwrite.ObjectAttrTokens
	var blocks []*schema.Field
	for _, m := range inReadingOrder(item.Members()) {
		field := block.Find(m.Name)
		if field.IsBlock() && !field.Assigned {
			blocks = append(blocks, field)
			continue
		}
		if field.Shape == schema.Set && m.Value.Kind() == value.List {
			m.Value = m.Value.Sorted()
		}
		scalar := func(key string, v value.Value) hclwrite.Tokens { return w.scalar(field, item, key, v) }
		argument := hclwrite.ObjectAttrTokens{
			Name:  hclwrite.TokensForIdentifier(m.Name),
			Value: expression(m.Value, Fitted, scalar),
		}
		if spansLines(argument.Value) {
			long = append(long, argument)
		} else {
			short = append(short, argument)
		}
	}
	for i, argument := range slices.Concat(short, long) {
		if i == 0 || i >= len(short) {
			separate()
		}
		appendArgument(body, argument.Name, argument.Value)
	}
	for _, field := range blocks {
		keys := item.Get(field.Name).Members()
		for i, inner := range field.Items(item.Get(field.Name)) {
			separate()
			if field.Shape == schema.Map {
				w.block(body, field, inner, keys[i].Name)
			} else {
				w.block(body, field, inner)
			}
		}
	}
}

func (w *bodyWriter) block(body *hclwrite.Body, field *schema.Field, item value.Value, labels ...string) {
	remarks := w.takeRemarks(func(path string) bool { return path == field.Path })
	if len(item.Members())+len(remarks)+len(labels) == 0 {
		body.AppendUnstructuredTokens(append(hclwrite.TokensForIdentifier(field.Name),
			token(hclsyntax.TokenOBrace, "{"), token(hclsyntax.TokenCBrace, "}"), newline()))
		return
	}
	inner := body.AppendNewBlock(field.Name, labels).Body()
	inner.AppendUnstructuredTokens(remarks)
	w.write(inner, field, item, false)
}

// takeRemarks returns, once, the comments for the paths that match.
func (w *bodyWriter) takeRemarks(at func(path string) bool) hclwrite.Tokens {
	var tokens hclwrite.Tokens
	w.remarks = slices.DeleteFunc(w.remarks, func(r catalog.Remark) bool {
		if at(r.Path) {
			tokens = append(tokens, comment(r.Text)...)
		}
		return at(r.Path)
	})
	return tokens
}

func appendArgument(body *hclwrite.Body, name, expression hclwrite.Tokens) {
	equals, end := hclwrite.Tokens{token(hclsyntax.TokenEqual, "=")}, hclwrite.Tokens{newline()}
	body.AppendUnstructuredTokens(slices.Concat(name, equals, expression, end))
}

func inReadingOrder(members []value.Member) []value.Member {
	rank := func(name string) int {
		i := slices.Index(leadingArguments, name)
		if i >= 0 {
			return i
		}
		return len(leadingArguments)
	}
	return slices.SortedFunc(slices.Values(members), func(a, b value.Member) int {
		return cmp.Or(cmp.Compare(rank(a.Name), rank(b.Name)), strings.Compare(a.Name, b.Name))
	})
}
