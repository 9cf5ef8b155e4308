package hclgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Setting is a value to put at a path of a resource. An empty one takes away what is there.
// What a report may not show is masked in it, be that a value or a whole block.
type Setting struct {
	Path  value.Path
	Value value.Value
	// Within has, for each step of Path but the last, all of that block's item on the side that Value is from.
	// The item is null if that side lacks it.
	Within []value.Value
}

// Snippet returns the arguments and blocks to merge into a resource's block so that it has the settings.
// They validate under root, the type's schema. What the provider would refuse, or needs a secret, is a comment.
func Snippet(t *catalog.Type, root *schema.Field, settings []Setting) string {
	chooser := Chooser{Type: t, Schema: root, isForReport: true}
	var shown, hidden []Setting
	for _, setting := range settings {
		alone := snippet{Chooser: chooser}
		if holdsMask(alone.arguments(root, nil, []Setting{setting})) {
			hidden = append(hidden, setting)
		} else {
			shown = append(shown, setting)
		}
	}
	notes, code := (&snippet{Chooser: chooser}).write(shown)
	if len(hidden) == 0 {
		return strings.TrimSpace(notes + code)
	}
	const declare = "# Declare a sensitive variable for each value that is not shown, then add:\n"
	moreNotes, secretCode := (&snippet{Chooser: chooser}).write(hidden)
	return strings.TrimSpace(notes + moreNotes + code + declare + string(commentedOut([]byte(secretCode))))
}

// snippet gathers arguments, and notes that say in words what code cannot.
type snippet struct {
	Chooser
	notes []string
}

func (s *snippet) write(settings []Setting) (notes, code string) {
	arguments := s.withoutConflicts(s.Schema, s.arguments(s.Schema, nil, settings))
	s.noteOmissions()
	var comments hclwrite.Tokens
	for _, note := range slices.Compact(s.notes) {
		comments = append(comments, comment(note)...)
	}
	w := bodyWriter{scalar: func(field *schema.Field, _ value.Value, key string, v value.Value) hclwrite.Tokens {
		if isMask(v) {
			return reference("var", strings.ToLower(identifier(cmp.Or(strings.TrimLeft(key, "-"), field.Name))))
		}
		return literal(v)
	}}
	file := hclwrite.NewEmptyFile()
	w.write(file.Body(), s.Schema, arguments, false)
	return string(comments.Bytes()), string(file.Bytes())
}

// note says something of the item at a path.
func (s *snippet) note(at value.Path, text string) {
	var names []string
	for _, step := range at {
		if step.Key.Kind() != value.String {
			step.Key = value.Value{}
		}
		names = append(names, value.Path{step}.String())
	}
	if len(names) > 0 {
		text = "In " + strings.Join(names, ".") + ": " + text
	}
	s.notes = append(s.notes, text)
}

// noteOmissions notes what has been left out since it was last called, below the item at a path.
func (s *snippet) noteOmissions(at ...value.Step) {
	for _, omitted := range s.omissions {
		holder := slices.Clone(at)
		names := strings.Split(omitted.path, ".")
		for i := len(at); i < len(names)-1; i++ {
			holder = append(holder, value.Step{Name: names[i]})
		}
		s.note(holder[:len(names)-1], omitted.why)
	}
	s.omissions = nil
}

// arguments returns those for the settings below the item at a path.
func (s *snippet) arguments(block *schema.Field, at value.Path, settings []Setting) value.Value {
	arguments := value.NewObject()
	items, entries := map[string][]value.Value{}, map[string][]value.Member{}
	for _, group := range byStep(settings, len(at)) {
		step, v := group[0].Path[len(at)], group[0].Value
		field := block.Find(step.Name)
		switch {
		case field.IsBlock():
			items[step.Name] = append(items[step.Name], s.items(field, at, group)...)
			arguments = arguments.With(step.Name, value.NewList(items[step.Name]...))
		case s.inWords(field, step.Key, v) != "":
			s.note(at, s.inWords(field, step.Key, v))
		case field.Shape == schema.Map && step.Key.Exists():
			entries[step.Name] = append(entries[step.Name], value.Member{Name: step.Key.Text(), Value: v})
			arguments = arguments.With(step.Name, value.NewObject(entries[step.Name]...))
		default:
			arguments = arguments.With(step.Name, s.spelledOut(field, v))
			s.noteOmissions(at...)
		}
	}
	for name, found := range items {
		if len(found) == 0 {
			arguments = arguments.Without(name)
		}
	}
	return arguments
}

// byStep groups the settings whose paths go on through the same step at a depth.
// One that ends there stands alone: an item that is gone can have the position of one that changed.
func byStep(settings []Setting, depth int) [][]Setting {
	var groups [][]Setting
	indexes := map[string]int{}
	for _, setting := range settings {
		if len(setting.Path) == depth+1 {
			groups = append(groups, []Setting{setting})
			continue
		}
		step := setting.Path[depth : depth+1].String()
		if _, isKnown := indexes[step]; !isKnown {
			indexes[step], groups = len(groups), append(groups, nil)
		}
		groups[indexes[step]] = append(groups[indexes[step]], setting)
	}
	return groups
}

// inWords describes a change to an entry that no code to merge can make. It returns "" for any other change.
func (s *snippet) inWords(field *schema.Field, key, v value.Value) string {
	isEncoded := s.attribute(field).Entries != nil
	switch {
	case isEncoded && v.IsEmpty():
		return "Where " + field.Name + " comes from, remove " + key.String() + "."
	case isEncoded:
		return "Where " + field.Name + " comes from, have " + key.String() + " " + v.Text() + "."
	case field.Shape != schema.Map || !key.Exists():
		return ""
	case !field.Settable() && v.IsEmpty(): // terraform_labels
		return "In the provider block, remove " + key.String() + " from default_labels."
	case !field.Settable():
		return "In the provider block, set " + key.String() + " in default_labels to " + v.String() + "."
	case v.IsEmpty():
		return "Remove " + key.String() + " from " + field.Name + "."
	default:
		return ""
	}
}

// items returns the valid ones for settings that give a block's items in full, or that lie within one of them.
func (s *snippet) items(block *schema.Field, holder value.Path, settings []Setting) []value.Value {
	first, depth := settings[0], len(holder)
	at, isInFull := first.Path[:depth+1], len(first.Path) == depth+1
	name := "the " + block.Name + " block"
	if at.Last().Key.Kind() == value.String {
		name += " for " + at.Last().Key.String()
	}
	var items []value.Value
	switch {
	case !isInFull && hasItem(block, first.Within[depth]):
		items = s.partOfItem(block, at, settings)
	case isInFull && isMask(first.Value):
		s.note(holder, "Add or remove "+name+", which is sensitive.")
	case isInFull && first.Value.Kind() == value.Object:
		items = []value.Value{s.Arguments(block, first.Value)}
	case isInFull && len(first.Value.Items()) > 0:
		items = first.Value.Map(func(item value.Value) value.Value { return s.Arguments(block, item) }).Items()
	default:
		s.note(holder, "Remove "+name+".")
	}
	if slices.ContainsFunc(items, value.Value.IsZero) {
		s.omitBlock(block)
	}
	s.noteOmissions(at...)
	return slices.DeleteFunc(items, value.Value.IsZero)
}

// hasItem takes a block that cannot be removed for an empty one.
func hasItem(block *schema.Field, item value.Value) bool {
	return item.Kind() != value.Null || block.Computed || block.Required
}

// partOfItem returns an item with the settings, its key, and what the provider wants beside them.
// It returns none if no setting has code.
func (s *snippet) partOfItem(block *schema.Field, at value.Path, settings []Setting) []value.Value {
	attribute, key := s.attribute(block), at.Last().Key
	if attribute.Holds != "" {
		s.note(at, "Only if the code has this block already: adding one replaces the resource.")
	}
	arguments := s.arguments(block, at, settings)
	if len(arguments.Members()) == 0 {
		return nil
	}
	if key.Kind() == value.String && !arguments.Get(attribute.Key).Exists() {
		if number, ok := value.ParseNumber(key.Text()); ok && block.Find(attribute.Key).Element == schema.Number {
			key = number
		}
		arguments = arguments.With(attribute.Key, key)
	}
	return []value.Value{s.mended(block, arguments, settings[0].Within[len(at)-1])}
}
