package drift

import (
	"slices"

	"driftscan/internal/readers"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/value"
)

// Managed is what the states hold of one project.
type Managed struct {
	Instances    []*tfstate.Instance
	NATAddresses []*tfstate.Instance
}

// Pairing matches one project's managed resources with its live ones, by id.
type Pairing struct {
	ids          []resource.ID // of the managed resources, sorted
	managed      map[resource.ID][]*tfstate.Instance
	deposed      map[resource.ID]*tfstate.Instance
	natAddresses map[resource.ID]*tfstate.Instance
	hasOwnPools  map[resource.ID]bool

	objects []readers.Object
	live    map[resource.ID]readers.Object
}

// Pair indexes both sides.
func Pair(managed Managed, objects []readers.Object) *Pairing {
	p := &Pairing{
		managed: map[resource.ID][]*tfstate.Instance{}, deposed: map[resource.ID]*tfstate.Instance{},
		natAddresses: map[resource.ID]*tfstate.Instance{}, hasOwnPools: map[resource.ID]bool{},
		objects: objects, live: make(map[resource.ID]readers.Object, len(objects)),
	}
	for _, instance := range managed.Instances {
		id := instance.ID
		if instance.Deposed {
			p.deposed[id] = instance
			continue
		}
		if len(p.managed[id]) == 0 {
			p.ids = append(p.ids, id)
		}
		p.managed[id] = append(p.managed[id], instance)
		if id.Type == resource.NodePool {
			p.hasOwnPools[id.ParentID()] = true
		}
	}
	slices.SortFunc(p.ids, resource.Compare)
	for _, addresses := range managed.NATAddresses {
		p.natAddresses[addresses.ID] = addresses
	}
	for _, o := range objects {
		p.live[o.ID] = o
	}
	return p
}

// manages reports whether a state has the resource as one of its own.
func (p *Pairing) manages(id resource.ID) bool { return len(p.managed[id]) > 0 || p.deposed[id] != nil }

// Unclaimed returns the live resources that no state has, be it inside a cluster.
func (p *Pairing) Unclaimed() []readers.Object {
	var unclaimed []readers.Object
	inside := map[resource.ID][]string{}
	for _, o := range p.objects {
		if p.manages(o.ID) || o.PartOfCluster() {
			continue
		}
		cluster := o.ID.ParentID()
		if o.ID.Type == resource.NodePool && inside[cluster] == nil {
			inside[cluster] = p.poolsInside(cluster)
		}
		if !slices.Contains(inside[cluster], o.ID.Name) {
			unclaimed = append(unclaimed, o)
		}
	}
	return unclaimed
}

// InAnotherState reports whether Terraform made an unclaimed resource. A pool has no label to
// say so, but goes with a cluster that has one.
func (p *Pairing) InAnotherState(o readers.Object) bool {
	return o.MadeByTerraform() || o.Parent() != nil && o.Parent().MadeByTerraform() && !p.manages(o.Parent().ID)
}

// poolsInside returns the names of the pools that a cluster's states stand for.
func (p *Pairing) poolsInside(cluster resource.ID) []string {
	names := []string{}
	for _, instance := range p.managed[cluster] {
		state, _ := instance.Attributes() // comparing the cluster reports the error
		names = append(names, poolNames(p.trustedPools(cluster, state))...)
	}
	return names
}

var natAddressAttributes = []string{"nat_ips", "drain_nat_ips"}

// withNATAddresses replaces a NAT's stale copy of its addresses, where a resource of their own sets them.
func (p *Pairing) withNATAddresses(id resource.ID, state value.Value) (value.Value, error) {
	owner := p.natAddresses[id]
	if owner == nil {
		return state, nil
	}
	addresses, err := owner.Attributes()
	for _, name := range natAddressAttributes {
		state = state.With(name, addresses.Get(name))
	}
	return state, err
}
