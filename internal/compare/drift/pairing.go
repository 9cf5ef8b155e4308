package drift

import (
	"slices"

	"driftscan/internal/readers"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// Managed is what the states hold of one project.
type Managed struct {
	Instances []*tfstate.Instance
	// Unchosen are those of the stacks that are not compared.
	Unchosen []*tfstate.Instance
	// Claimants are of types that are not read, but own all or part of an object.
	Claimants []*tfstate.Instance
	// InAnyProject has the instances whose parent may be in any project, under that parent's id with no project.
	InAnyProject map[catalog.ID][]*tfstate.Instance
}

// Pairing matches one project's managed resources with its live ones, by id. It is catalog.Surroundings.
type Pairing struct {
	contents *readers.Contents
	live     map[catalog.ID]catalog.Object
	children map[siblings][]catalog.Object

	// ids are those of the managed resources, sorted.
	ids     []catalog.ID
	managed map[catalog.ID][]*tfstate.Instance
	deposed map[catalog.ID]*tfstate.Instance
	// isUnchosen is set for what a stack has that is not compared.
	isUnchosen map[catalog.ID]bool
	// hasManaged is set for the siblings of which a state has any.
	hasManaged map[siblings]bool
	claims
}

// siblings are the resources of one type that one parent holds.
type siblings struct {
	parent catalog.ID
	child  *catalog.Type
}

func siblingsOf(id catalog.ID) siblings { return siblings{id.ParentID(), id.Type} }

// Pair indexes both sides.
func Pair(managed Managed, contents *readers.Contents) *Pairing {
	p := &Pairing{
		contents:   contents,
		live:       make(map[catalog.ID]catalog.Object, len(contents.Objects)),
		children:   map[siblings][]catalog.Object{},
		managed:    make(map[catalog.ID][]*tfstate.Instance, len(managed.Instances)),
		deposed:    map[catalog.ID]*tfstate.Instance{},
		isUnchosen: map[catalog.ID]bool{},
		hasManaged: map[siblings]bool{},
	}
	for _, o := range contents.Objects {
		p.live[o.ID] = o
		if o.ID.Type.Parent != nil {
			p.children[siblingsOf(o.ID)] = append(p.children[siblingsOf(o.ID)], o)
		}
	}
	for _, instance := range managed.Instances {
		p.addManaged(instance)
	}
	for _, instance := range managed.Unchosen {
		p.isUnchosen[instance.ID], p.hasManaged[siblingsOf(instance.ID)] = true, true
	}
	slices.SortFunc(p.ids, catalog.Compare)
	p.indexClaims(managed)
	return p
}

func (p *Pairing) addManaged(instance *tfstate.Instance) {
	id := instance.ID
	if instance.Deposed {
		p.deposed[id] = instance
		return
	}
	if len(p.managed[id]) == 0 {
		p.ids = append(p.ids, id)
	}
	p.managed[id] = append(p.managed[id], instance)
	p.hasManaged[siblingsOf(id)] = true
}

// ManagedIDs returns the ids of the states' resources, sorted.
func (p *Pairing) ManagedIDs() []catalog.ID { return p.ids }

// Manages implements catalog.Surroundings.
func (p *Pairing) Manages(id catalog.ID) bool { return len(p.managed[id]) > 0 || p.isUnchosen[id] }

// ManagesChild implements catalog.Surroundings.
func (p *Pairing) ManagesChild(parent catalog.ID, t *catalog.Type) bool {
	return p.hasManaged[siblings{parent, t}]
}

// Live implements catalog.Surroundings.
func (p *Pairing) Live(id catalog.ID) (catalog.Object, bool) {
	o, isLive := p.live[id]
	return o, isLive
}

// LiveChildren implements catalog.Surroundings.
func (p *Pairing) LiveChildren(parent catalog.ID, t *catalog.Type) []catalog.Object {
	return p.children[siblings{p.contents.Canonical(parent), t}]
}

// Unclaimed returns the live resources that no state has or claims, other than those that come with their parent.
func (p *Pairing) Unclaimed() []catalog.Object {
	var unclaimed []catalog.Object
	for _, o := range p.contents.Objects {
		if p.isUnclaimed(o) {
			unclaimed = append(unclaimed, o)
		}
	}
	return unclaimed
}

// InAnotherState reports whether Terraform made an unclaimed resource.
// One that has no label to say so goes with a parent that has one.
func (p *Pairing) InAnotherState(o catalog.Object) bool {
	parentIsInAnother := o.Parent != nil && o.Parent.MadeByTerraform() && !p.IsClaimed(o.Parent.ID)
	return o.MadeByTerraform() || parentIsInAnother
}
