package fix

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/edit/proof"
	"driftscan/internal/types/schema"
)

func (p *proposer) addAll(origins []eval.Origin, field *schema.Field) {
	for _, at := range origins {
		p.add(at, field)
	}
}

// add proposes the edit at an origin. field is the attribute whose value that gives, or nil.
func (p *proposer) add(at eval.Origin, field *schema.Field) {
	text, ok := p.open(at)
	if !ok {
		return
	}
	refer := referrer{p.id, at}.forField(field)
	switch {
	case at.Want.Exists() && readsFile(at.Expr): // a literal in its place would leave the file unused
		p.refuse("its value is the text of a file, which " + at.Position().String() + " reads")
	case at.Expr == nil:
		p.offer(text.add(at.Holder, at.Key, at.Want, refer))
	case at.IsInString:
		p.offer(text.replaceInString(at.Expr, at.Want.Text()))
	case at.Want.Exists():
		p.offer(text.replaceInHeredoc(at.Expr, at.Want.Text()))
		p.offer(text.replace(at.Expr, at.Want, refer))
	case at.Holder != nil:
		p.offer(text.remove(at.Holder, at.Expr))
		if _, isItem := at.Holder.(*hclsyntax.TupleConsExpr); !isItem { // the attribute may be a required one
			p.offer(text.replace(at.Expr, value.NewNull(), nil))
		}
	case len(at.Expr.Variables()) == 0: // a local or a default, which must stay
		p.offer(text.replace(at.Expr, value.NewNull(), nil))
	}
}

func readsFile(expression hclsyntax.Expression) bool {
	call, isCall := expression.(*hclsyntax.FunctionCallExpr)
	return isCall && slices.Contains([]string{"file", "filebase64", "templatefile"}, call.Name)
}

// open returns the text that has an origin, if that is the user's to edit.
func (p *proposer) open(at eval.Origin) (source, bool) {
	if at.Outside != "" {
		p.refuse("its value is given by " + at.Outside)
	}
	p.metInstalled = p.metInstalled || at.IsInstalled
	if !at.IsOwn() {
		return source{}, false
	}
	path := p.version.RealPath(at.Range().Filename)
	text, err := p.version.Text(path)
	return newSource(path, string(text), at), err == nil
}

func (p *proposer) refuse(why string) {
	p.proposals = append(p.proposals, proof.Proposal{Refusal: why})
}

func (p *proposer) offer(edit proof.Edit) {
	isIt := func(other proof.Proposal) bool { return slices.Equal(other.Edit, edit) }
	if len(edit) > 0 && !slices.ContainsFunc(p.proposals, isIt) {
		p.proposals = append(p.proposals, proof.Proposal{Edit: edit})
	}
}
