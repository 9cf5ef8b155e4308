package schema

import (
	"embed"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
)

//go:embed data
var data embed.FS

var loaders sync.Map // typeInRelease -> func() *Field

// Of returns a type's schema in the newest provider that we have it from, or nil.
func Of(resourceType string) *Field {
	root := Provider{Release: Latest}.Schema(resourceType)
	if root == nil {
		return Newest().Schema(resourceType)
	}
	return root
}

// Schema returns a type's schema, or nil if the release lacks the type. It is decoded on first use.
func (p Provider) Schema(resourceType string) *Field {
	key := typeInRelease{resourceType, p.Release}
	load, found := loaders.Load(key)
	if !found {
		load, _ = loaders.LoadOrStore(key, sync.OnceValue(key.decode))
	}
	return load.(func() *Field)()
}

type typeInRelease struct{ resourceType, release string }

func (t typeInRelease) decode() *Field {
	content, err := data.ReadFile("data/" + t.release + "/" + t.resourceType + ".json")
	if err != nil {
		return nil
	}
	var root Field
	if err := json.Unmarshal(content, &root); err != nil {
		panic(fmt.Sprintf("embedded schema of %s: %v; run make schemas", t.resourceType, err))
	}
	root.SetPaths()
	return &root
}
