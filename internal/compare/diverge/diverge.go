// Package diverge holds a resource's code against the cloud, and finds where one would change a value that differs.
package diverge

import (
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/drift"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

// Comparison is a resource's code, held against the cloud.
type Comparison struct {
	*eval.Instance
	// Mismatches are the values at which the code does not say what is live.
	Mismatches []Mismatch
	// Changes has an entry for each of the result's.
	Changes []ChangeInCode
	// IsRenamed is set if the code names another resource. That is then the only mismatch.
	IsRenamed bool
	// Known and Unknown count the arguments that could be evaluated, and those that could not.
	Known, Unknown int
	// Unevaluated has the dotted paths of those among the unknown ones that would have been compared.
	Unevaluated []string
	// Notes tell where Google has moved, filled in or respelled what the code says, unless the result's do.
	Notes []drift.Note

	resource *compared
}

// Mismatch is a value that the code wants, and the cloud lacks. In its path, an item's Position is that in the code,
// or -1.
type Mismatch struct {
	drift.Change
	// IsDivergence is set where the state has the live value too. Otherwise a change lies there.
	IsDivergence bool
	// IsLeftOut marks a change of something computed that the code leaves out, so that an apply would not undo it.
	IsLeftOut bool
}

// ChangeInCode is what the code says of a change.
type ChangeInCode struct {
	// Path is as in a Mismatch.
	Path value.Path
	// Value is what the code has there.
	Value value.Value
	// IsKept is set if the code has the live value. If IsKnown is not set, nothing tells.
	IsKept, IsKnown, IsLeftOut bool
}

// At returns what the code says of one of the result's changes. Without code, nothing is known.
func (in *Comparison) At(change int) ChangeInCode {
	if in == nil {
		return ChangeInCode{}
	}
	return in.Changes[change]
}

// Divergences returns the mismatches in which the state has the live value too.
func (in *Comparison) Divergences() []Mismatch {
	if in == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(in.Mismatches), func(m Mismatch) bool { return !m.IsDivergence })
}

// compared is the resource that code is held against.
type compared struct {
	*drift.Result
	// plan is set if the provider has read the resource.
	plan codePlan
}

// Compare holds code against the values of a result. If the provider has read those, planned is the state that it
// plans for the code.
func Compare(result *drift.Result, instance *eval.Instance, planned value.Value) *Comparison {
	r := &compared{Result: result, plan: codePlan{arguments: instance.Arguments, planned: planned}}
	return r.against(instance)
}

// Against compares other code, such as the same after an edit, with the same resource.
func (in *Comparison) Against(instance *eval.Instance) *Comparison {
	return in.resource.against(instance)
}

func (r *compared) against(instance *eval.Instance) *Comparison {
	in := &Comparison{Instance: instance, resource: r}
	name := r.ID.Type.RenamedBy(r.Stored, instance.Arguments)
	if name != "" {
		renamed := drift.Change{ForcesReplacement: true}
		renamed.Path, renamed.Field = value.Path{{Name: name}}, r.Schema().Find(name)
		renamed.Want, renamed.Got = instance.Arguments.Get(name), r.Stored.Get(name)
		in.Mismatches, in.IsRenamed = []Mismatch{{Change: renamed, IsDivergence: true}}, true
		in.Changes = make([]ChangeInCode, len(r.Changes))
		return in
	}
	s := &shaper{Type: r.ID.Type}
	configured := r.configured(s, instance)
	in.Known, in.Unknown, in.Unevaluated = s.known, len(s.unknown), r.couldBeCompared(s.unknown)

	againstLive := r.compareCode(configured, r.Values.Got)
	unlikeLive := againstLive.Changes
	in.Notes = r.newNotesOnGoogle(againstLive.Notes)
	var changed, mismatched, unlikeState value.PathSet
	for _, change := range r.Changes {
		if change.SetBy == "" {
			changed.Add(r.loosely(change.Path))
		}
	}
	if len(unlikeLive) > 0 {
		for _, change := range r.compareCode(configured, r.Values.Want).Changes {
			if change.Got.Exists() || !lacksField(change) { // the state's provider may not have had it
				unlikeState.Add(r.loosely(change.Path))
			}
		}
	}
	for _, change := range unlikeLive {
		loose := r.loosely(change.Path)
		if changed.Overlaps(loose) || unlikeState.Overlaps(loose) {
			mismatched.Add(loose)
			change.Path = r.spelled(change.Path, instance)
			in.Mismatches = append(in.Mismatches, Mismatch{Change: change, IsDivergence: !changed.Overlaps(loose)})
		}
	}
	for _, change := range r.Changes {
		in.add(r, change, configured, mismatched.Overlaps(r.loosely(change.Path)))
	}
	return in
}

func lacksField(change drift.Change) bool {
	hasItem := len(change.Within) == 0 || change.Within[len(change.Within)-1].Got.Exists()
	return hasItem && !change.Path.Last().Key.Exists()
}

func (in *Comparison) add(r *compared, change drift.Change, configured value.Value, isMismatched bool) {
	if change.SetBy != "" { // another resource's code decides it
		in.Changes = append(in.Changes, ChangeInCode{Path: value.Path{{Name: change.Path[0].Name}}})
		return
	}
	path, found := r.findInCode(change, configured)
	path = r.spelled(path, in.Instance)
	said := ChangeInCode{Path: path, Value: found, IsLeftOut: isLeftToTheCloud(found) && !isMismatched}
	isEvaluated := found.Kind() != value.Unknown && !found.Contains(isUnevaluated)
	said.IsKnown = isMismatched || said.IsLeftOut || isEvaluated
	said.IsKept = said.IsKnown && !isMismatched && !said.IsLeftOut
	in.Changes = append(in.Changes, said)
	if said.IsLeftOut {
		change.Path, change.Want = path, value.Value{}
		in.Mismatches = append(in.Mismatches, Mismatch{Change: change, IsLeftOut: true})
	}
}

// findInCode returns a change's path with the positions that its items have in the code, and what the code has there.
func (r *compared) findInCode(change drift.Change, configured value.Value) (value.Path, value.Value) {
	path, found := slices.Clone(change.Path), configured
	for i := range path {
		step, field := &path[i], r.Schema().Find(path[:i+1].Dotted())
		if found.Kind() != value.Unknown {
			found = found.Get(step.Name)
		}
		switch {
		case !step.Key.Exists():
		case !field.IsBlock() && found.Kind() == value.Object:
			found = found.Get(step.Key.Text())
		case !field.IsBlock():
		case found.Kind() == value.Unknown:
			step.Position = -1
		default:
			step.Position = positionOf(r.ID.Type.Attribute(field.Path), found.Items(), *step)
			items := found.Items()
			found = value.Value{}
			if step.Position >= 0 {
				found = items[step.Position]
			}
		}
	}
	return path, found
}

func positionOf(attribute *catalog.Attribute, items []value.Value, step value.Step) int {
	if step.Key.Kind() == value.String {
		return slices.IndexFunc(items, func(item value.Value) bool {
			return looseKey(attribute.ItemKey(item)) == looseKey(step.Key.Text())
		})
	}
	if step.Position < len(items) {
		return step.Position
	}
	return -1
}

// spelled returns a path as the code sets it.
func (r *compared) spelled(path value.Path, instance *eval.Instance) value.Path {
	if short, ok := r.ID.Type.ShortPath(path); ok && !instance.Arguments.Get(path[0].Name).Exists() {
		return short
	}
	return path
}

// loosely returns a path without what code and state may spell differently: the order of items, and a key's case.
func (r *compared) loosely(path value.Path) value.Path {
	loose := slices.Clone(path)
	for i, step := range path {
		switch {
		case step.Key.Kind() == value.Number:
			loose[i].Key = value.Value{}
		case step.Key.Exists() && r.Schema().Find(path[:i+1].Dotted()).IsBlock():
			loose[i].Key = value.NewString(looseKey(step.Key.Text()))
		}
	}
	return loose
}

func looseKey(key string) string { return strings.ToLower(resource.Relative(key)) }

func (r *compared) compareCode(configured, other value.Value) *drift.Result {
	return r.CompareCode(normalize.Pair{Want: configured, Got: other})
}

// couldBeCompared returns those of some dotted paths at which a known value of the code would have been compared.
func (r *compared) couldBeCompared(paths []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(dotted string) bool {
		path := value.PathOf(dotted)
		_, isIgnored := r.Block.IgnoresChanges(path)
		top := path[0].Name
		isRead := r.Values.Want.Get(top).Exists() && r.Values.Got.Get(top).Kind() != value.Unknown
		isNeverCompared := !isRead && !r.ID.Type.IsInID(top)
		return isIgnored || r.SetBy[top] != "" || isNeverCompared
	})
}

// newNotesOnGoogle returns the notes on Google's own doing that the state has not given already.
func (r *compared) newNotesOnGoogle(notes []drift.Note) []drift.Note {
	return slices.DeleteFunc(notes, func(note drift.Note) bool {
		isSame := func(other drift.Note) bool { return other.Rule == note.Rule && other.Field == note.Field }
		return !note.IsOfGoogle || slices.ContainsFunc(r.Notes, isSame)
	})
}
