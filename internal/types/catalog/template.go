package catalog

import (
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
)

// slot is the part of an ID that a placeholder stands for.
type slot uint8

const (
	literal slot = iota
	containerSlot
	locationSlot
	parentSlot
	nameSlot
)

// WholeName is the placeholder for a name that is made of several attributes by Identity.Resolve.
const WholeName = "{*}"

// template is a pattern such as "projects/{project}/topics/{name}", taken apart.
type template struct {
	pieces []piece
	// ancestors is how many placeholders name what holds the resource.
	ancestors int
	// names is how many placeholders the name is made of: at most two, and the second holds no slash.
	names int
}

// piece is literal text, or a placeholder with the name of its attribute.
type piece struct {
	text string
	slot slot
	// index is its place among the placeholders of the name, or of the ancestors.
	index int
	// prefix starts the name of the container, if that is no project.
	prefix string
	// slashes is set for {name...}, whose value may hold some.
	slashes bool
}

var placeholder = regexp.MustCompile(`\{[^}]+\}`)

// containerPrefixes has the attributes that name a container.
var containerPrefixes = map[string]string{"project": "", "folder": resource.Folders, "org_id": resource.Organizations}

// newTemplate takes the first placeholders that are neither a container nor a location for the ancestors,
// outermost first.
func newTemplate(text string, ancestors int) *template {
	t := new(template)
	literals := placeholder.Split(text, -1)
	for i, found := range placeholder.FindAllString(text, -1) {
		attribute, slashes := strings.CutSuffix(strings.Trim(found, "{}"), "...")
		p := piece{text: attribute, slashes: slashes}
		prefix, isContainer := containerPrefixes[attribute]
		switch {
		case isContainer:
			p.slot, p.prefix = containerSlot, prefix
		case attribute == "location" || attribute == "region" || attribute == "zone":
			p.slot = locationSlot
		case found == WholeName:
			p = piece{slot: nameSlot, slashes: true}
		case t.ancestors < ancestors:
			p.slot, p.index = parentSlot, t.ancestors
			t.ancestors++
		default:
			p.slot = nameSlot
		}
		if p.slot == nameSlot {
			p.index = t.names
			t.names++
		}
		t.pieces = append(t.pieces, piece{text: literals[i]}, p)
	}
	t.pieces = append(t.pieces, piece{text: literals[len(literals)-1]})
	return t
}

func (t *template) has(s slot) bool {
	return slices.ContainsFunc(t.pieces, func(p piece) bool { return p.slot == s })
}

// attributeOf returns the last placeholder of a slot, which among the ancestors is the parent.
func (t *template) attributeOf(s slot) string {
	for _, p := range slices.Backward(t.pieces) {
		if p.slot == s {
			return p.text
		}
	}
	return ""
}

func (t *template) valueOf(p piece, id ID) string {
	switch p.slot {
	case containerSlot:
		return strings.TrimPrefix(id.Container, p.prefix)
	case locationSlot:
		return id.Location
	case parentSlot:
		names := strings.SplitN(id.Parent, "/", t.ancestors)
		return names[min(p.index, len(names)-1)]
	case nameSlot:
		end := strings.LastIndexByte(id.Name, '/')
		if t.names == 1 || end < 0 {
			return id.Name
		}
		return []string{id.Name[:end], id.Name[end+1:]}[p.index]
	default:
		return p.text
	}
}

func (t *template) fill(id ID) string {
	var text strings.Builder
	for _, p := range t.pieces {
		text.WriteString(t.valueOf(p, id))
	}
	return text.String()
}

// set puts a placeholder's value into an id.
func (p piece) set(id *ID, text string) {
	switch p.slot {
	case containerSlot:
		if text != "" {
			id.Container = p.prefix + text
		}
	case locationSlot:
		id.Location = text
	case parentSlot:
		if p.index > 0 {
			text = id.Parent + "/" + text
		}
		id.Parent = text
	case nameSlot:
		if p.index > 0 {
			text = id.Name + "/" + text
		}
		id.Name = text
	}
}

// parse reads a name whose placeholders are whole segments.
func (t *template) parse(name string) (ID, bool) {
	var id ID
	for _, p := range t.pieces {
		if p.slot == literal {
			rest, ok := strings.CutPrefix(name, p.text)
			if !ok && p.text == "/locations/" { // GKE's older spelling
				rest, ok = strings.CutPrefix(name, "/zones/")
			}
			if !ok {
				return ID{}, false
			}
			name = rest
			continue
		}
		end := strings.IndexByte(name, '/')
		if p.slashes && p.index < t.names-1 {
			end = strings.LastIndexByte(name, '/')
		} else if p.slashes {
			end = -1
		}
		if end < 0 {
			end = len(name)
		}
		if end == 0 {
			return ID{}, false
		}
		p.set(&id, name[:end])
		name = name[end:]
	}
	return id, name == ""
}
