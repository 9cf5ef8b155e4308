package hclgen

import (
	"regexp"
	"slices"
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

// unique numbers a name until it is free, and takes it.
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
	namesakes := map[string][]resource.ID{}
	for _, id := range ids {
		address := string(id.Type) + "." + identifier(id.Name)
		namesakes[address] = append(namesakes[address], id)
	}
	names, used := map[resource.ID]string{}, map[string]bool{}
	// Plain names go first, so that a lengthened one never takes another's.
	for _, lengthened := range []bool{false, true} {
		for _, id := range ids {
			address := string(id.Type) + "." + identifier(id.Name)
			if lengthened != (len(namesakes[address]) > 1 || taken[address]) {
				continue
			}
			name := identifier(id.Name)
			if lengthened {
				name = identifier(distinguished(id, namesakes[address])...)
			}
			names[id] = unique(name, "", func(name string) bool { return used[string(id.Type)+"."+name] || taken[string(id.Type)+"."+name] })
			used[string(id.Type)+"."+names[id]] = true
		}
	}
	return names
}

func distinguished(id resource.ID, namesakes []resource.ID) []string {
	parts := []string{id.Name}
	for _, part := range []func(resource.ID) string{
		func(id resource.ID) string { return id.Parent },
		func(id resource.ID) string { return id.Location },
		func(id resource.ID) string { return id.Project },
	} {
		alike := slices.DeleteFunc(slices.Clone(namesakes), func(other resource.ID) bool { return part(other) != part(id) })
		if len(alike) < len(namesakes) {
			parts, namesakes = append(parts, part(id)), alike
		}
	}
	if len(parts) == 1 { // it collides with an address that is in use
		if parts = append(parts, id.Location); id.Location == resource.Global {
			parts[1] = id.Project
		}
	}
	return parts
}
