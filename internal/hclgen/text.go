package hclgen

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/types/schema"
)

// The ways to write a string more readably than in quotes. Each evaluates to the very same bytes.

// insertion is an expression that stands for a part of a text.
type insertion struct {
	start, end int
	expression hclwrite.Tokens
}

// insertionsAt returns what expressionFor has for the groups that a pattern finds in a text.
func insertionsAt(pattern *regexp.Regexp, text string, expressionFor func(string) hclwrite.Tokens) []insertion {
	var found []insertion
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for group := range slices.Chunk(match[2:], 2) {
			start, end := group[0], group[1]
			if start < 0 || strings.HasSuffix(text[:start], "$") { // $${ is an escape
				continue
			}
			expression := expressionFor(text[start:end])
			if expression != nil {
				found = append(found, insertion{start, end, expression})
			}
		}
	}
	return found
}

// interpolated writes a text with expressions in it. Of two that overlap, it takes the one that starts first.
func interpolated(text string, insertions []insertion) hclwrite.Tokens {
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.start, b.start) })
	if len(insertions) > 0 && insertions[0].start == 0 && insertions[0].end == len(text) {
		return insertions[0].expression
	}
	tokens, written := hclwrite.Tokens{token(hclsyntax.TokenOQuote, `"`)}, 0
	for _, next := range insertions {
		if next.start < written {
			continue
		}
		tokens = append(tokens, unquoted(text[written:next.start])...)
		tokens = append(tokens, token(hclsyntax.TokenTemplateInterp, "${"))
		tokens = append(tokens, next.expression...)
		tokens = append(tokens, token(hclsyntax.TokenTemplateSeqEnd, "}"))
		written = next.end
	}
	tokens = append(tokens, unquoted(text[written:])...)
	return append(tokens, token(hclsyntax.TokenCQuote, `"`))
}

func unquoted(text string) hclwrite.Tokens {
	quoted := literal(value.NewString(text))
	return quoted[1 : len(quoted)-1]
}

// isPlainText reports whether a person can read the text, and Terraform's Unicode normalization leaves it alone.
func isPlainText(text string) bool {
	isUnreadable := func(r rune) bool {
		isVisible := unicode.IsPrint(r) || r == '\n'
		return r == unicode.ReplacementChar || !isVisible
	}
	return !strings.ContainsFunc(text, isUnreadable) && cty.NormalizeString(text) == text
}

// decodedText returns the plain text that base64encode() turns into encoded, if there is one.
func decodedText(encoded string) (string, bool) {
	content, err := base64.StdEncoding.DecodeString(encoded)
	isSame := err == nil && base64.StdEncoding.EncodeToString(content) == encoded
	return string(content), isSame && len(content) > 0 && isPlainText(string(content))
}

// encodedOtherwise finds the exponents and escapes that Terraform's encoder may spell unlike ours.
var encodedOtherwise = regexp.MustCompile(`\de[+-]\d|\\[bf]`)

// jsonDocument returns the object that jsonencode() turns into text, if there is one.
// The provider would plan to change a text with other spacing, or another order of keys.
func jsonDocument(text string) (value.Value, bool) {
	if !strings.HasPrefix(text, `{"`) || !isPlainText(text) || encodedOtherwise.MatchString(text) {
		return value.Value{}, false
	}
	var decoded any
	if json.Unmarshal([]byte(text), &decoded) != nil {
		return value.Value{}, false
	}
	if encoded, err := json.Marshal(decoded); err != nil || string(encoded) != text {
		return value.Value{}, false
	}
	document, err := value.Parse([]byte(text))
	return document, err == nil
}

// heredoc writes a text of several lines as such, indented for its argument. It returns nil if that cannot be done.
func heredoc(field *schema.Field, text string) hclwrite.Tokens {
	hasItsOwnLine := field.Shape == schema.Scalar || field.Shape == schema.Map
	if !hasItsOwnLine || strings.Count(text, "\n") < 2 || !isPlainText(text) {
		return nil
	}
	indent := strings.Repeat("  ", strings.Count(field.Path, ".")+1)
	if field.Shape == schema.Map {
		indent += "  "
	}
	var lines strings.Builder
	for line := range strings.Lines(tfconfig.EscapeTemplate(text)) {
		if line != "\n" {
			lines.WriteString(indent + "  ")
		}
		lines.WriteString(line)
	}
	tokens := hclwrite.Tokens{
		token(hclsyntax.TokenOHeredoc, "<<-EOT\n"),
		token(hclsyntax.TokenStringLit, lines.String()),
		token(hclsyntax.TokenCHeredoc, indent+"EOT"),
	}
	// A heredoc ends in a newline, loses the margin that all its lines share, and stops at a line that is its marker.
	parsed, problems := hclsyntax.ParseExpression(append(tokens.Bytes(), '\n'), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil
	}
	read, _ := parsed.Value(nil)
	if !read.RawEquals(cty.StringVal(text)) {
		return nil
	}
	return tokens
}
