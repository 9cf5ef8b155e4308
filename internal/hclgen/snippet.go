package hclgen

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Setting is a value to put at a path of a resource. An empty one takes away what is there.
type Setting struct {
	Path   value.Path
	Value  value.Value
	Masked bool
	// Within has, for each step of Path but the last, all of that block's item on the side that Value is from.
	// The item is null if that side lacks it, and unknown if it is secret.
	Within []value.Value
}

// Snippet returns the arguments and blocks to merge into a resource's block so that it has the settings.
// They validate under root, the type's schema. What the provider would refuse is a comment instead.
func Snippet(t *catalog.Type, root *schema.Field, settings []Setting) string {
	top := &part{of: t, field: root}
	for _, s := range settings {
		top.addSetting(s)
	}
	top.settleConflicts()
	top.complete()
	return top.code()
}

// part is a piece of a snippet: an argument, one item of a block, or the whole.
type part struct {
	of    *catalog.Type
	field *schema.Field
	// value is an argument's. For an item it is all that the item holds, of which only what is needed is written.
	value value.Value
	// entries are those of a map that are to be set.
	entries []value.Member
	// key tells an item from the others of its block.
	key value.Value
	// whole marks an item that is written even if nothing is in it.
	whole bool
	// commentedOut marks a part that cannot be valid without a secret.
	commentedOut bool

	notes  []note
	parts  []*part
	byName map[partName]*part
}

type partName struct{ name, key string }

// note says in words what code cannot. where leads to it from the block that it is written in.
type note struct {
	where []string
	text  string
}

func (p *part) note(text string) { p.notes = append(p.notes, note{text: text}) }

// child returns the part for an argument or an item, and whether it is new.
func (p *part) child(field *schema.Field, key value.Value) (*part, bool) {
	name := partName{field.Name, key.Text()}
	found := p.byName[name]
	if found != nil {
		return found, false
	}
	if p.byName == nil {
		p.byName = map[partName]*part{}
	}
	added := &part{of: p.of, field: field, key: key}
	p.byName[name] = added
	p.parts = append(p.parts, added)
	return added, true
}

func (p *part) addSetting(s Setting) {
	for i, step := range s.Path[:len(s.Path)-1] {
		field := p.field.Find(step.Name)
		if s.Within[i].Kind() == value.Null && !field.Computed && !field.Required {
			p.removeBlock(field, step.Key)
			return
		}
		attribute := p.of.Attribute(field.Path)
		item, isNew := p.child(field, step.Key)
		item.value = s.Within[i]
		if isNew && step.Key.Kind() == value.String {
			item.addKey(field.Find(attribute.Key))
		}
		if isNew && attribute.Holds != "" {
			item.note("Only if the code has this block already: adding one replaces the resource.")
		}
		p = item
	}
	last := s.Path.Last()
	v := s.Value
	if s.Masked {
		v = masked
	}
	field := p.field.Find(last.Name)
	switch {
	case field.IsBlock():
		p.addBlock(field, last.Key, v)
	case p.of.Attribute(field.Path).Entries != nil && v.IsEmpty():
		p.note("Where " + field.Name + " comes from, remove " + last.Key.String() + ".")
	case p.of.Attribute(field.Path).Entries != nil:
		p.note("Where " + field.Name + " comes from, have " + last.Key.String() + " " + v.Text() + ".")
	case field.Shape == schema.Map && last.Key.Exists():
		p.addEntry(field, last.Key, v)
	default:
		p.addArgument(field, v)
	}
}

var masked = value.NewString(secret.Mask)

func isMasked(v value.Value) bool { return strings.Contains(v.String(), secret.Mask) }

// addKey writes the argument that tells which item is meant.
func (p *part) addKey(field *schema.Field) {
	key := p.key
	if number, ok := value.ParseNumber(key.Text()); ok && field.Element == schema.Number {
		key = number
	}
	p.addArgument(field, key)
}

func (p *part) addArgument(field *schema.Field, v value.Value) {
	// Left out or null, such an argument would not be emptied.
	mustBeSpelledOut := field.Required || field.Computed || field.Default.Exists()
	switch {
	case isMasked(v):
	case !v.IsEmpty() && !p.of.Accepts(field, v):
		p.refuse(field, "The provider does not accept "+v.String()+" for "+field.Name+".")
		return
	case v.IsEmpty() && mustBeSpelledOut && !field.Accepts(v):
		p.refuse(field, "The provider does not accept an empty "+field.Name+".")
		return
	case v.IsEmpty() && mustBeSpelledOut:
		v = field.Zero()
	case v.IsEmpty() && (!field.Accepts(v) || len(field.Conflicts)+len(field.RequiredWith) > 0):
		v = value.NewNull()
	}
	argument, _ := p.child(field, value.Value{})
	argument.value, argument.commentedOut = v, isMasked(v)
}

// refuse leaves an argument without a value, so that nothing fills it in later.
func (p *part) refuse(field *schema.Field, why string) {
	argument, _ := p.child(field, value.Value{})
	argument.value = value.Value{}
	p.note(why)
}

func (p *part) addEntry(field *schema.Field, key, v value.Value) {
	switch {
	case !field.Settable() && v.IsEmpty(): // terraform_labels
		p.note("In the provider block, remove " + key.String() + " from default_labels.")
	case !field.Settable():
		p.note("In the provider block, set " + key.String() + " in default_labels to " + v.String() + ".")
	case v.IsEmpty():
		p.note("Remove " + key.String() + " from " + field.Name + ".")
	default:
		argument, _ := p.child(field, value.Value{})
		argument.commentedOut = isMasked(v) && (argument.commentedOut || len(argument.entries) == 0)
		argument.entries = append(argument.entries, value.Member{Name: key.Text(), Value: v})
	}
}

// addBlock writes one item, or a list of them, in full.
func (p *part) addBlock(field *schema.Field, key, v value.Value) {
	switch v.Kind() {
	case value.String:
		p.note("Add or remove " + blockName(field, key) + ", which is sensitive.")
	case value.List:
		if len(v.Items()) == 0 {
			p.removeBlock(field, key)
		}
		for i, item := range v.Items() {
			p.addBlock(field, value.NewInt(int64(i)), item)
		}
	case value.Object:
		item, _ := p.child(field, key)
		item.value, item.whole = v, true
		for _, m := range inReadingOrder(v.Members()) {
			inner := field.Find(m.Name)
			if inner != nil && inner.Settable() {
				item.add(inner, m.Value)
			}
		}
		item.blocksLast()
	default:
		p.removeBlock(field, key)
	}
}

func (p *part) add(field *schema.Field, v value.Value) {
	if field.IsBlock() {
		p.addBlock(field, value.Value{}, v)
	} else {
		p.addArgument(field, v)
	}
}

func (p *part) blocksLast() {
	rank := map[bool]int{false: 0, true: 1}
	slices.SortStableFunc(p.parts, func(a, b *part) int {
		return cmp.Compare(rank[a.field.IsBlock()], rank[b.field.IsBlock()])
	})
}

func (p *part) removeBlock(field *schema.Field, key value.Value) {
	text := "Remove " + blockName(field, key) + "."
	if len(p.notes) == 0 || p.notes[len(p.notes)-1].text != text {
		p.note(text)
	}
}

func blockName(field *schema.Field, key value.Value) string {
	if key.Kind() == value.String {
		return "the " + field.Name + " block for " + key.String()
	}
	return "the " + field.Name + " block"
}
