package stray

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Finder is an index as one stack's code sees it.
type Finder struct {
	*Index
	// Project is where a resource goes if neither it nor its provider's block says.
	Project string
}

// For returns the finder for the code of a state. Its Project is the one that has most of that state.
func (x *Index) For(state *tfstate.State) Finder {
	finder, counts := Finder{Index: x}, map[string]int{}
	for _, instance := range state.Instances {
		project := instance.ID.Project()
		if project == "" {
			continue
		}
		if counts[project]++; counts[project] > counts[finder.Project] {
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
	if imported := f.byImport[importKey{instance.Type, instance.ImportID}]; imported != nil {
		// Under another name, the apply would replace it.
		if imported.Live == nil || imported.ID.Type.RenamedBy(imported.Attributes(), instance.Arguments) == "" {
			return imported
		}
	}
	return f.find(instance.Type, instance.Arguments, instance.Provider())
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
	var found []*Stray
	if t.HasReader() {
		found = f.findNamed(t, arguments, provider)
	} else {
		found = f.findDescribed(t, arguments, provider)
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// findNamed takes a project or a location that the code does not tell for any.
func (f Finder) findNamed(t *catalog.Type, arguments, provider value.Value) []*Stray {
	id := t.Identify(f.withDefaults(t.Schema(), t.LocationArgument(), arguments, provider))
	return slices.DeleteFunc(slices.Clone(f.byName[anywhere(id)]), func(s *Stray) bool {
		isInContainer := id.Container == "" || id.Container == s.ID.Container
		isInLocation := id.Location == "" || strings.EqualFold(id.Location, s.ID.Location)
		return !isInContainer || !isInLocation
	})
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
