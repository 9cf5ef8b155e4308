package schema

import (
	"slices"

	"driftscan/internal/base/value"
)

// Writers are one type's schemas in the releases that may stand for the provider that wrote a state, newest first.
type Writers []*Field

// WritersOf tells from the names of a resource's attributes which releases may stand for its state's provider.
// A state does not name the provider's version, but it stores every attribute of that version, null or not.
//
// The release whose names are nearest to the state's is one. A version between two embedded releases may
// behave as either, so a neighbour counts too if the state agrees with it on a name that the nearest disputes.
func WritersOf(resourceType string, state value.Value) Writers {
	var fits []fit
	for _, release := range Embedded {
		root := providerOf(release).Schema(resourceType)
		if root != nil {
			f := fit{root: root}
			f.compare(root, state)
			fits = append(fits, f)
		}
	}
	if len(fits) == 0 {
		return nil
	}
	// No provider stores so little. Such a state was cut down by hand, and what it lacks tells nothing.
	oldest := fits[len(fits)-1].root
	if 3*len(state.Members()) < len(oldest.Fields) {
		return Writers{fits[0].root}
	}
	least := slices.MinFunc(fits, func(a, b fit) int { return a.distance() - b.distance() }).distance()
	isNearest := func(i int) bool { return i >= 0 && i < len(fits) && fits[i].distance() == least }

	var writers Writers
	for i, f := range fits {
		lacks := func(path string) bool { return !f.root.Has(path) }
		justOlder := isNearest(i-1) && slices.ContainsFunc(fits[i-1].onlyInSchema, lacks)
		justNewer := isNearest(i+1) && slices.ContainsFunc(fits[i+1].onlyInState, f.root.Has)
		if isNearest(i) || justOlder || justNewer {
			writers = append(writers, f.root)
		}
	}
	return writers
}

// fit has the dotted paths on which a state and a release's schema disagree.
type fit struct {
	root                      *Field
	onlyInState, onlyInSchema []string
}

func (f fit) distance() int { return len(f.onlyInState) + len(f.onlyInSchema) }

func (f *fit) compare(block *Field, item value.Value) {
	for _, m := range item.Members() {
		if !block.Has(m.Name) {
			f.onlyInState = append(f.onlyInState, value.Below(block.Path, m.Name))
		}
	}
	for _, field := range block.Fields {
		stored := item.Get(field.Name)
		if !stored.Exists() {
			f.onlyInSchema = append(f.onlyInSchema, field.Path)
		}
		items := field.Items(stored)
		if field.IsBlock() && len(items) > 0 && items[0].Kind() == value.Object {
			f.compare(field, items[0]) // the other items have the same names
		}
	}
}
