// Package stray ties the live objects that no state has to code: to an instance that stands for one already, and to
// the stack that would adopt it.
package stray

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/flatten"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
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
	byImport map[string]*Stray
	types    map[string]*catalog.Type
	// described has those whose types have no reader, and that the provider has read.
	described map[*catalog.Type][]*Stray
}

// NewIndex takes in those of the results that have their live objects.
func NewIndex(results []*drift.Result) *Index {
	x := &Index{byName: map[catalog.ID][]*Stray{}, byImport: map[string]*Stray{}, types: map[string]*catalog.Type{}}
	x.described = map[*catalog.Type][]*Stray{}
	for _, result := range results {
		for _, r := range append([]*drift.Result{result}, result.Parts...) {
			if r.Live != nil {
				x.add(r)
			}
		}
	}
	return x
}

func (x *Index) add(r *drift.Result) {
	s := &Stray{Result: r, Attributes: sync.OnceValue(func() value.Value { return attributesOf(*r.Live) })}
	x.All, x.types[r.ID.Type.Name] = append(x.All, s), r.ID.Type
	x.byName[anywhere(r.ID)] = append(x.byName[anywhere(r.ID)], s)
	x.byImport[r.ID.Type.Name+" "+r.ID.ImportID()], x.byImport[r.ID.Type.Name+" "+r.ID.Path()] = s, s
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

// Finder is an index as one stack's code sees it.
type Finder struct {
	*Index
	// Project is where a resource goes if neither it nor its provider's block says.
	Project string
}

// For returns the finder for the code of a state.
func (x *Index) For(state *tfstate.State) Finder {
	finder, counts := Finder{Index: x}, map[string]int{}
	for _, instance := range state.Instances {
		project := instance.ID.Project()
		if counts[project]++; project != "" && (finder.Project == "" || counts[project] > counts[finder.Project]) {
			finder.Project = project
		}
	}
	return finder
}

// Recognize is for eval.Inputs.
func (f Finder) Recognize(typeName string, arguments, provider value.Value) value.Value {
	if found := f.find(typeName, arguments, provider); found != nil {
		return found.Attributes()
	}
	return value.Value{}
}

// Of returns the stray that an instance stands for, or nil.
func (f Finder) Of(instance *eval.Instance) *Stray {
	if instance.StoredAs != "" || instance.IsData || f.types[instance.Type] == nil {
		return nil
	}
	imported := f.byImport[instance.Type+" "+instance.ImportID]
	hasValues := imported != nil && imported.Live != nil
	if hasValues && imported.ID.Type.RenamedBy(imported.Attributes(), instance.Arguments) != "" {
		imported = nil // the apply would replace it
	}
	return cmp.Or(imported, f.find(instance.Type, instance.Arguments, instance.Provider()))
}

func (f Finder) find(typeName string, arguments, provider value.Value) *Stray {
	t := f.types[typeName]
	if t == nil {
		return nil
	}
	for _, name := range append([]string{"project", "folder", "org_id", t.LocationArgument()}, t.Identity.Reads...) {
		if !arguments.Get(name).IsWhollyKnown() {
			return nil
		}
	}
	found := f.findDescribed(f.described[t], arguments, provider)
	if t.HasReader() {
		id := t.Identify(f.withDefaults(t.Schema(), t.LocationArgument(), arguments, provider))
		found = slices.DeleteFunc(slices.Clone(f.byName[anywhere(id)]), func(s *Stray) bool {
			isInContainer := id.Container == "" || id.Container == s.ID.Container
			return !isInContainer || id.Location != "" && !strings.EqualFold(id.Location, s.ID.Location)
		})
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// withDefaults adds the project and the place that a resource takes from its provider.
func (f Finder) withDefaults(root *schema.Field, place string, arguments, provider value.Value) value.Value {
	zone := provider.Get("zone").Text()
	defaults := map[string]string{
		"project": cmp.Or(provider.Get("project").Text(), f.Project), "zone": zone,
		"region": provider.Get("region").Text(),
	}
	if defaults["region"] == "" && zone != "" {
		defaults["region"] = resource.Region(zone)
	}
	for _, name := range []string{"project", place} {
		if defaults[name] != "" && arguments.Get(name).IsEmpty() && root.Has(name) && root.Find(name).Settable() {
			arguments = arguments.With(name, value.NewString(defaults[name]))
		}
	}
	return arguments
}
