package hclgen

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/types/secrecy"
)

// lineWidth is where comments fold, and lists get a line to each item.
const lineWidth = 100

func token(kind hclsyntax.TokenType, text string) *hclwrite.Token {
	return &hclwrite.Token{Type: kind, Bytes: []byte(text)}
}

func newline() *hclwrite.Token { return token(hclsyntax.TokenNewline, "\n") }

// literal lets hclwrite do the escaping, of ${ and %{ too.
func literal(v value.Value) hclwrite.Tokens {
	switch v.Kind() {
	case value.Bool:
		return hclwrite.TokensForValue(cty.BoolVal(v.True()))
	case value.Number:
		return hclwrite.Tokens{token(hclsyntax.TokenNumberLit, v.Text())}
	case value.String:
		return hclwrite.TokensForValue(cty.StringVal(v.Text()))
	default:
		return hclwrite.TokensForValue(cty.NullVal(cty.String))
	}
}

func reference(root string, attributes ...string) hclwrite.Tokens {
	traversal := hcl.Traversal{hcl.TraverseRoot{Name: root}}
	for _, name := range attributes {
		traversal = append(traversal, hcl.TraverseAttr{Name: name})
	}
	return hclwrite.TokensForTraversal(traversal)
}

// expression writes a scalar, a list or a map.
// scalar writes each single value, given its key in a map, or the flag before it in a list of arguments.
func expression(v value.Value, scalar func(key string, v value.Value) hclwrite.Tokens) hclwrite.Tokens {
	inner := func(key string, v value.Value) hclwrite.Tokens {
		if v.Kind() == value.List || v.Kind() == value.Object {
			return expression(v, scalar)
		}
		return scalar(key, v)
	}
	switch v.Kind() {
	case value.List:
		var items []hclwrite.Tokens
		for i, item := range v.Items() {
			items = append(items, inner(secrecy.FlagBefore(v.Items(), i), item))
		}
		return tuple(items)
	case value.Object:
		var entries []hclwrite.ObjectAttrTokens
		for _, key := range value.Names(v) {
			entries = append(entries, hclwrite.ObjectAttrTokens{Name: mapKey(key), Value: inner(key, v.Get(key))})
		}
		return hclwrite.TokensForObject(entries)
	default:
		return scalar("", v)
	}
}

func mapKey(key string) hclwrite.Tokens {
	if hclsyntax.ValidIdentifier(key) && !slices.Contains([]string{"for", "null", "true", "false"}, key) {
		return hclwrite.TokensForIdentifier(key)
	}
	return literal(value.NewString(key))
}

func tuple(items []hclwrite.Tokens) hclwrite.Tokens {
	short := hclwrite.TokensForTuple(items)
	if len(items) < 2 || len(short.Bytes()) <= lineWidth*2/3 {
		return short
	}
	tokens := hclwrite.Tokens{token(hclsyntax.TokenOBrack, "["), newline()}
	for _, item := range items {
		tokens = append(append(tokens, item...), token(hclsyntax.TokenComma, ","), newline())
	}
	return append(tokens, token(hclsyntax.TokenCBrack, "]"))
}

func spansLines(tokens hclwrite.Tokens) bool {
	return slices.ContainsFunc(tokens, func(t *hclwrite.Token) bool {
		return t.Type == hclsyntax.TokenNewline || t.Type == hclsyntax.TokenOHeredoc
	})
}

func comment(text string) hclwrite.Tokens {
	var tokens hclwrite.Tokens
	line := "#"
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) >= lineWidth-10 && line != "#" {
			tokens, line = append(tokens, token(hclsyntax.TokenComment, line+"\n")), "#"
		}
		line += " " + word
	}
	return append(tokens, token(hclsyntax.TokenComment, line+"\n"))
}
