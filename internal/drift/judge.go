package drift

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/ignore"
	"driftscan/internal/normalize"
	"driftscan/internal/readers"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/value"
)

// Options steer the comparison of one project.
type Options struct {
	// Request is what was read. Managed resources outside it are ignored.
	Request readers.Request
	// GapAt says why a resource's absence would prove nothing.
	GapAt func(resource.ID) *readers.Gap
	// ProjectNumber returns a project's number, or "" if that is not to be had.
	ProjectNumber func(id string) string
	Ignore        *ignore.Rules
	ManagedOnly   bool
	Explain       bool
	Hooks
}

// Hooks give later stages what they need while a project's values are still at hand. Each may be nil.
type Hooks struct {
	// LeftAlone returns where an instance's code has ignore_changes for a path, or "".
	LeftAlone func(*tfstate.Instance, value.Path) string
	// Watched returns the paths whose live values are wanted in Resource.Settled.
	Watched func(t resource.Type, id string) []value.Path
	// Review sees a changed resource with its live values, unmasked.
	Review func(r *Resource, live value.Value)
}

// Outcome is the result for one project.
type Outcome struct {
	Resources []Resource
	// Gaps are those that hide a managed resource.
	Gaps       []readers.Gap
	NotChecked map[resource.Type][]string
	// Uncovered is what the source did not look for.
	Uncovered []string
}

// Judge gives every resource of the project its status.
func (p *Pairing) Judge(options Options) Outcome {
	outcome := Outcome{NotChecked: map[resource.Type][]string{}, Resources: make([]Resource, 0, len(p.ids))}
	for _, id := range p.ids {
		outcome.Resources = append(outcome.Resources, p.judgeManaged(id, options, &outcome))
	}
	for id, instance := range p.deposed {
		if _, isLive := p.live[id]; isLive && len(p.managed[id]) == 0 && options.Request.Covers(id) {
			outcome.Resources = append(outcome.Resources, Unjudged(instance, Ignored, "deposed: the next apply destroys it"))
		}
	}
	if !options.ManagedOnly {
		for _, o := range p.Unclaimed() {
			if options.Request.Covers(o.ID) {
				outcome.Resources = append(outcome.Resources, p.judgeUnclaimed(o, options))
			}
		}
	}
	return outcome
}

func newResource(id resource.ID, status Status) Resource {
	return Resource{Status: status, Type: id.Type, ID: id.String(), Project: id.Project, Location: id.Location, Key: id}
}

// Unjudged returns the result for a managed resource that was not compared.
func Unjudged(instance *tfstate.Instance, status Status, reason string) Resource {
	r := newResource(instance.ID, status)
	r.Address, r.State, r.Reason = instance.Address, instance.State.Source, reason
	return r
}

func (p *Pairing) judgeUnclaimed(o readers.Object, options Options) Resource {
	r := newResource(o.ID, Unmanaged)
	r.MadeByTerraform = o.MadeByTerraform() || o.Parent() != nil && o.Parent().MadeByTerraform()
	if owner := o.Owner(); owner != "" {
		r.Status, r.Reason = Ignored, "owned by "+owner
	} else if rule := options.Ignore.Match(IgnoreSubject(o.ID, "", o.Labels()), nil); rule != "" {
		r.Status, r.Reason = Ignored, "ignore rule "+rule
	} else if p.InAnotherState(o) {
		r.Notes = append(r.Notes, "Terraform made it, so a state that was not given may have it")
	} else if o.Labels().Get("managed-by-cnrm").Text() == "true" {
		// The label outlives a migration away from Config Connector, so it proves no owner.
		r.Notes = append(r.Notes, "Config Connector made it, and may still manage it")
	}
	r.Notes = append(r.Notes, troubleNotes(o)...)
	return r
}

// IgnoreSubject returns a resource as ignore rules see it.
func IgnoreSubject(id resource.ID, address string, labels value.Value) ignore.Subject {
	return ignore.Subject{Type: string(id.Type), ID: id.String(), Address: address, Labels: labels}
}

func troubleNotes(o readers.Object) []string {
	if status := o.Trouble(); status != "" {
		return []string{"its status is " + status}
	}
	return nil
}

func (p *Pairing) judgeManaged(id resource.ID, options Options, outcome *Outcome) Resource {
	instances := p.managed[id]
	live, isLive := p.live[id]
	if !options.Request.Covers(id) {
		return Unjudged(instances[0], Ignored, "left out by --type or --region")
	}
	var labels value.Value
	if options.Ignore.UsesLabels() {
		labels = p.agreedLabels(id)
	}
	subject := IgnoreSubject(id, instances[0].Address, labels)
	ignores := func(path value.Path) string { return options.Ignore.Match(subject, path) }
	if rule := ignores(nil); rule != "" {
		// A later rule may take single attributes back.
		if isLive && live.Unreadable == "" && options.Ignore.Negates() {
			if r := p.compareAll(id, ignores, options, outcome); r.Status == Changed {
				return r
			}
		}
		return Unjudged(instances[0], Ignored, "ignore rule "+rule)
	}
	var best Resource
	switch gap := options.GapAt(id); {
	case isLive && live.Unreadable == "":
		best = p.compareAll(id, ignores, options, outcome)
	case isLive:
		best = Unjudged(instances[0], Unknown, live.Unreadable)
	case gap != nil:
		outcome.Gaps = append(outcome.Gaps, *gap)
		best = Unjudged(instances[0], Unknown, gap.Cause)
	default:
		best = Unjudged(instances[0], Missing, "")
	}
	if len(instances) > 1 {
		var names []string
		for _, instance := range instances {
			names = append(names, instance.Address+" in "+instance.State.Source)
		}
		best.Notes = append(best.Notes, "managed more than once: "+strings.Join(names, ", "))
	}
	return best
}

// agreedLabels returns the labels that the state has, and the cloud too if the resource is live.
// Otherwise a change of label could make an ignore rule hide itself.
func (p *Pairing) agreedLabels(id resource.ID) value.Value {
	state, _ := p.managed[id][0].Attributes() // comparing it reports the error
	live, isLive := p.live[id]
	labels := slices.Concat(state.Get("effective_labels").Members(), state.Get("labels").Members(), state.Get("resource_labels").Members())
	return value.NewObject(slices.DeleteFunc(labels, func(label value.Member) bool {
		return isLive && !value.Equal(label.Value, live.Labels().Get(label.Name))
	})...)
}

// compareAll returns the result for the state that matches a live resource best.
func (p *Pairing) compareAll(id resource.ID, ignores func(value.Path) string, options Options, outcome *Outcome) Resource {
	var best Resource
	for i, instance := range p.managed[id] {
		if r := p.compare(instance, ignores, options, outcome); i == 0 || closer(r, best) {
			best = r
		}
	}
	return best
}

// closer reports whether a matches the live resource better than b does.
func closer(a, b Resource) bool {
	return b.Status != InSync && (a.Status == InSync || a.Status == Changed && len(a.Changes) < len(b.Changes))
}

func (p *Pairing) compare(instance *tfstate.Instance, ignores func(value.Path) string, options Options, outcome *Outcome) Resource {
	id, live := instance.ID, p.live[instance.ID]
	state, err := instance.Attributes()
	if err == nil {
		state, err = p.withNATAddresses(id, state)
	}
	if err != nil {
		return Unjudged(instance, Unknown, err.Error())
	}
	values := normalize.Pair{State: state, Live: live.Flatten(func(attribute string) bool { return state.Get(attribute).Exists() })}
	if id.Type == resource.Cluster {
		values = p.withTrustedPools(id, values)
	}
	c := comparison{options: options, stored: state, sensitive: sensitivePaths(p.managed[id]), ignores: ignores}
	c.leftAlone = func(path value.Path) string {
		if options.LeftAlone == nil {
			return ""
		}
		return options.LeftAlone(instance, path)
	}
	c.run(id.Type, values)

	r := Unjudged(instance, InSync, "")
	r.Changes, r.Suppressed, r.IgnoredChanges = c.changes, c.suppressed, c.ignored
	r.Notes = append(slices.Compact(c.notes), troubleNotes(live)...)
	if instance.Tainted {
		r.Notes = append(r.Notes, "tainted: the next apply replaces it")
	}
	if c.ignored > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("ignore rules hide %d of its changes", c.ignored))
	}
	if len(r.Changes) > 0 {
		r.Status, r.Items, r.Writers = Changed, c.items, c.writers()
	} else if c.unread != "" {
		r.Status, r.Reason = Unknown, c.unread
	}
	for i, change := range r.Changes {
		if owner := p.natAddresses[id]; owner != nil && slices.Contains(natAddressAttributes, change.Path[0].Name) {
			r.Changes[i].SetBy = owner.Address
		}
	}
	r.Blocks = c.blocksAround(id.Type)
	if options.Watched != nil {
		r.Settled = c.settled(id.Type, options.Watched(r.Type, r.ID))
	}
	if options.Review != nil && r.Status == Changed {
		options.Review(&r, values.Live)
	}
	if len(r.Settled) > 0 || slices.ContainsFunc(r.Changes, Change.Masked) {
		r.Updated = live.UpdateTime()
	}
	for _, path := range c.strange {
		if !slices.Contains(outcome.NotChecked[id.Type], path) {
			outcome.NotChecked[id.Type] = append(outcome.NotChecked[id.Type], strings.Clone(path))
		}
	}
	return r
}

// sensitivePaths returns what any of the states marks, and the copies that the provider keeps of that.
func sensitivePaths(instances []*tfstate.Instance) []string {
	var paths []string
	for _, instance := range instances {
		for _, path := range instance.Sensitive {
			if paths = append(paths, path); strings.HasPrefix(path, "node_config") {
				paths = append(paths, "node_pool."+path)
			}
		}
	}
	return paths
}
