package tfconfig

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/types/schema"
)

// JSON is brought into the form of the native syntax, with its own ranges, so that one evaluator serves both.

// metaBlocks are the nested blocks that Terraform itself defines.
var metaBlocks = []string{"lifecycle", "timeouts", "validation", "content", "cloud", "workspaces"}

func nativeBlocks(body hcl.Body) []*hclsyntax.Block {
	if native, ok := body.(*hclsyntax.Body); ok {
		return native.Blocks
	}
	content, _, _ := body.PartialContent(topLevel) // loading the module reported the faults
	var blocks []*hclsyntax.Block
	for _, block := range content.Blocks {
		object := &hclsyntax.ObjectConsExpr{SrcRange: hcl.RangeBetween(block.DefRange, block.Body.MissingItemRange())}
		attributes, _ := block.Body.JustAttributes()
		for _, attribute := range attributes {
			key := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(attribute.Name), SrcRange: attribute.NameRange}
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{
				KeyExpr:   key,
				ValueExpr: native(attribute.Expr, block.Type != "variable" || attribute.Name == "validation"),
			})
		}
		fields := new(schema.Field)
		switch {
		case block.Type == "resource" && schema.Of(block.Labels[0]) != nil:
			fields = schema.Of(block.Labels[0])
		case block.Type == "data" && block.Labels[0] == PolicySource:
			fields = PolicySchema()
		case block.Type == "locals" || block.Type == "module":
			fields = nil
		}
		blocks = append(blocks, blockOf(block.Type, block.Labels, object, fields))
	}
	return blocks
}

// Document returns a JSON file as an expression of literals.
func (f *Files) Document(path string) (hclsyntax.Expression, error) {
	text, err := f.Text(path)
	if err != nil {
		return nil, err
	}
	if line, err := measureJSON(text); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	expression, problems := hcljson.ParseExpression(text, path)
	if problems.HasErrors() {
		return nil, firstProblem(problems)
	}
	return native(expression, false), nil
}

func native(expression hcl.Expression, hasTemplates bool) hclsyntax.Expression {
	where := expression.Range()
	entries, problems := hcl.ExprMap(expression)
	if !problems.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: where}
		for _, entry := range entries {
			key, value := native(entry.Key, hasTemplates), native(entry.Value, hasTemplates)
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: value})
		}
		return object
	}
	items, problems := hcl.ExprList(expression)
	if !problems.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: where}
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, native(item, hasTemplates))
		}
		return tuple
	}
	scalar, _ := expression.Value(nil)
	if !hasTemplates || !isTemplate(text(scalar)) {
		return &hclsyntax.LiteralValueExpr{Val: scalar, SrcRange: where}
	}
	inside := hcl.Pos{Line: where.Start.Line, Column: where.Start.Column + 1, Byte: where.Start.Byte + 1}
	template, err := ParseTemplate([]byte(text(scalar)), where.Filename, inside)
	if err != nil {
		return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: where}
	}
	return &hclsyntax.ParenthesesExpr{Expression: template, SrcRange: where}
}

func blockOf(name string, labels []string, object hclsyntax.Expression, fields *schema.Field) *hclsyntax.Block {
	where := object.Range()
	return &hclsyntax.Block{
		Type: name, Labels: labels, Body: bodyOf(object, fields),
		TypeRange: where, OpenBraceRange: where, CloseBraceRange: where,
	}
}

// bodyOf tells nested blocks from arguments by the schema. With nil for fields, all are arguments.
func bodyOf(expression hclsyntax.Expression, fields *schema.Field) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: expression.Range()}
	for _, item := range entriesOf(expression) {
		name := constant(item.KeyExpr)
		switch {
		case name == "//": // a comment
		case fields != nil && isLabelled(fields, name):
			for _, labelled := range entriesOf(item.ValueExpr) {
				label := constant(labelled.KeyExpr)
				blocks := blocksOf(name, []string{label}, labelled.ValueExpr, fields.Find(label))
				body.Blocks = append(body.Blocks, blocks...)
			}
		case fields != nil && isBlock(fields.Find(name), item.ValueExpr):
			body.Blocks = append(body.Blocks, blocksOf(name, nil, item.ValueExpr, fields.Find(name))...)
		case fields != nil && !fields.Has(name) && slices.Contains(metaBlocks, name):
			body.Blocks = append(body.Blocks, blocksOf(name, nil, item.ValueExpr, fields)...)
		default:
			body.Attributes[name] = &hclsyntax.Attribute{
				Name: name, Expr: item.ValueExpr, NameRange: item.KeyExpr.Range(),
				SrcRange: hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()),
			}
		}
	}
	return body
}

// isLabelled tells Terraform's backend block from a resource's own, which has no label.
func isLabelled(fields *schema.Field, name string) bool {
	if name == "backend" {
		return !fields.Has(name)
	}
	return name == "dynamic"
}

func isBlock(field *schema.Field, written hclsyntax.Expression) bool {
	return field != nil && field.IsBlock() && len(objectsOf(written)) > 0
}

func blocksOf(name string, labels []string, written hclsyntax.Expression, fields *schema.Field) []*hclsyntax.Block {
	if fields == nil {
		fields = new(schema.Field)
	}
	var blocks []*hclsyntax.Block
	for _, object := range objectsOf(written) {
		blocks = append(blocks, blockOf(name, labels, object, fields))
	}
	return blocks
}

// objectsOf returns an object, or those of an array. JSON may give blocks either way.
func objectsOf(written hclsyntax.Expression) []*hclsyntax.ObjectConsExpr {
	var objects []*hclsyntax.ObjectConsExpr
	switch written := written.(type) {
	case *hclsyntax.ObjectConsExpr:
		objects = append(objects, written)
	case *hclsyntax.TupleConsExpr:
		for _, item := range written.Exprs {
			objects = append(objects, objectsOf(item)...)
		}
	}
	return objects
}

func entriesOf(written hclsyntax.Expression) []hclsyntax.ObjectConsItem {
	var entries []hclsyntax.ObjectConsItem
	for _, object := range objectsOf(written) {
		entries = append(entries, object.Items...)
	}
	return entries
}
