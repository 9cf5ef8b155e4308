package hclgen

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/resource"
	"driftscan/internal/types/catalog"
)

// references finds the written resource that a value stands for, and keeps the module free of cycles.
type references struct {
	byID   map[catalog.ID]*draft
	byType map[string][]*draft
	// byValue has, for each "TYPE.ATTRIBUTE" that was asked for, the resources by that attribute's value.
	byValue map[string]map[string][]*draft
	uses    map[*draft][]*draft
	// outside, if set, finds those that the module has already.
	outside func(candidate, text string) string
}

func newReferences(drafts []*draft) *references {
	r := &references{
		byID:    map[catalog.ID]*draft{},
		byType:  map[string][]*draft{},
		byValue: map[string]map[string][]*draft{},
		uses:    map[*draft][]*draft{},
	}
	for _, d := range drafts {
		if d.Unplannable == "" {
			r.byID[d.ID] = d
			r.byType[d.ID.Type.Name] = append(r.byType[d.ID.Type.Name], d)
		}
	}
	// A child always refers to its parent, so any other reference must yield to that one.
	for _, d := range drafts {
		parent := r.byID[d.ID.ParentID()]
		if parent != nil {
			r.uses[d] = append(r.uses[d], parent)
		}
	}
	return r
}

// find returns a reference that user may have in the place of text, or nil.
func (r *references) find(user *draft, attribute *catalog.Attribute, text string) hclwrite.Tokens {
	if text == "" {
		return nil
	}
	if !user.ID.Type.HasReader() {
		return r.findByName(user, text)
	}
	for _, candidate := range attribute.RefersTo {
		spellings := []string{text}
		if attribute.ShortLink {
			spellings = []string{shortLink(text), text}
		}
		for _, spelling := range spellings {
			found := r.use(user, candidate, spelling)
			if found != nil {
				return found
			}
		}
		// A provider that compares links letter by letter needs the whole one.
		if typeName, isID := strings.CutSuffix(candidate, ".id"); isID && shortLink(text) != text {
			found := r.use(user, typeName+".self_link", text)
			if found != nil {
				return found
			}
		}
	}
	return nil
}

// findByName is find for a type that does not say what its attributes refer to. It goes by whole names alone.
func (r *references) findByName(user *draft, text string) hclwrite.Tokens {
	if !strings.Contains(text, "projects/") && !strings.HasSuffix(text, ".gserviceaccount.com") {
		return nil
	}
	for _, typeName := range slices.Sorted(maps.Keys(r.byType)) {
		for _, attribute := range []string{"id", "self_link", "email"} {
			if found := r.use(user, typeName+"."+attribute, text); found != nil {
				return found
			}
		}
	}
	return nil
}

// use refers to the one resource whose attribute has the value, unless that would close a cycle.
func (r *references) use(user *draft, candidate, text string) hclwrite.Tokens {
	var used *draft
	for _, other := range r.indexOf(candidate)[text] {
		if !canMean(user.ID, text, other.ID) {
			continue
		}
		if used != nil {
			return nil
		}
		used = other
	}
	if used == nil {
		return r.outsideReference(candidate, text)
	}
	if r.reaches(used, user, map[*draft]bool{}) {
		return nil
	}
	if !slices.Contains(r.uses[user], used) {
		r.uses[user] = append(r.uses[user], used)
	}
	typeName, attribute, _ := strings.Cut(candidate, ".")
	return reference(typeName, used.name, attribute)
}

// outsideReference returns nil unless the module that a block joins has a resource with that value.
func (r *references) outsideReference(candidate, text string) hclwrite.Tokens {
	if r.outside == nil {
		return nil
	}
	if found := r.outside(candidate, text); found != "" {
		return hclwrite.TokensForIdentifier(found)
	}
	return nil
}

func (r *references) indexOf(candidate string) map[string][]*draft {
	if index, built := r.byValue[candidate]; built {
		return index
	}
	typeName, attribute, _ := strings.Cut(candidate, ".")
	index := map[string][]*draft{}
	for _, d := range r.byType[typeName] {
		text := d.imported(attribute)
		index[text] = append(index[text], d)
	}
	r.byValue[candidate] = index
	return index
}

func (r *references) reaches(from, to *draft, seen map[*draft]bool) bool {
	if from == to {
		return true
	}
	if seen[from] {
		return false
	}
	seen[from] = true
	return slices.ContainsFunc(r.uses[from], func(next *draft) bool { return r.reaches(next, to, seen) })
}

// canMean reports whether a text in one resource can stand for another.
// A bare name or address means something only in its own project and region.
func canMean(user catalog.ID, text string, used catalog.ID) bool {
	isQualified := strings.ContainsAny(text, "@:") || strings.HasPrefix(text, "projects/")
	if isQualified || used.Type.Identity.Worldwide {
		return true
	}
	eitherIsGlobal := user.Location == resource.Global || used.Location == resource.Global
	sameRegion := resource.Region(user.Location) == resource.Region(used.Location)
	isInReach := eitherIsGlobal || sameRegion
	return user.Container == used.Container && isInReach
}

// imported returns the value that a top-level attribute has once the resource is imported, or "".
func (d *draft) imported(attribute string) string {
	if !d.ID.Type.HasReader() {
		return d.live.Get(attribute).Text()
	}
	if attribute == "id" {
		return d.ID.Path()
	}
	if !d.Schema.Has(attribute) {
		return ""
	}
	for _, argument := range d.ID.Arguments() {
		if argument.Name == attribute {
			return argument.Value
		}
	}
	return d.live.Get(attribute).Text()
}

// shortLink returns a Compute link from "projects/" on, and any other text as it is.
func shortLink(text string) string {
	if !strings.Contains(text, "://") || !strings.Contains(text, "/compute/") {
		return text
	}
	return resource.Relative(text)
}
