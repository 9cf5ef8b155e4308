package hclgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// code returns the parts below p, formatted.
func (p *part) code() string {
	file := hclwrite.NewEmptyFile()
	p.writeBody(file.Body(), true)
	return strings.TrimSpace(string(file.Bytes()))
}

// writeBody comments out what needs a secret if hide is set, since the variable that stands for it is not declared.
func (p *part) writeBody(body *hclwrite.Body, hide bool) {
	for _, n := range p.notes {
		text := n.text
		if len(n.where) > 0 {
			text = "In " + strings.Join(n.where, ".") + ": " + text
		}
		body.AppendUnstructuredTokens(comment(text))
	}
	for _, inner := range p.parts {
		switch {
		case !inner.isWritten():
		case len(inner.entries) > 0:
			inner.writeEntries(body, hide)
		case inner.commentedOut && hide:
			writeCommentedOut(body, func(body *hclwrite.Body) { inner.write(body, false) })
		default:
			inner.write(body, hide)
		}
	}
}

func (p *part) write(body *hclwrite.Body, hide bool) {
	switch {
	case !p.field.IsBlock():
		appendShown(body, p.field, p.value)
	case len(p.notes) == 0 && !slices.ContainsFunc(p.parts, (*part).isWritten):
		(&bodyWriter{}).block(body, p.field, value.NewObject())
	default:
		p.writeBody(body.AppendNewBlock(p.field.Name, nil).Body(), hide)
	}
}

func (p *part) writeEntries(body *hclwrite.Body, hide bool) {
	var shown, secrets []value.Member
	for _, entry := range p.entries {
		if hide && isMasked(entry.Value) {
			secrets = append(secrets, entry)
		} else {
			shown = append(shown, entry)
		}
	}
	if len(shown) > 0 {
		appendShown(body, p.field, value.NewObject(shown...))
	}
	if len(secrets) > 0 {
		writeCommentedOut(body, func(body *hclwrite.Body) { appendShown(body, p.field, value.NewObject(secrets...)) })
	}
}

// appendShown writes an argument, with a variable for each value that a report may not show.
func appendShown(body *hclwrite.Body, field *schema.Field, v value.Value) {
	tokens := expression(v, func(key string, v value.Value) hclwrite.Tokens {
		if isMasked(v) {
			return reference("var", strings.ToLower(identifier(cmp.Or(key, field.Name))))
		}
		return literal(v)
	})
	appendArgument(body, hclwrite.TokensForIdentifier(field.Name), tokens)
}

func writeCommentedOut(body *hclwrite.Body, write func(*hclwrite.Body)) {
	file := hclwrite.NewEmptyFile()
	write(file.Body())
	body.AppendUnstructuredTokens(comment("Declare a sensitive variable for each value that is not shown, then add:"))
	for line := range strings.Lines(string(commentedOut(file.Bytes()))) {
		body.AppendUnstructuredTokens(hclwrite.Tokens{token(hclsyntax.TokenComment, line)})
	}
}
