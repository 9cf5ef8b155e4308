package hclgen

import (
	"regexp"
	"strconv"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/types/catalog"
)

var notInIdentifier = regexp.MustCompile(`[^A-Za-z0-9]+`)

// identifier joins names in Terraform's style.
func identifier(parts ...string) string {
	name := strings.Trim(notInIdentifier.ReplaceAllString(strings.Join(parts, "_"), "_"), "_")
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// unique numbers a name until it is free.
func unique(name, suffix string, taken func(string) bool) string {
	candidate := name + suffix
	for n := 2; taken(candidate); n++ {
		candidate = name + "_" + strconv.Itoa(n) + suffix
	}
	return candidate
}

// Names gives each resource its real name, with only as much added as tells it from the others
// of that name. objects are sorted, and taken has addresses that are in use.
func Names(objects []catalog.Object, taken map[string]bool) map[catalog.ID]string {
	counts := map[likeness]int{}
	for _, o := range objects {
		for _, like := range likenesses(o) {
			counts[like]++
		}
	}
	names, used := map[catalog.ID]string{}, map[string]bool{}
	give := func(id catalog.ID, name string) {
		isTaken := func(name string) bool { return used[id.Type.Name+"."+name] || taken[id.Type.Name+"."+name] }
		names[id] = unique(name, "", isTaken)
		used[id.Type.Name+"."+names[id]] = true
	}
	// Plain names go first, so that a lengthened one never takes another's.
	var colliding []catalog.Object
	for _, o := range objects {
		plain := likenesses(o)[0]
		if counts[plain] > 1 || taken[plain.address] {
			colliding = append(colliding, o)
		} else {
			give(o.ID, plainName(o))
		}
	}
	for _, o := range colliding {
		give(o.ID, identifier(distinguished(o, counts)...))
	}
	return names
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func plainName(o catalog.Object) string {
	label := o.ID.Type.Code.Label
	if !o.ID.Type.HasReader() {
		label = importedLabel
	}
	if label != nil {
		return strings.ToLower(identifier(wordStart.ReplaceAllString(label(o), "${1}_${2}")))
	}
	return identifier(o.ID.Name)
}

// likeness is an address with the first few of a parent, a location, a project and its type's distinction.
type likeness struct {
	address string
	parts   [4]string
	length  int
}

func likenesses(o catalog.Object) (all [5]likeness) {
	address := o.ID.Type.Name + "." + plainName(o)
	parts := []string{o.ID.Parent, o.ID.Location, o.ID.Container, ""}
	distinction := o.ID.Type.Code.Distinction
	if distinction != nil {
		parts[3] = distinction(o)
	}
	for n := range all {
		all[n] = likeness{address: address, length: n}
		copy(all[n].parts[:n], parts)
	}
	return all
}

// distinguished adds each part that leaves fewer resources alike.
func distinguished(o catalog.Object, counts map[likeness]int) []string {
	parts, alike := []string{plainName(o)}, likenesses(o)
	for n, like := range alike[1:] {
		if counts[like] < counts[alike[n]] {
			parts = append(parts, like.parts[n])
		}
	}
	switch {
	case len(parts) > 1 || counts[alike[0]] > 1:
		return parts
	case o.ID.Location == resource.Global: // it collides with an address that is in use
		return append(parts, o.ID.Container)
	default:
		return append(parts, o.ID.Location)
	}
}
