package discover

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/assettypes"
)

const memberSuffix = "_iam_member"

// grantSuffixes end the names of the types that manage a policy.
var grantSuffixes = []string{memberSuffix, "_iam_binding", "_iam_policy"}

// managed is a state's resource, with the names by which an asset may be tied to it.
// Those of a member, a binding or a policy are the names of the resource that it is on.
type managed struct {
	*tfstate.Object
	// project and location are "" where it does not say.
	project, location string
	// paths start with "projects/". shortNames count only if there are none, since they say less.
	paths, shortNames []string
	// grant has the attributes of a member or a binding.
	grant value.Value
}

// holdings has the states' resources by kind, which is a type or the _iam_member type for all that manage a policy.
type holdings struct {
	byKind map[string][]*managed
	byLeaf map[leaf][]*managed
}

// leaf is the last part of a name.
type leaf struct{ kind, text string }

func kindOf(typeName string) string {
	for _, suffix := range grantSuffixes {
		if stem, ok := strings.CutSuffix(typeName, suffix); ok {
			return stem + memberSuffix
		}
	}
	return typeName
}

func holdingsOf(states []*tfstate.State) holdings {
	inTable := map[string]bool{}
	for _, row := range assettypes.Rows() {
		for _, name := range row.Types {
			inTable[name], inTable[name+memberSuffix] = true, true
		}
	}
	h := holdings{map[string][]*managed{}, map[leaf][]*managed{}}
	for _, state := range states {
		for _, object := range state.Objects {
			if kind := kindOf(object.Type); !object.IsData && inTable[kind] {
				h.add(kind, newManaged(object))
			}
		}
	}
	return h
}

func (h holdings) add(kind string, m *managed) {
	h.byKind[kind] = append(h.byKind[kind], m)
	for _, name := range slices.Concat(m.paths, m.shortNames) {
		key := leaf{kind, resource.LastSegment(name)}
		if known := h.byLeaf[key]; len(known) == 0 || known[len(known)-1] != m {
			h.byLeaf[key] = append(known, m)
		}
	}
}

func newManaged(object *tfstate.Object) *managed {
	attributes := object.Attributes()
	for name, text := range object.Flat() {
		if !strings.Contains(name, ".") {
			attributes = attributes.With(name, value.NewString(text))
		}
	}
	text := func(name string) string { return strings.Clone(attributes.Get(name).Text()) }
	m := &managed{Object: object, project: resource.LastSegment(text("project"))}
	m.location = strings.ToLower(resource.LastSegment(cmp.Or(text("location"), text("zone"), text("region"))))
	names := []string{text("id"), text("self_link"), text("name")}
	if strings.HasSuffix(kindOf(object.Type), memberSuffix) {
		m.grant, names = attributes, names[:1]
		if role := text("role"); role != "" {
			names[0], _, _ = strings.Cut(names[0], "/"+role)
		}
	}
	for _, name := range names {
		name = resource.Relative(name)
		if project := resource.Project(name); project != "" {
			m.paths, m.project = append(m.paths, name), cmp.Or(m.project, project)
		} else if name != "" {
			m.shortNames = append(m.shortNames, name)
		}
	}
	return m
}

// project is a searched one. Its number may be "".
type project struct{ id, number string }

// mayBe takes any number for the project's, if that is not known.
func (p project) mayBe(name string) bool {
	mayBeItsNumber := p.number == "" && isNumber(name)
	isUnknown := name == "" || name == "-" || mayBeItsNumber
	return isUnknown || name == p.id || name == p.number
}

// tiedTo returns the resources of some kinds that have an asset's name.
func (h holdings) tiedTo(a *asset, in project, kinds ...string) []*managed {
	var tied []*managed
	for _, kind := range kinds {
		for _, name := range slices.Compact([]string{a.name, a.listedAs}) {
			for _, m := range h.byLeaf[leaf{kind, resource.LastSegment(name)}] {
				if m.hasName(name, in) {
					tied = append(tied, m)
				}
			}
		}
	}
	return tied
}

func (m *managed) hasName(name string, in project) bool {
	if len(m.paths) > 0 {
		return slices.ContainsFunc(m.paths, func(path string) bool {
			return in.mayBe(resource.Project(path)) && slices.EqualFunc(stepsOf(path), stepsOf(name), isSameStep)
		})
	}
	location := resource.Location(name)
	isThere := m.location == "" || location == resource.Global || strings.EqualFold(m.location, location)
	if !isThere || !in.mayBe(m.project) {
		return false
	}
	if id := m.shortNames[0]; strings.Contains(id, "/") { // such as PROJECT/INSTANCE/NAME
		return abbreviates(id, name, in)
	}
	return true // it was found by the name's last part
}

// stepsOf returns the parts of a path below its project, without the words for places, on which APIs disagree.
func stepsOf(path string) []string {
	return slices.DeleteFunc(strings.Split(resource.WithoutProject(path), "/"), func(step string) bool {
		return step == "locations" || step == "regions" || step == "zones" || step == resource.Global
	})
}

// isSameStep lets the inventory name a parent by its number.
func isSameStep(inState, inInventory string) bool {
	isNumberForName := isNumber(inInventory) && !isNumber(inState)
	return strings.EqualFold(inState, inInventory) || isNumberForName
}

// abbreviates reports whether all parts of a short id are in a name.
func abbreviates(id, name string, in project) bool {
	steps := append(strings.Split(name, "/"), in.number, "namespaces", resource.Global)
	for part := range strings.SplitSeq(id, "/") {
		if !slices.Contains(steps, part) {
			return false
		}
	}
	return true
}
