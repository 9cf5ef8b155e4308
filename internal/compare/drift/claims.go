package drift

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// claims has what the states' resources own of other live objects. A resource is asked only when an object near
// it is in no state, since asking means parsing its attributes.
type claims struct {
	// unasked has the resources that may have claims, under their own id and under their parent's.
	unasked      map[catalog.ID][]*tfstate.Instance
	inAnyProject map[catalog.ID][]*tfstate.Instance
	asked        map[catalog.ID]bool
	whole        map[catalog.ID]bool
	// claimants are of types that are not read, by the object that they claim.
	claimants map[catalog.ID][]*tfstate.Instance
}

func (p *Pairing) indexClaims(managed Managed) {
	p.claims = claims{
		unasked:      map[catalog.ID][]*tfstate.Instance{},
		inAnyProject: managed.InAnyProject,
		asked:        map[catalog.ID]bool{},
		whole:        map[catalog.ID]bool{},
		claimants:    map[catalog.ID][]*tfstate.Instance{},
	}
	for _, instance := range slices.Concat(managed.Instances, managed.Unchosen) {
		if instance.ID.Type.Claims == nil {
			continue
		}
		near := p.contents.Canonical(instance.ID)
		if near.Type.Parent != nil {
			near = near.ParentID()
		}
		p.unasked[near] = append(p.unasked[near], instance)
	}
	for _, instance := range managed.Claimants {
		p.unasked[instance.ID] = append(p.unasked[instance.ID], instance)
		p.claimants[instance.ID] = append(p.claimants[instance.ID], instance)
	}
}

// IsClaimed reports whether a state has a live object, as a resource of its own or through a claim on all of it.
func (p *Pairing) IsClaimed(id catalog.ID) bool {
	if p.Manages(id) || p.deposed[id] != nil {
		return true
	}
	p.askNear(id)
	p.askNear(id.ParentID())
	return p.whole[id]
}

func (p *Pairing) askNear(id catalog.ID) {
	if p.asked[id] {
		return
	}
	p.asked[id] = true
	anywhere := id
	anywhere.Container = ""
	for _, instance := range slices.Concat(p.unasked[id], p.inAnyProject[anywhere]) {
		found, _, _ := p.claimsOf(instance, id.Container) // comparing the resource reports the error
		for _, claim := range found {
			if len(claim.Attributes) == 0 {
				p.whole[p.contents.Canonical(claim.Object)] = true
			}
		}
	}
}

func (p *Pairing) claimsOf(instance *tfstate.Instance, project string) ([]catalog.Claim, value.Value, error) {
	state, err := instance.Attributes()
	managed := catalog.ManagedResource{ID: instance.ID, State: state, Surroundings: p}
	managed.ID.Container = project
	if instance.Claimant != nil {
		return instance.Claimant.Claims(managed), state, err
	}
	return instance.ID.Type.Claims(managed), state, err
}

// ownShare leaves a resource's values what other resources do not claim of them.
// setBy has the address of the claimant that sets an attribute, by the attribute's name.
func (p *Pairing) ownShare(id catalog.ID, values normalize.Pair) (_ normalize.Pair, setBy map[string]string, _ error) {
	if id.Type.Share != nil {
		values = id.Type.Share(catalog.ManagedResource{ID: id, State: values.Want, Surroundings: p}, values)
	}
	setBy = map[string]string{}
	for _, claimant := range p.claimants[id] {
		found, state, err := p.claimsOf(claimant, id.Container)
		if err != nil {
			return values, nil, err
		}
		for _, claim := range found {
			for _, name := range claim.Attributes {
				if claim.Items == nil {
					values.Want = values.Want.With(name, state.Get(name))
					setBy[name] = claimant.Address
				} else {
					values.Want = withoutItems(values.Want, name, claim.Items)
					values.Got = withoutItems(values.Got, name, claim.Items)
				}
				if claim.Displaces != nil {
					values.Want = withoutItems(values.Want, name, claim.Displaces)
				}
			}
		}
	}
	return values, setBy, nil
}

// addLostItems adds a change for each item that a claimant puts into a resource, and that is gone.
func (p *Pairing) addLostItems(r *Result, live value.Value) {
	for _, claimant := range p.claimants[r.ID] {
		found, _, _ := p.claimsOf(claimant, r.ID.Container) // ownShare reports the error
		for _, claim := range found {
			for _, wanted := range claim.Wants {
				name := claim.Attributes[0]
				if !slices.ContainsFunc(live.Get(name).Items(), wanted.Is) {
					r.addLostItem(name, wanted.Item, claimant.Address)
				}
			}
		}
	}
}

// addLostItem leaves the resource's own code out of it, and its ignore_changes too, since the claimant's counts.
func (r *Result) addLostItem(name string, item value.Value, setBy string) {
	items := r.Values.Want.Get(name).Items()
	step := value.Step{Name: name, Key: value.NewInt(int64(len(items))), Position: len(items)}
	c := comparison{Result: r, path: value.Path{step}, within: []normalize.Pair{r.Values}}
	c.scope = scope{rulesOf: r.ID.Type, resource: r.Values}
	if rule := c.ignoreRule(); rule != "" {
		r.hide(rule)
		return
	}
	change := c.change(r.ID.Type.Schema().Find(name), normalize.Pair{Want: item})
	change.SetBy = setBy
	r.Values.Want = r.Values.Want.With(name, value.NewList(append(slices.Clip(items), item)...))
	r.Status, r.Changes = Changed, append(r.Changes, change)
}

func withoutItems(resource value.Value, name string, isClaimed func(value.Value) bool) value.Value {
	items := resource.Get(name)
	if items.Kind() != value.List {
		return resource
	}
	return resource.With(name, items.Filter(func(item value.Value) bool { return !isClaimed(item) }))
}
