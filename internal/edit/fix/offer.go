package fix

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/edit/proof"
	"driftscan/internal/types/schema"
)

func (p *proposer) addAll(sites []eval.Site, field *schema.Field) {
	for _, site := range sites {
		p.add(site, field)
	}
}

// add proposes the edit at a site. field is the attribute whose value that gives, or nil.
func (p *proposer) add(site eval.Site, field *schema.Field) {
	text, ok := p.open(site)
	if !ok {
		return
	}
	spell := p.speller(site)
	switch {
	case site.Want.Exists() && readsFile(site.Expr): // a literal in its place would leave the file unused
		p.refuse("its value is the text of a file, which " + site.Place().String() + " reads")
	case site.Expr == nil:
		p.offer(text.add(site.Holder, site.Key, site.Want, spell.of(field)))
	case site.IsInString:
		p.offer(text.replaceInString(site.Expr, site.Want.Text()))
	case site.Want.Exists():
		p.offer(text.replaceInHeredoc(site.Expr, site.Want.Text()))
		p.offer(text.replace(site.Expr, site.Want, spell.of(field)))
	case site.Holder != nil:
		p.offer(text.remove(site.Holder, site.Expr))
		if _, isItem := site.Holder.(*hclsyntax.TupleConsExpr); !isItem { // the attribute may be a required one
			p.offer(text.replace(site.Expr, value.NewNull(), nil))
		}
	case len(site.Expr.Variables()) == 0: // a local or a default, which must stay
		p.offer(text.replace(site.Expr, value.NewNull(), nil))
	}
}

func readsFile(expression hclsyntax.Expression) bool {
	call, isCall := expression.(*hclsyntax.FunctionCallExpr)
	return isCall && slices.Contains([]string{"file", "filebase64", "templatefile"}, call.Name)
}

// open returns the text that has a site, if that is the user's to edit.
func (p *proposer) open(site eval.Site) (source, bool) {
	if site.Outside != "" {
		p.refuse("its value is given by " + site.Outside)
	}
	p.metInstalled = p.metInstalled || site.IsInstalled
	if !site.IsOwn() {
		return source{}, false
	}
	path := p.version.RealPath(site.Range().Filename)
	text, err := p.version.Text(path)
	return newSource(path, string(text), site), err == nil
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
