package hclgen

import (
	"regexp"
	"strconv"
	"strings"

	"driftscan/internal/resource"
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
// of that name. ids are sorted, and taken has addresses that are in use.
func Names(ids []resource.ID, taken map[string]bool) map[resource.ID]string {
	counts := map[likeness]int{}
	for _, id := range ids {
		for _, like := range likenesses(id) {
			counts[like]++
		}
	}
	names, used := map[resource.ID]string{}, map[string]bool{}
	// Plain names go first, so that a lengthened one never takes another's.
	for _, lengthened := range []bool{false, true} {
		for _, id := range ids {
			address := string(id.Type) + "." + identifier(id.Name)
			if lengthened != (counts[likenesses(id)[0]] > 1 || taken[address]) {
				continue
			}
			name := identifier(id.Name)
			if lengthened {
				name = identifier(distinguished(id, counts)...)
			}
			names[id] = unique(name, "", func(name string) bool { return used[string(id.Type)+"."+name] || taken[string(id.Type)+"."+name] })
			used[string(id.Type)+"."+names[id]] = true
		}
	}
	return names
}

// likeness is an address with the first few of a parent, a location and a project.
type likeness struct {
	address string
	parts   [3]string
	length  int
}

func likenesses(id resource.ID) (all [4]likeness) {
	for n := range all {
		all[n] = likeness{address: string(id.Type) + "." + identifier(id.Name), length: n}
		copy(all[n].parts[:n], []string{id.Parent, id.Location, id.Project})
	}
	return all
}

// distinguished adds each part that leaves fewer resources alike.
func distinguished(id resource.ID, counts map[likeness]int) []string {
	parts, alike := []string{id.Name}, likenesses(id)
	for n, like := range alike[1:] {
		if counts[like] < counts[alike[n]] {
			parts = append(parts, like.parts[n])
		}
	}
	if len(parts) == 1 { // it collides with an address that is in use
		if parts = append(parts, id.Location); id.Location == resource.Global {
			parts[1] = id.Project
		}
	}
	return parts
}
