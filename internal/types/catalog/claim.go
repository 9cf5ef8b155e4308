package catalog

import "driftscan/internal/base/value"

// Claim is what a resource in a state owns of a live object, other than its own.
// What is claimed whole is never unmanaged. What is claimed in part is not its object's drift.
type Claim struct {
	Object ID
	// Attributes has the object's top-level attributes that the claim is on. With none it is on the whole object.
	Attributes []string
	// Items picks the claimed items of those attributes, which are then left out on both sides.
	// Without it, the claimant's attributes of the same names are compared in their place.
	Items func(item value.Value) bool
	// Displaces picks the other items that the claimant takes out. The object's own state may still have them,
	// so they are left out of that side alone.
	Displaces func(item value.Value) bool
	// Wants has the items that the claimant puts there. One that the live object lacks is a change.
	Wants []Wanted
}

// Wanted is an item of a repeated block that a claimant sets.
type Wanted struct {
	Item value.Value
	// Is recognizes it among the live items.
	Is func(live value.Value) bool
}

// ManagedResource is a resource in a state, with what surrounds it.
type ManagedResource struct {
	ID    ID
	State value.Value
	Surroundings
}

// Surroundings are the other resources of a project, in the states and live.
type Surroundings interface {
	// Manages reports whether a state has the resource as one of its own.
	Manages(id ID) bool
	// ManagesChild reports whether a state has any resource of a type that the parent holds.
	ManagesChild(parent ID, t *Type) bool
	Live(id ID) (Object, bool)
	// LiveChildren returns the live objects of a type that the parent holds.
	LiveChildren(parent ID, t *Type) []Object
}

// Claimant is a type that is not read, but whose resources own all or part of another type's object.
type Claimant struct {
	// Name is Terraform's.
	Name string
	// Path is the object's identity, with the claimant's attributes as its placeholders.
	Path string
	// Claim returns what one such resource owns. The resource has the object's id. Without it, that is all of it.
	Claim func(ManagedResource) Claim
	// Grants, if set, picks the grants on the object that one such resource stands for. It owns nothing else.
	Grants func(state value.Value, grant Object) bool

	target *Type
	path   *template
}

// Identify returns the id of the object that a claimant with these attributes has a claim on.
func (c *Claimant) Identify(attributes value.Value) ID { return c.target.identify(c.path, attributes) }

// Claims returns what one such resource owns.
func (c *Claimant) Claims(managed ManagedResource) []Claim {
	switch {
	case c.Grants != nil:
		var claims []Claim
		for _, grant := range managed.LiveChildren(managed.ID, managed.ID.Type.Grants()) {
			if c.Grants(managed.State, grant) {
				claims = append(claims, Claim{Object: grant.ID})
			}
		}
		return claims
	case c.Claim != nil:
		return []Claim{c.Claim(managed)}
	default:
		return []Claim{{Object: managed.ID}}
	}
}
