package drift

import (
	"slices"
	"strings"

	"driftscan/internal/catalog"
	"driftscan/internal/normalize"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// InCode is a resource's code, held against the cloud.
type InCode struct {
	*eval.Instance
	// Mismatches are the values at which the code does not say what is live.
	Mismatches []Mismatch
	// Changes has an entry for each of the result's.
	Changes []ChangeInCode
	// IsRenamed is set if the code names another resource. That is then the only mismatch.
	IsRenamed bool
	// Known and Unknown count the arguments that could be evaluated, and those that could not.
	Known, Unknown int
	// notes tell where Google has moved, filled in or respelled what the code says.
	notes []Note
}

// Mismatch has the code's value on its State side. In its path, an item's Position is that in the code, or -1.
type Mismatch struct {
	Change
	// IsDivergence is set where the state has the live value too. Otherwise a change lies there.
	IsDivergence bool
	// IsLeftOut marks a change of something computed that the code leaves out, so that an apply would not undo it.
	IsLeftOut bool
}

// ChangeInCode is what the code says of a change.
type ChangeInCode struct {
	// Path is as in a Mismatch.
	Path value.Path
	// IsKept is set if the code has the live value. If IsKnown is not set, nothing tells.
	IsKept, IsKnown, IsLeftOut bool
}

// InCodeAt returns what the evaluated code says of one of the changes. Without code, nothing is known.
func (r *Result) InCodeAt(change int) ChangeInCode {
	if r.Code == nil {
		return ChangeInCode{}
	}
	return r.Code.Changes[change]
}

// Against compares code with the values of a result that was compared.
func (r *Result) Against(instance *eval.Instance) *InCode {
	in := &InCode{Instance: instance}
	renamed := Renamed(r.Instance.ID, r.stored, instance)
	if renamed != nil {
		in.Mismatches = []Mismatch{{Change: Change{Difference: *renamed, ForcesReplacement: true}, IsDivergence: true}}
		in.IsRenamed = true
		in.Changes = make([]ChangeInCode, len(r.Changes))
		return in
	}
	s := &shaper{Type: r.ID.Type}
	configured := r.configured(s, instance)
	in.Known, in.Unknown = s.known, s.unknown

	againstLive := r.compareCode(configured, r.Values.Live)
	unlikeLive := againstLive.Changes
	in.notes = againstLive.Notes
	var changed, mismatched, unlikeState value.PathSet
	for _, change := range r.Changes {
		changed.Add(r.loosely(change.Path))
	}
	if len(unlikeLive) > 0 {
		for _, change := range r.compareCode(configured, r.Values.State).Changes {
			if change.Live.Exists() || !lacksField(change) { // the state's provider may not have had it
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

func lacksField(change Change) bool {
	hasItem := len(change.Within) == 0 || change.Within[len(change.Within)-1].Live.Exists()
	return hasItem && !change.Path.Last().Key.Exists()
}

func (in *InCode) add(r *Result, change Change, configured value.Value, isMismatched bool) {
	path, found := r.findInCode(change, configured)
	path = r.spelled(path, in.Instance)
	said := ChangeInCode{Path: path, IsLeftOut: isLeftToTheCloud(found) && !isMismatched}
	said.IsKnown = isMismatched || said.IsLeftOut || found.Kind() != value.Unknown && !found.Contains(isUnevaluated)
	said.IsKept = said.IsKnown && !isMismatched && !said.IsLeftOut
	in.Changes = append(in.Changes, said)
	if said.IsLeftOut {
		change.Path, change.State = path, value.Value{}
		in.Mismatches = append(in.Mismatches, Mismatch{Change: change, IsLeftOut: true})
	}
}

// findInCode returns a change's path with the positions that its items have in the code, and what the code has there.
func (r *Result) findInCode(change Change, configured value.Value) (value.Path, value.Value) {
	path, found := slices.Clone(change.Path), configured
	for i := range path {
		step, field := &path[i], r.ID.Type.Schema().Find(path[:i+1].Dotted())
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
func (r *Result) spelled(path value.Path, instance *eval.Instance) value.Path {
	if short, ok := r.ID.Type.ShortPath(path); ok && !instance.Arguments.Get(path[0].Name).Exists() {
		return short
	}
	return path
}

// loosely returns a path without what code and state may spell differently: the order of items, and a key's case.
func (r *Result) loosely(path value.Path) value.Path {
	loose := slices.Clone(path)
	for i, step := range path {
		switch {
		case step.Key.Kind() == value.Number:
			loose[i].Key = value.Value{}
		case step.Key.Exists() && r.ID.Type.Schema().Find(path[:i+1].Dotted()).IsBlock():
			loose[i].Key = value.NewString(looseKey(step.Key.Text()))
		}
	}
	return loose
}

func looseKey(key string) string { return strings.ToLower(resource.Relative(key)) }

// compareCode applies the rules in their own direction, with the code in the state's place.
func (r *Result) compareCode(configured, other value.Value) *Result {
	scratch := &Result{ID: r.ID, Writers: r.Writers, MarkedSensitive: r.MarkedSensitive, terms: r.terms}
	c := comparison{Result: scratch, isOfCode: true}
	c.options.Explain = false
	if r.ID.Type.IsReadByPlugin() { // the plan has applied the provider's rules
		c.planned = &plannedChanges{all: true}
	}
	c.compare(normalize.Pair{State: configured, Live: other})
	return scratch
}

// agree reports whether an item of the code says nothing that another item does not have.
func (c *comparison) agree(field *schema.Field, item normalize.Pair) bool {
	trial := *c
	trial.Result = &Result{ID: c.ID, Writers: c.Writers, Values: c.Values, terms: c.terms}
	trial.path, trial.within = slices.Clone(c.path), slices.Clone(c.within)
	trial.itemOrResource(field, item)
	return len(trial.Changes) == 0
}

// Renamed returns the argument by which code names another resource than the one in the state, or nil.
func Renamed(id catalog.ID, stored value.Value, instance *eval.Instance) *Difference {
	before := id.Type.Identify(stored)
	for _, written := range instance.Arguments.Members() {
		name, text, state := written.Name, written.Value.Text(), stored.Get(written.Name)
		isNaming := id.Type.IsInID(name) || slices.Contains(id.Type.Identity.Reads, name)
		if !isNaming || text == "" || state.Text() == "" || strings.EqualFold(text, state.Text()) {
			continue
		}
		after := id.Type.Identify(stored.With(name, written.Value))
		if resource.IsProjectNumber(before.Project) != resource.IsProjectNumber(after.Project) {
			after.Project = before.Project
		}
		if after != before {
			pair := normalize.Pair{State: written.Value, Live: state}
			return &Difference{Path: value.Path{{Name: name}}, Field: id.Type.Schema().Find(name), Pair: pair}
		}
	}
	return nil
}

// addCode compares the code of the result's resource, if its state has any.
func (r *Result) addCode(code *eval.Evaluation) {
	if code == nil {
		return
	}
	address := r.Instance.Address
	instance := code.Find(address)
	switch {
	case instance != nil:
		for _, path := range instance.Sensitive {
			r.MarkedSensitive = append(append(r.MarkedSensitive, path), r.ID.Type.CopiesOf(path)...)
		}
		r.Code = r.Against(instance)
		r.addNotesOfCode()
	case code.MayHave(address):
		r.IsUnexpanded = true
	case !code.IsRemoved(address):
		r.note("the code no longer has it, so the next apply destroys it")
	}
}

// addNotesOfCode adds the notes on Google's own doing that the state has not given already.
func (r *Result) addNotesOfCode() {
	for _, note := range r.Code.notes {
		isSame := func(other Note) bool { return other.Rule == note.Rule && other.Field == note.Field }
		if note.isOfGoogle && !slices.ContainsFunc(r.Notes, isSame) {
			r.Notes = append(r.Notes, note)
		}
	}
}
