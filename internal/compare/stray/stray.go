// Package stray ties the live objects that no state has to code: to an instance that stands for one already, and to
// the stack that would adopt it.
package stray

import (
	"regexp"
	"strings"
	"sync"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/flatten"
	"driftscan/internal/types/catalog"
)

// Stray is an unmanaged object whose values were kept.
type Stray struct {
	*drift.Result
	// Attributes returns what a state would have for it after an import. It is nil if nothing has read them.
	Attributes func() value.Value
	reading    Reading
	imported   *drift.Result
}

// IsMember reports whether code that has it needs no import, since making a grant twice does nothing.
func (s *Stray) IsMember() bool {
	return s.ID.Type.Parent != nil && s.ID.Type == s.ID.Type.Parent.Grants()
}

// IsAdoptedBy reports whether the next apply would put it into the state, given an instance that stands for it.
// An import id has many forms, but each has the name.
func (s *Stray) IsAdoptedBy(instance *eval.Instance) bool {
	name, _, _ := strings.Cut(resource.LastSegment(s.ID.Name), " ")
	isItsID := instance.ImportID == "" || strings.Contains(words(instance.ImportID), words(name))
	isImported := instance.IsImported && isItsID
	return isImported || s.IsMember()
}

var betweenWords = regexp.MustCompile(`[^\w-]+`)

// words puts a space on both sides of each, so that "logs" is not found in "logs-old".
func words(id string) string { return betweenWords.ReplaceAllString(" "+strings.ToLower(id)+" ", " ") }

// Index finds strays by what code says of them.
type Index struct {
	// All has each resource before the parts that it speaks for.
	All      []*Stray
	byName   map[catalog.ID][]*Stray
	byImport map[importKey]*Stray
	types    map[string]*catalog.Type
	// described has those whose types have no reader, and that the provider has read.
	described map[*catalog.Type][]*Stray
}

type importKey struct{ typeName, id string }

// NewIndex takes in those of the results that have their live objects.
func NewIndex(results []*drift.Result) *Index {
	x := &Index{
		byName:    map[catalog.ID][]*Stray{},
		byImport:  map[importKey]*Stray{},
		types:     map[string]*catalog.Type{},
		described: map[*catalog.Type][]*Stray{},
	}
	for _, result := range results {
		for _, r := range append([]*drift.Result{result}, result.Parts...) {
			if r.Live == nil {
				continue
			}
			s := &Stray{Result: r, Attributes: sync.OnceValue(func() value.Value { return attributesOf(*r.Live) })}
			x.add(s)
			x.byImport[importKey{r.ID.Type.Name, r.ID.ImportID()}] = s
			x.byImport[importKey{r.ID.Type.Name, r.ID.Path()}] = s
		}
	}
	return x
}

func (x *Index) add(s *Stray) {
	x.All = append(x.All, s)
	x.types[s.ID.Type.Name] = s.ID.Type
	x.byName[anywhere(s.ID)] = append(x.byName[anywhere(s.ID)], s)
}

// Find returns the stray of a result, or nil.
func (x *Index) Find(result *drift.Result) *Stray {
	for _, s := range x.byName[anywhere(result.ID)] {
		if s.Result == result {
			return s
		}
	}
	return nil
}

func anywhere(id catalog.ID) catalog.ID {
	id.Container, id.Location = "", ""
	return id
}

// attributesOf has null for all that is not read, so that code may refer to any attribute.
func attributesOf(o catalog.Object) value.Value {
	read, naming := flatten.Object(o, flatten.Newest), o.ID.Naming().With("id", value.NewString(o.ID.Path()))
	if o.ID.Project() != "" && !naming.Get("project").Exists() {
		naming = naming.With("project", value.NewString(o.ID.Project()))
	}
	var members []value.Member
	for _, field := range o.ID.Type.Schema().Fields {
		v := read.Get(field.Name)
		if !v.IsSet() || v.Kind() == value.Unknown {
			v = value.NewNull()
		}
		if named := naming.Get(field.Name); named.Exists() && v.IsEmpty() {
			v = named
		}
		members = append(members, value.Member{Name: field.Name, Value: v})
	}
	return value.NewObject(members...).With("id", naming.Get("id"))
}
