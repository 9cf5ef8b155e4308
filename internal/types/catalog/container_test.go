package catalog_test

import (
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

func below(parent, name, path string) catalog.Definition {
	source := catalog.Source{Collection: new(catalog.Collection), Parent: parent}
	return catalog.Definition{Name: name, Identity: catalog.Path(path), Source: source}
}

const ringPath = "folders/{folder}/locations/{location}/rings/"

// deep has made-up types, three deep in a folder, and one in an organization.
var deep = catalog.New([]catalog.Definition{
	below("", "ring", ringPath+"{name}"),
	below("ring", "key", ringPath+"{ring}/keys/{name}"),
	below("key", "version", ringPath+"{ring}/keys/{key}/versions/{name}"),
	below("", "role", "organizations/{org_id}/roles/{name}"),
})

func TestAnIDHasAnyDepthBelowAFolder(t *testing.T) {
	const key = "folders/110/locations/eu/rings/r/keys/k"
	version := deep.Find("version")
	id, ok := version.ParseID(key + "/versions/3")
	want := catalog.ID{Type: version, Container: "folders/110", Location: "eu", Parent: "r/k", Name: "3"}
	if !ok || id != want || id.Path() != key+"/versions/3" || id.Project() != "" {
		t.Fatalf("got %+v, at %s", id, id.Path())
	}
	if parent := id.ParentID(); parent.Path() != key || parent.Child(version, "3") != id {
		t.Errorf("its parent is %+v", parent)
	}
	if got := id.ParentID().ParentID().Path(); got != "folders/110/locations/eu/rings/r" {
		t.Errorf("its parent's parent is %s", got)
	}
	for _, attributes := range []string{
		`{"folder": "110", "location": "eu", "ring": "r", "key": "k", "name": "3"}`,
		`{"folder": "folders/110", "location": "eu", "ring": "r", "key": "k", "name": "3"}`,
		`{"key": "` + key + `", "name": "3"}`,
		`{"id": "` + key + `/versions/3"}`,
	} {
		if got := version.Identify(value.MustParse(attributes)); got != want {
			t.Errorf("%s gives %+v", attributes, got)
		}
	}
}

func TestTheContainerOfAResource(t *testing.T) {
	widget := catalog.Undefined("google_widget")
	for _, test := range []struct {
		of                    *catalog.Type
		attributes, container string
	}{
		{deep.Find("role"), `{"org_id": "42", "name": "auditor"}`, "organizations/42"},
		{widget, `{"id": "projects/shop/widgets/w", "folder": "110"}`, "shop"},
		{widget, `{"id": "folders/110/widgets/w"}`, "folders/110"},
		{widget, `{"id": "widgets/w", "parent": "organizations/42"}`, "organizations/42"},
		{widget, `{"id": "w", "org_id": "42"}`, "organizations/42"},
		{widget, `{"id": "w"}`, ""},
	} {
		if got := test.of.Identify(value.MustParse(test.attributes)).Container; got != test.container {
			t.Errorf("%s is in %q, want %q", test.attributes, got, test.container)
		}
	}
	if catalog.Undefined("google_widget") != widget {
		t.Error("a type with no definition was made twice")
	}
}
