package fix

import (
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/normalize"
	"driftscan/internal/types/schema"
)

// referenceFor returns the reference that code should have in the place of a string, or "".
type referenceFor func(text string) string

// speller knows the references for an attribute's values at one origin.
type speller func(field *schema.Field, text string) string

func (s speller) of(field *schema.Field) referenceFor {
	if field == nil {
		return nil
	}
	return func(text string) string { return s(field, text) }
}

// speller refers to no resource of the subject's own type, which is the only way that a cycle could start.
func (p *proposer) speller(at eval.Origin) speller {
	return func(field *schema.Field, text string) string {
		targets := p.t.Attribute(field.Path).RefersTo
		if len(targets) == 0 || text == "" {
			return ""
		}
		for _, target := range targets {
			typeName, attribute, _ := strings.Cut(target, ".")
			for _, referent := range at.Referents(typeName) {
				has := referent.Attributes.Get(attribute).Text()
				isIt := has == text || normalize.AreLinksToSame(has, text)
				if isIt && typeName != p.t.Name {
					return referent.Address + "." + attribute
				}
			}
		}
		return ""
	}
}
