package services_test

import (
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/live/flatten"
	"driftscan/internal/testing/fixture"
)

// place is where a step reads: in one object of the API, which lies in a resource's.
type place struct {
	object, root fixture.Shape
	// isReshaped is set below a conversion, which may make fields that the API lacks.
	isReshaped bool
}

// follow returns the field at an API path, through lists and maps of objects.
func (p place) follow(path string) fixture.Shape {
	found := p.object
	if path == "." {
		return found
	}
	if rest, ok := strings.CutPrefix(path, "/"); ok {
		found, path = p.root, rest
	}
	for name := range strings.SplitSeq(path, ".") {
		found = found.Field(name)
		element := found.Element()
		if element.Kind() == value.Object {
			found = element
		}
	}
	return found
}

// lacks reports whether a path is neither the API's, nor one that a join or a conversion adds.
func (p place) lacks(path string) bool {
	return path != "" && path[0] != '@' && !p.isReshaped && !p.follow(path).Exists()
}

func account(t *testing.T, steps []flatten.Step, at place) {
	for _, s := range steps {
		if !s.Field.Settable() || s.Never != "" || s.IsIdentity {
			continue
		}
		found := at.follow(s.From)
		switch {
		case at.lacks(s.From) && s.Convert == nil:
			t.Errorf("%s: the API has no field %s: map it, or list it as never read", s.Field.Path, s.From)
		case at.lacks(s.KeptWithout):
			t.Errorf("%s: the API has no field %s", s.Field.Path, s.KeptWithout)
		case s.Holds != "":
			account(t, s.Inner, place{object: found, root: found})
		case !s.Field.IsBlock() && s.Convert == nil && len(found.Names()) > 0:
			t.Errorf("%s: %s is an object, so it needs a conversion", s.Field.Path, s.From)
		default:
			account(t, s.Inner, place{found, at.root, at.isReshaped || s.Convert != nil})
		}
	}
}

// The fixtures hold the newest provider's reading. This also covers how older ones are read.
func TestEverySettableAttributeIsReadFromARealFieldOrNeverRead(t *testing.T) {
	oldest := func(string) bool { return false }
	forEachFixture(t, func(t *testing.T, f *fixture.Fixture) {
		shape, err := f.Shape()
		if err != nil {
			t.Fatal(err)
		}
		account(t, flatten.Plan(f.Type, flatten.Newest), place{object: shape, root: shape})
		if len(f.Type.Variants) > 0 {
			account(t, flatten.Plan(f.Type, oldest), place{object: shape, root: shape})
		}
	})
}
