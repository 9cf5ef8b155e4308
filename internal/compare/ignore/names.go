package ignore

import (
	"regexp"
	"slices"

	"driftscan/internal/base/value"
)

// fieldSpellings returns every suffix by which a rule may mean an attribute or a block above it.
// A key may be written in brackets, after a dot as driftctl has it, or left out. "" is the whole resource.
func fieldSpellings(path value.Path) []string {
	spellings := []string{""}
	var bare, bracketed, dotted string
	for _, step := range path {
		bare += "." + step.Name
		bracketed += "." + step.Name
		dotted += "." + step.Name
		spellings = append(spellings, bare, bracketed, dotted)
		if step.Key.Kind() == value.String {
			dotted += "." + step.Key.Text()
		}
		if step.Key.Kind() == value.String || step.Key.Float() > 0 {
			bracketed += "[" + step.Key.String() + "]"
			spellings = append(spellings, bracketed, dotted)
		}
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

// addressPart is a module call or a resource, and its key if it has one.
var addressPart = regexp.MustCompile(`(\.?([^.\[]+)\.[^.\[]+)(\[(?:\d+|"(?:\\.|[^"\\])*")\])?`)

// maxAddressSpellings allows for four keys that are each written or left out. Further keys go together.
const maxAddressSpellings = 16

// addressSpellings returns an address with and without each of its keys, and likewise the modules around it.
func addressSpellings(address string) (resources, modules []string) {
	for _, part := range addressPart.FindAllStringSubmatch(address, -1) {
		name, kind, key := part[1], part[2], part[3]
		if resources == nil {
			resources = []string{""}
		}
		var longer []string
		for i, start := range resources {
			switch {
			case key == "":
				longer = append(longer, start+name)
			case i == 0 || len(resources) < maxAddressSpellings:
				longer = append(longer, start+name, start+name+key)
			default:
				longer = append(longer, start+name+key)
			}
		}
		resources = longer
		if kind == "module" {
			modules = append(modules, resources...)
		}
	}
	return resources, modules
}

// inStack returns names as they are, and with a stack's name in front.
func inStack(stack string, names []string) []string {
	for _, name := range names {
		names = append(names, stack+":"+name)
	}
	return names
}
