package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
)

// A new entry looks like its neighbours, and stands where their order puts it.

// addEntry gives a map or a list a new element.
func (s source) addEntry(at eval.Origin, entry value.Value) proof.Edit {
	elements := elementsOf(at.Holder)
	if len(elements) == 0 || !s.hasPlainLines() {
		return s.add(at.Holder, at.Key, withoutUnknown(entry), nil)
	}
	last := elements[len(elements)-1]
	text := s.spellLike(entry, elements)
	if at.Key != "" {
		text = s.entryLike(at.Key, text, last)
	}
	name := cmp.Or(at.Key, entry.Text(), nameOfObject(entry, last))
	var edit proof.Edit
	if next := following(elements, name); next != nil && !at.IsLast {
		edit = s.insertBefore(*next, at.Holder, text, s.gapBetween(elements))
	} else {
		edit = s.addText(at.Holder, at.Key == "", s.gapBetween(elements)+text)
	}
	for i := range edit {
		edit[i].Key = at.Key
	}
	return edit
}

func withoutUnknown(entry value.Value) value.Value {
	if entry.Kind() != value.Object {
		return entry
	}
	isUnknown := func(member value.Member) bool { return member.Value.Kind() == value.Unknown }
	return value.NewObject(slices.DeleteFunc(slices.Clone(entry.Members()), isUnknown)...)
}

// nameOfObject returns what an object has under its model's first key.
func nameOfObject(entry value.Value, model element) string {
	if attributes := elementsOf(model.value); len(attributes) > 0 {
		return entry.Get(attributes[0].name).Text()
	}
	return ""
}

func sortedBy(e element) string {
	if attributes := elementsOf(e.value); e.name == "" && len(attributes) > 0 {
		return eval.Constant(attributes[0].value).Text()
	}
	return cmp.Or(e.name, eval.Constant(e.value).Text())
}

// following returns the element before which a name belongs, or nil if it goes last or they are not sorted.
func following(elements []element, name string) *element {
	names := make([]string, len(elements))
	for i, e := range elements {
		names[i] = sortedBy(e)
	}
	i, _ := slices.BinarySearch(names, name)
	if len(names) < 2 || names[0] == "" || name == "" || !slices.IsSorted(names) || i == len(names) {
		return nil
	}
	return &elements[i]
}

// gapBetween is a line break if a blank line parts the last two elements.
func (s source) gapBetween(elements []element) string {
	if len(elements) > 1 && s.hasBlankLineAbove(elements[len(elements)-1].start) {
		return "\n"
	}
	return ""
}

func (s source) hasBlankLineAbove(at int) bool {
	above := s.aboveComments(at)
	isFirstOnLine := strings.Trim(s.text[s.lineStart(at):at], " \t-") == ""
	return isFirstOnLine && above > 0 && strings.TrimSpace(s.text[s.lineStart(above-1):above]) == ""
}

func (s source) insertBefore(next element, holder hclsyntax.Node, text, gap string) proof.Edit {
	lead := s.text[s.lineStart(next.start):next.start]
	if strings.Trim(lead, " \t-") != "" {
		return s.insert(next.start, text+", ")
	}
	_, isTuple := holder.(*hclsyntax.TupleConsExpr)
	isInBrackets := strings.ContainsRune("[{", rune(s.text[holder.Range().Start.Byte]))
	lineBreakIsEnough := !isTuple && s.syntax == inHCL
	needsComma := isInBrackets && !lineBreakIsEnough
	if needsComma || strings.HasPrefix(strings.TrimLeft(s.text[next.end:], " "), ",") {
		text += ","
	}
	at := s.aboveComments(next.start)
	if at == 0 { // such a comment is about the whole file
		at = s.lineStart(next.start)
	}
	return s.insert(at, lead+indented(text, strings.ReplaceAll(lead, "-", " "))+"\n"+gap)
}

// entryLike quotes a key, and parts it from its value, as a model does.
func (s source) entryLike(key, spelled string, model element) string {
	written := s.text[model.start:model.value.Range().Start.Byte]
	switch {
	case s.syntax != inHCL:
		return strings.Replace(s.entry(key, spelled), ": \n", ":\n", 1)
	case strings.HasPrefix(written, `"`) && hclsyntax.ValidIdentifier(model.name):
		key = hclgen.Expression(value.NewString(key), hclgen.OneLine, nil)
	default:
		key = hclgen.Key(key)
	}
	if strings.HasSuffix(strings.TrimSpace(written), ":") {
		return key + " : " + spelled
	}
	return key + " = " + spelled
}

// spellLike writes a value in the layout of the last of some models, with an object's keys in their order.
func (s source) spellLike(v value.Value, models []element) string {
	if len(models) == 0 {
		return s.spell(withoutUnknown(v), nil, false)
	}
	model := models[len(models)-1]
	at := spanOf(model.value.Range())
	if _, isList := model.value.(*hclsyntax.TupleConsExpr); isList && v.Kind() == value.Object {
		var items []value.Value // whose keys were only labels
		for _, member := range v.Members() {
			items = append(items, member.Value)
		}
		v = value.NewList(items...)
	}
	switch {
	case v.Kind() == value.Unknown:
		return strings.ReplaceAll(s.text[at.start:at.end], "\n"+s.indentAt(model.start), "\n")
	case len(v.Members())+len(v.Items()) == 0:
		return s.spell(v, nil, false)
	}
	var inner []element
	for _, m := range models {
		inner = append(inner, elementsOf(m.value)...)
		if len(elementsOf(m.value)) > 0 { // an empty one shows no layout
			model, at = m, spanOf(m.value.Range())
		}
	}
	var parts []string
	for _, item := range v.Items() {
		parts = append(parts, s.spellLike(item, inner))
	}
	for _, member := range inOrderOf(v, models) {
		spelled := s.spellLike(member.Value, allNamed(inner, member.Name))
		if len(inner) == 0 {
			parts = append(parts, s.entry(member.Name, spelled))
		} else {
			parts = append(parts, s.entryLike(member.Name, spelled, inner[len(inner)-1]))
		}
	}
	return s.joinLike(parts, v.Kind() == value.List, model, at)
}

func (s source) joinLike(parts []string, isList bool, model element, at span) string {
	opening, closing, padding := "{", "}", " "
	if isList {
		opening, closing, padding = "[", "]", ""
	}
	inner := elementsOf(model.value)
	step := "  "
	if len(inner) > 0 {
		step = strings.TrimPrefix(s.indentAt(inner[0].start), s.indentAt(model.start))
	}
	switch {
	case s.syntax == inYAML && len(inner) > 0 && !strings.ContainsRune("[{", rune(s.text[at.start])):
		indent := strings.Repeat(" ", max(s.column(at.start)-s.column(model.start), 0))
		return joinYAML(parts, isList, model.name != "", indent)
	case s.isOneLine(at) && !strings.Contains(strings.Join(parts, ""), "\n"):
		return opening + padding + strings.Join(parts, ", ") + padding + closing
	}
	text := strings.Join(parts, ",\n")
	hasCommas := len(inner) > 0 && strings.HasPrefix(s.text[inner[0].end:], ",")
	switch {
	case s.syntax != inHCL:
	case isList || hasCommas:
		text += ","
	default:
		text = strings.Join(parts, "\n")
	}
	return opening + indented("\n"+text, cmp.Or(step, "  ")) + "\n" + closing
}

func (s source) column(at int) int { return at - s.lineStart(at) }

// joinYAML writes a block, which starts on the next line if it is under a key.
func joinYAML(parts []string, isList, isUnderKey bool, indent string) string {
	for i, part := range parts {
		if isList {
			parts[i] = "- " + indented(part, "  ")
		}
	}
	if isUnderKey {
		return indented("\n"+strings.Join(parts, "\n"), indent)
	}
	return strings.Join(parts, "\n")
}
