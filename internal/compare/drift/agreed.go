package drift

import (
	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// AgreedAt returns the live values at those of the paths where the state and the cloud are seen to agree.
func (r *Result) AgreedAt(paths []value.Path) []Difference {
	var differing value.PathSet
	for _, change := range r.Changes {
		differing.Add(change.Path)
	}
	for _, path := range r.Excused {
		differing.Add(path)
	}
	var agreed []Difference
	w := walker{Result: r, byKey: map[string]map[string]value.Value{}}
	for _, path := range paths {
		if differing.Overlaps(path) {
			continue
		}
		found := w.follow(path)
		if found.Field != nil && found.Got.Kind() != value.Unknown {
			agreed = append(agreed, found)
		}
	}
	return agreed
}

// walker follows paths into a result's live values.
type walker struct {
	*Result
	// byKey has the items of the repeated blocks that were met, so that many paths into one block stay cheap.
	byKey map[string]map[string]value.Value
}

// follow returns a difference with no field if the schema has none at the path.
func (w walker) follow(path value.Path) Difference {
	found := Difference{Path: path, Field: w.Schema()}
	found.Got = w.Values.Got
	for i, step := range path {
		found.Field = found.Field.Find(step.Name)
		if found.Field == nil || found.Got.Kind() == value.Unknown {
			return found
		}
		found.Got = w.pick(path[:i+1], found.Field, found.Got.Get(step.Name))
	}
	if found.Field.Shape == schema.Set && !found.Field.IsBlock() {
		found.Got = sorted(found.Got)
	}
	return found
}

// pick returns the element of a field's value that the last step of a path means.
func (w walker) pick(path value.Path, field *schema.Field, whole value.Value) value.Value {
	key, attribute := path.Last().Key, w.ID.Type.Attribute(field.Path)
	index := int(key.Float())
	switch {
	case !key.Exists() || whole.Kind() == value.Unknown:
		return whole
	case attribute.Entries != nil:
		return attribute.Entries(whole).Get(key.Text())
	case field.Shape == schema.Map:
		return whole.Get(key.Text())
	case key.Kind() == value.String:
		block := path[:len(path)-1].String() + " " + field.Name
		if w.byKey[block] == nil {
			w.byKey[block] = map[string]value.Value{}
			for _, item := range whole.Items() {
				w.byKey[block][attribute.ItemKey(item)] = item
			}
		}
		return w.byKey[block][key.Text()]
	case index >= 0 && index < len(whole.Items()):
		return whole.Items()[index]
	default:
		return value.Value{}
	}
}
