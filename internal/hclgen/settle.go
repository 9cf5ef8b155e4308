package hclgen

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Probe is a live resource in a running provider. pluginscan.Imported is one.
type Probe interface {
	// Schema returns a tree that the caller may change.
	Schema() *schema.Field
	Live() value.Value
	// Try validates and plans arguments. refused has the provider's objections.
	Try(ctx context.Context, arguments value.Value) (plan drift.ProviderPlan, refused []string, err error)
	// Shown takes the resource's secrets out of a text.
	Shown(text string) string
}

// Unwritable says why no code plans clean for a resource.
type Unwritable struct{ error }

// Settle finds the arguments for a resource, or returns an Unwritable.
//
// A running provider's schema lacks defaults and conflicts. So the Chooser's first answer is tried, and one field
// at a time is left out or spelled out for as long as that brings the provider closer to an empty plan.
// Then each field that the plan does not need is left out, which is what a default looks like.
func Settle(ctx context.Context, id catalog.ID, importID string, probe Probe) (*Imported, error) {
	s := &settling{probe: probe, typ: id.Type, root: probe.Schema(), live: probe.Live()}
	for _, field := range s.root.Fields {
		if field.Required && field.Element == schema.String && s.live.Get(field.Name).IsEmpty() {
			return nil, Unwritable{fmt.Errorf("the provider requires %s, which an import does not read", field.Name)}
		}
	}
	s.wanted = withOwnLabels(s.root, s.live)
	s.current = s.try(ctx)
	for !s.current.isClean() {
		if !s.improve(ctx) {
			break
		}
	}
	ignored := s.ignoreUnread()
	if s.err == nil && s.current.isClean() {
		s.dropNeedless(ctx)
	}
	switch {
	case s.err != nil:
		return nil, s.err
	case len(s.current.refused) > 0:
		return nil, Unwritable{errors.New("the provider refuses its code: " + probe.Shown(s.current.refused[0]))}
	case len(s.current.changed) > 0:
		return nil, Unwritable{fmt.Errorf("any code would plan a change to %s", strings.Join(s.current.changed, ", "))}
	}
	return &Imported{
		ID: id, ImportID: importID, Arguments: s.current.arguments, Ignored: ignored,
		Schema: probe.Schema(), Live: s.live,
	}, nil
}

type settling struct {
	probe Probe
	typ   *catalog.Type
	// root has what was learnt: a field to leave out is not settable, and one to spell out is required.
	root *schema.Field
	// wanted is live, with the labels that code is to own.
	live, wanted value.Value
	current      trial
	ignored      []string
	// err is the first failure of the provider itself.
	err error
}

// trial is what the provider makes of some arguments.
type trial struct {
	arguments value.Value
	refused   []string
	// changed has the dotted paths that the plan would change.
	changed []string
}

func (t trial) isClean() bool { return len(t.refused)+len(t.changed) == 0 }

func (t trial) isBetterThan(other trial) bool {
	if len(t.refused) != len(other.refused) {
		return len(t.refused) < len(other.refused)
	}
	return len(t.changed) < len(other.changed)
}

// ownLabels has the attributes that an import leaves empty, each with the one that has the live entries.
var ownLabels = map[string]string{
	"labels": "effective_labels", "user_labels": "effective_labels", "annotations": "effective_annotations",
}

func withOwnLabels(root *schema.Field, live value.Value) value.Value {
	isGoogles := func(label value.Member) bool { return strings.HasPrefix(label.Name, "goog-") }
	for name, effective := range ownLabels {
		if field := root.Find(name); field != nil && field.Settable() && root.Has(effective) {
			entries := slices.DeleteFunc(slices.Clone(live.Get(effective).Members()), isGoogles)
			live = live.With(name, value.NewObject(entries...))
		}
	}
	return live
}

func (s *settling) arguments() value.Value {
	chooser := Chooser{Type: s.typ, Schema: s.root, isForImport: true}
	return chooser.Arguments(s.root, s.wanted)
}

func (s *settling) try(ctx context.Context) trial {
	t := trial{arguments: s.arguments()}
	plan, refused, err := s.probe.Try(ctx, t.arguments)
	if err != nil {
		s.err = err
	}
	t.refused = refused
	if err != nil || len(refused) > 0 {
		return t
	}
	s.probe.Schema().Walk(func(field *schema.Field) bool {
		_, isAdopted := ownLabels[field.Path]
		isArgument := field.Settable() && !isAdopted && field.Path != "id"
		isWatched := isArgument || slices.Contains(plan.Replaces, field.Path)
		if !isWatched || slices.Contains(s.ignored, field.Path) {
			return false
		}
		differs := !slices.Equal(spellingsAt(s.root, s.live, field.Path), spellingsAt(s.root, plan.State, field.Path))
		// Terraform shows even a default of false, where the import has left null.
		gainsDefault := s.isUnread(field) && field.Element == schema.Bool && plan.State.Get(field.Name).IsSet()
		if differs || gainsDefault {
			t.changed = append(t.changed, field.Path)
			return false
		}
		return true
	})
	return t
}

// spellingsAt returns the values at a dotted path in all items of the blocks above it, sorted, since a set has no
// order. For a block, it has an empty text for each item.
func spellingsAt(block *schema.Field, item value.Value, path string) []string {
	name, rest, isDeeper := strings.Cut(path, ".")
	field, v := block.Find(name), item.Get(name)
	switch {
	case v.Kind() == value.Unknown:
		return []string{"unknown"}
	case !field.IsBlock() && v.IsEmpty():
		return nil
	case !field.IsBlock() && field.Shape == schema.Set:
		return []string{v.Sorted().String()}
	case !field.IsBlock():
		return []string{v.String()}
	case !isDeeper:
		return make([]string, len(field.Items(v)))
	}
	var all []string
	for _, inner := range field.Items(v) {
		all = append(all, spellingsAt(field, inner, rest)...)
	}
	slices.Sort(all)
	return all
}

func leaveOut(field *schema.Field) { field.Optional, field.Computed = false, true }
func spellOut(field *schema.Field) { field.Required = true }

// attempt keeps a change to a field if it alters the arguments, and keep accepts what the provider makes of them.
func (s *settling) attempt(
	ctx context.Context, field *schema.Field, change func(*schema.Field), keep func(trial) bool,
) bool {
	before := *field
	change(field)
	if s.err == nil && s.arguments().String() != s.current.arguments.String() {
		if t := s.try(ctx); s.err == nil && keep(t) {
			s.current = t
			return true
		}
	}
	*field = before
	return false
}

// improve makes one change that the provider likes better, and reports whether there was one.
func (s *settling) improve(ctx context.Context) bool {
	isBetter := func(t trial) bool { return t.isBetterThan(s.current) }
	for _, field := range s.suspects() {
		if s.attempt(ctx, field, leaveOut, isBetter) {
			return true
		}
		canBeSpelled := !field.IsBlock() && !s.isUnread(field)
		if canBeSpelled && s.attempt(ctx, field, spellOut, isBetter) {
			return true
		}
	}
	return false
}

// isUnread reports whether an import leaves a top-level attribute null, as with one that only steers the provider.
func (s *settling) isUnread(field *schema.Field) bool {
	return field.Path == field.Name && !field.IsBlock() && !s.live.Get(field.Name).IsSet()
}

var word = regexp.MustCompile(`\w+`)

// suspects returns the optional fields that the provider names or would change. Of two that conflict, the one
// that is deprecated or that the cloud can fill in comes first.
func (s *settling) suspects() []*schema.Field {
	named := word.FindAllString(strings.Join(s.current.refused, " "), -1)
	var yielding, others []*schema.Field
	s.root.Walk(func(field *schema.Field) bool {
		isSuspect := slices.Contains(named, field.Name) || slices.Contains(s.current.changed, field.Path)
		switch {
		case !isSuspect || field.Required || !field.Settable():
		case field.Deprecated || field.Computed:
			yielding = append(yielding, field)
		default:
			others = append(others, field)
		}
		return field.Settable()
	})
	slices.Reverse(others) // a block's attributes before the whole block
	return append(yielding, others...)
}

// ignoreUnread is for the defaults that the provider plans for what an import does not read.
func (s *settling) ignoreUnread() []catalog.Remark {
	var remarks []catalog.Remark
	s.current.changed = slices.DeleteFunc(s.current.changed, func(path string) bool {
		field := s.root.Find(path)
		if !field.Optional || !s.isUnread(field) {
			return false
		}
		s.ignored = append(s.ignored, path)
		remarks = append(remarks, catalog.Remark{Path: path, Text: "An import does not read it."})
		return true
	})
	return remarks
}

// dropNeedless keeps what is computed, since a plan cannot tell the cloud's choice from a person's.
func (s *settling) dropNeedless(ctx context.Context) {
	s.root.Walk(func(field *schema.Field) bool {
		_, isAdopted := ownLabels[field.Path]
		isWritten := len(spellingsAt(s.root, s.current.arguments, field.Path)) > 0
		cloudMayChoose := field.Computed && field.Path != "deletion_policy" // the provider block fills that in
		if isWritten && !field.IsBlock() && !field.Required && !cloudMayChoose && !isAdopted {
			s.attempt(ctx, field, leaveOut, trial.isClean)
		}
		return isWritten
	})
}
