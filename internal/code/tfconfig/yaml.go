package tfconfig

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

// YAMLDocument returns where the values of a YAML file stand, as an expression. Every scalar in it is a string.
// An alias is unknown, and so is a scalar on several lines, whose range is empty.
func (f *Files) YAMLDocument(path string) (hclsyntax.Expression, error) {
	text, err := f.Text(path)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 {
		return nil, fmt.Errorf("%s: it is not valid YAML", path)
	}
	y := yamlFile{path: path, text: text, lineStarts: []int{0}}
	for _, found := range yamlLineBreak.FindAllIndex(text, -1) {
		y.lineStarts = append(y.lineStarts, found[1])
	}
	return y.expression(document.Content[0]), nil
}

var (
	// yamlLineBreak matches all that the parser counts as one.
	yamlLineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	// yamlAnchor may stand before a value, where the parser says that it starts.
	yamlAnchor = regexp.MustCompile(`^&\S+(\s+(#.*)?)+`)
)

type yamlFile struct {
	path       string
	text       []byte
	lineStarts []int
}

func (y yamlFile) expression(node *yaml.Node) hclsyntax.Expression {
	start := y.startOf(node)
	where := hcl.Range{Filename: y.path, Start: start, End: start}
	var children []hclsyntax.Expression
	for _, child := range node.Content {
		children = append(children, y.expression(child))
		where.End = children[len(children)-1].Range().End
	}
	if node.Style&yaml.FlowStyle != 0 {
		where.End.Byte += bytes.IndexAny(y.text[where.End.Byte:], "]}") + 1
	}
	switch node.Kind {
	case yaml.SequenceNode:
		return &hclsyntax.TupleConsExpr{Exprs: children, SrcRange: where}
	case yaml.MappingNode:
		object := &hclsyntax.ObjectConsExpr{SrcRange: where}
		for i := 0; i+1 < len(children); i += 2 {
			entry := hclsyntax.ObjectConsItem{KeyExpr: children[i], ValueExpr: children[i+1]}
			object.Items = append(object.Items, entry)
		}
		return object
	}
	for _, spelling := range spellingsOf(node) {
		if bytes.HasPrefix(y.text[start.Byte:], []byte(spelling)) {
			where.End.Byte += len(spelling)
			return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(node.Value), SrcRange: where}
		}
	}
	if node.Kind == yaml.AliasNode {
		where.End.Byte += len("*" + node.Value)
	}
	return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: where}
}

// spellingsOf returns how a scalar may be written on one line. The parser does not say where one ends.
func spellingsOf(node *yaml.Node) []string {
	switch {
	case node.Kind != yaml.ScalarNode:
		return nil
	case node.Style == yaml.SingleQuotedStyle:
		return []string{"'" + strings.ReplaceAll(node.Value, "'", "''") + "'"}
	case node.Style == yaml.DoubleQuotedStyle:
		return []string{`"` + node.Value + `"`, fmt.Sprintf("%q", node.Value)}
	default:
		return []string{node.Value}
	}
}

// startOf turns the parser's column, which counts characters, into bytes.
func (y yamlFile) startOf(node *yaml.Node) hcl.Pos {
	offset := len(y.text) // the parser adds a last line break, after which an empty value may stand
	if node.Line <= len(y.lineStarts) {
		offset = y.lineStarts[node.Line-1]
	}
	for range node.Column - 1 {
		_, size := utf8.DecodeRune(y.text[offset:])
		offset += size
	}
	if node.Anchor != "" {
		offset += len(yamlAnchor.Find(y.text[offset:]))
	}
	return hcl.Pos{Line: node.Line, Column: node.Column, Byte: offset}
}
