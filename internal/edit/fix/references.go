package fix

import (
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

// referenceFor returns the reference that code should have in the place of a string, or "".
type referenceFor func(text string) string

// referrer finds what a resource can refer to from one place in the code.
type referrer struct {
	user catalog.ID
	at   eval.Origin
}

// forField returns nil if there is no field.
func (r referrer) forField(field *schema.Field) referenceFor {
	if field == nil {
		return nil
	}
	return func(text string) string { return r.inField(field, text) }
}

// inField returns the reference for one of a field's strings, or "".
func (r referrer) inField(field *schema.Field, text string) string {
	for _, candidate := range r.user.Type.Attribute(field.Path).RefersTo {
		if found := r.to(candidate, text); found != "" {
			return found
		}
	}
	return ""
}

// to returns the reference to the only resource whose attribute has a text, or "". candidate is TYPE.ATTRIBUTE.
// It is never one of the user's own type, which is the only way that a cycle could start.
func (r referrer) to(candidate, text string) string {
	typeName, attribute, _ := strings.Cut(candidate, ".")
	if text == "" || typeName == r.user.Type.Name {
		return ""
	}
	var found []string
	for _, referent := range r.at.Referents(typeName) {
		has := referent.Attributes.Get(attribute).Text()
		isNamed := has == text && r.canMean(text, typeName, referent.Attributes.Get("project").Text())
		if isNamed || normalize.AreLinksToSame(has, text) {
			found = append(found, referent.Address+"."+attribute)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// canMean is false for a bare name of another project's resource, unless names of its type are worldwide.
func (r referrer) canMean(text, typeName, project string) bool {
	if strings.ContainsAny(text, "/@") || project == "" || project == r.user.Project() {
		return true
	}
	t := services.All().Find(typeName)
	return t != nil && t.Identity.Worldwide
}
