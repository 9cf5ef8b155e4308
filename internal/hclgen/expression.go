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

// Layout says where lists and maps break their lines.
type Layout uint8

const (
	// Fitted gives a line to each entry of a map, and to each item of a long list.
	Fitted Layout = iota
	// OneLine breaks none.
	OneLine
	// Spread gives a line to each entry and to each item.
	Spread
)

// Expression returns the code for a value. refer returns the reference to write in the place of a string, or "".
// It may be nil.
func Expression(v value.Value, layout Layout, refer func(text string) string) string {
	tokens := expression(v, layout, func(_ string, v value.Value) hclwrite.Tokens {
		return referenceOrLiteral(v, refer)
	})
	return string(hclwrite.Format(tokens.Bytes()))
}

// Key returns the code for a map's key, or an argument's name.
func Key(key string) string { return string(mapKey(key).Bytes()) }

func referenceOrLiteral(v value.Value, refer func(text string) string) hclwrite.Tokens {
	if refer != nil && v.Kind() == value.String {
		if found := refer(v.Text()); found != "" {
			return hclwrite.TokensForIdentifier(found)
		}
	}
	return literal(v)
}

// expression writes a scalar, a list or a map.
// scalar writes each single value, given its key in a map, or the flag before it in a list of arguments.
func expression(v value.Value, layout Layout, scalar func(key string, v value.Value) hclwrite.Tokens) hclwrite.Tokens {
	inner := func(key string, v value.Value, layout Layout) hclwrite.Tokens {
		if v.Kind() == value.List || v.Kind() == value.Object {
			return expression(v, layout, scalar)
		}
		return scalar(key, v)
	}
	switch v.Kind() {
	case value.List:
		ofItems := layout
		if layout == Spread {
			ofItems = OneLine
		}
		var items []hclwrite.Tokens
		for i, item := range v.Items() {
			items = append(items, inner(secrecy.FlagBefore(v.Items(), i), item, ofItems))
		}
		return tuple(items, layout)
	case value.Object:
		var entries []hclwrite.ObjectAttrTokens
		for _, key := range value.Names(v) {
			entry := inner(key, v.Get(key), layout)
			entries = append(entries, hclwrite.ObjectAttrTokens{Name: mapKey(key), Value: entry})
		}
		return braced(entries, layout)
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

func braced(entries []hclwrite.ObjectAttrTokens, layout Layout) hclwrite.Tokens {
	if layout != OneLine {
		return hclwrite.TokensForObject(entries)
	}
	tokens := hclwrite.Tokens{token(hclsyntax.TokenOBrace, "{")}
	for i, entry := range entries {
		if i > 0 {
			tokens = append(tokens, token(hclsyntax.TokenComma, ","))
		}
		tokens = append(append(tokens, entry.Name...), token(hclsyntax.TokenEqual, "="))
		tokens = append(tokens, entry.Value...)
	}
	return append(tokens, token(hclsyntax.TokenCBrace, "}"))
}

func tuple(items []hclwrite.Tokens, layout Layout) hclwrite.Tokens {
	short := hclwrite.TokensForTuple(items)
	fits := layout == Fitted && len(short.Bytes()) <= lineWidth*2/3
	isSingle := layout == Fitted && len(items) == 1
	if layout == OneLine || len(items) == 0 || isSingle || fits {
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
