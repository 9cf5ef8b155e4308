package gate

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// identifier finds out where a plan creates a resource. The plan's values leave out what the provider
// block or another new resource decides. What the plan's code does not show either stays open.
type identifier struct {
	*Plan
	byAddress map[string]plannedChange
	evaluated []*eval.Evaluation
}

func newIdentifier(plan *Plan, evaluated []*eval.Evaluation) identifier {
	ids := identifier{Plan: plan, byAddress: map[string]plannedChange{}, evaluated: evaluated}
	for _, change := range plan.listed {
		ids.byAddress[change.address] = change
	}
	return ids
}

// complete returns the id of a change, with the parts filled in that the code shows.
func (ids identifier) complete(change plannedChange) catalog.ID {
	id := change.id
	parentArgument := id.Type.ParentArgument()
	block := ids.code[tfstate.BlockAddress(change.address)]
	if change.before.IsSet() || isComplete(id) || !block.Exists() {
		return id
	}
	if id.Parent == "" && parentArgument != "" {
		parent, attribute := ids.parentIn(change, block.Get("expressions").Get(parentArgument))
		switch {
		case attribute == "":
			return id
		case attribute == "id" || attribute == "self_link" || id.Type.IsGrant(): // that settles its place too
			id.Container, id.Location, id.Parent = parent.Container, parent.Location, parent.Lineage()
			return id
		case attribute == parent.Arguments()[0].Name:
			id.Parent = parent.Lineage()
		default:
			return id
		}
	}
	project, location := ids.placeOf(change, block)
	id.Container, id.Location = cmp.Or(id.Container, project), cmp.Or(id.Location, location)
	return id
}

// placeOf returns the project and the location that a new resource takes from its provider block or its parent.
func (ids identifier) placeOf(change plannedChange, block value.Value) (project, location string) {
	arguments, provider := block.Get("expressions"), ids.providerOf(change.address, block)
	// An argument that the code has, but the plan does not know, is settled only if it copies the parent's.
	given := func(argument, fromProvider string, ofParent func(catalog.ID) string) string {
		if !arguments.Get(argument).Exists() {
			return fromProvider
		}
		parent, attribute := ids.parentIn(change, arguments.Get(argument))
		if attribute != argument {
			return ""
		}
		return ofParent(parent)
	}
	projectOf := func(parent catalog.ID) string { return parent.Container }
	locationOf := func(parent catalog.ID) string { return parent.Location }
	locationArgument := change.id.Type.LocationArgument()
	return given("project", provider.Get("project").Text(), projectOf),
		given(locationArgument, defaultLocation(provider, locationArgument), locationOf)
}

// providerOf returns the arguments of a resource's provider block. One that is set but not known has no text.
func (ids identifier) providerOf(address string, block value.Value) value.Value {
	var found []value.Value
	for _, code := range ids.evaluated {
		instance := code.At(address)
		if instance != nil {
			found = append(found, placing(instance.Provider().Get))
		}
	}
	switch {
	case len(ids.evaluated) == 0:
		provider := ids.providers.Get(block.Get("provider_config_key").Text())
		return placing(func(name string) value.Value { return ids.setting(provider, name) })
	case len(slices.CompactFunc(found, value.Equal)) == 1:
		return found[0]
	default: // a plan does not say which of several stacks it is of
		return value.Value{}
	}
}

// placing gathers the arguments of a provider that say where a resource goes.
func placing(argument func(name string) value.Value) value.Value {
	var members []value.Member
	for _, name := range []string{"project", "region", "zone"} {
		given := argument(name)
		if given.Kind() == value.Unknown || given.IsSet() {
			members = append(members, value.Member{Name: name, Value: value.NewString(given.Text())})
		}
	}
	return value.NewObject(members...)
}

// defaultLocation returns what a provider block gives a resource that leaves out its region, zone or location.
func defaultLocation(provider value.Value, argument string) string {
	zone := provider.Get("zone").Text()
	switch {
	case argument != "region":
		return zone
	case provider.Get("region").Exists():
		return provider.Get("region").Text()
	default:
		return resource.Region(zone)
	}
}

// parentIn returns the resource of the parent's type that is all an expression refers to, and which attribute of it.
func (ids identifier) parentIn(child plannedChange, expression value.Value) (parent catalog.ID, attribute string) {
	reference := soleReference(expression)
	dot := strings.LastIndexByte(reference, '.')
	if dot < 0 {
		return catalog.ID{}, ""
	}
	address := strings.TrimPrefix(child.module+"."+reference[:dot], ".")
	change, found := ids.byAddress[address]
	if !found || change.id.Type != child.id.Type.Parent {
		return catalog.ID{}, ""
	}
	if change.before.IsSet() && change.does("create") { // a replacement may be elsewhere
		change.id, change.before = change.id.Type.Identify(change.after), value.Value{}
	}
	return ids.complete(change), reference[dot+1:]
}

// setting returns an argument of a provider block that is a constant or a variable of the root module.
// Any other is "". A plan lists only references, so an expression that alters one variable looks like the variable.
func (ids identifier) setting(provider value.Value, name string) value.Value {
	expression := provider.Get("expressions").Get(name)
	if !expression.Exists() {
		return value.Value{}
	}
	variable, isVariable := strings.CutPrefix(soleReference(expression), "var.")
	if isVariable && !provider.Get("module_address").Exists() {
		return value.NewString(ids.variables.Get(variable).Get("value").Text())
	}
	return value.NewString(expression.Get("constant_value").Text())
}

// soleReference returns the one thing that an expression refers to, or "". A plan lists a.b.c, and then a.b.
func soleReference(expression value.Value) string {
	references := expression.Get("references").Texts()
	if len(references) == 0 {
		return ""
	}
	longest := references[0]
	for _, shorter := range references[1:] {
		if !eval.IsWithin(longest, shorter) {
			return ""
		}
	}
	return longest
}

func isComplete(id catalog.ID) bool {
	hasItsContainer := id.Container != "" || id.Type.Identity.Worldwide
	return hasItsContainer && id.IsPlaced() && id.IsNamed()
}

// indexKey leaves the project out of a name that is unique without it.
func indexKey(id catalog.ID) catalog.ID {
	if id.Type.Identity.Opaque { // the plan may lack what the provider block adds
		return catalog.ID{Type: id.Type, Name: id.Name}
	}
	if id.Type.Identity.Worldwide {
		id.Container = ""
	}
	return id
}

// mayBe reports whether no part that an id has differs from the other's.
func mayBe(partial, id catalog.ID) bool {
	agrees := func(part, other string) bool { return part == "" || part == other }
	return agrees(partial.Container, id.Container) && agrees(partial.Location, id.Location) &&
		agrees(partial.Parent, id.Parent) && agrees(partial.Name, id.Name)
}
