package drift

import (
	"fmt"
	"slices"

	"driftscan/internal/catalog"
	"driftscan/internal/flatten"
	"driftscan/internal/ignore"
	"driftscan/internal/normalize"
	"driftscan/internal/readers"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/value"
)

// Options steer the comparison of one project.
type Options struct {
	// Request is what was read. Managed resources outside it are ignored.
	Request readers.Request
	// Numbers has the numbers of projects by id, with "" for one that is not to be had.
	Numbers map[string]string
	Ignore  *ignore.Rules
	// Code has the ignore_changes of the states' resources.
	Code tfconfig.Code
	// Evaluated has the code of the states, by their source.
	Evaluated map[string]*eval.Evaluation
	Explain   bool
}

// blockOf returns a resource's block, wherever the moved blocks have put it. It is nil if there is none.
func (o Options) blockOf(instance *tfstate.Instance) *tfconfig.Resource {
	moved := *instance
	if code := o.Evaluated[instance.State.Source]; code != nil && code.Find(instance.Address) != nil {
		moved.Address = code.Find(instance.Address).Address
	}
	return o.Code.Find(&moved)
}

// Judge gives a managed resource its status. It also returns the gap that hides the resource, if one does.
func (p *Pairing) Judge(id catalog.ID, options Options) (*Result, *readers.Gap) {
	instances := p.managed[id]
	live, isLive := p.live[id]
	canCompare := isLive && live.Unreadable == ""
	if !options.Request.Covers(id) {
		reason := "left out by --type or --region"
		rule := options.Ignore.CoversType(id.Type.Name)
		if rule != "" {
			reason = "ignore rule " + rule
		}
		return Unjudged(instances[0], Ignored, reason), nil
	}
	watched, rule := p.watchedHolders(id, options.Ignore)
	if len(watched) == 0 {
		// A later rule may take single attributes back.
		if canCompare && options.Ignore.Negates() {
			result := p.compareAll(instances, options)
			if result.Status == Changed {
				result.noteHolders(instances)
				return result, nil
			}
		}
		result := Unjudged(instances[0], Ignored, "ignore rule "+rule)
		p.noteGrants(result, options)
		return result, nil
	}

	var result *Result
	var gap *readers.Gap
	switch {
	case canCompare:
		result = p.compareAll(watched, options)
	case isLive:
		result = Unjudged(watched[0], Unknown, live.Unreadable)
	default:
		result = Unjudged(watched[0], Missing, "")
		gap = p.contents.GapAt(id)
	}
	if gap != nil {
		result.Status, result.Reason = Unknown, gap.Cause
	}
	result.noteHolders(watched)
	return result, gap
}

// IgnoreSubject returns a live resource that no state has, as ignore rules see it.
func IgnoreSubject(o catalog.Object) ignore.Subject {
	return ignore.Subject{Type: o.ID.Type.Name, ID: o.ID.String(), Labels: o.Labels()}
}

// subjectOf gives a managed resource only the labels that the state has, and the cloud too if it is live.
// Otherwise a change of label could make an ignore rule hide itself.
func (p *Pairing) subjectOf(instance *tfstate.Instance, rules *ignore.Rules) ignore.Subject {
	id := instance.ID
	subject := ignore.Subject{Type: id.Type.Name, ID: id.String(), Address: instance.Address}
	if rules == nil || !rules.UsesLabels() || id.Type.Labels == "" {
		return subject
	}
	state, _ := instance.Attributes() // comparing it reports the error
	live, isLive := p.live[id]
	labels := slices.Concat(state.Get("effective_labels").Members(), state.At(id.Type.Labels).Members())
	subject.Labels = value.NewObject(slices.DeleteFunc(labels, func(label value.Member) bool {
		return isLive && !value.Equal(label.Value, live.Labels().Get(label.Name))
	})...)
	return subject
}

func (p *Pairing) compare(instance *tfstate.Instance, options Options) *Result {
	id, live := instance.ID, p.live[instance.ID]
	state, err := instance.Attributes()
	if err != nil {
		return Unjudged(instance, Unknown, err.Error())
	}
	whole := normalize.Pair{State: state, Live: flatten.Object(live, flatten.DialectOf(state))}
	values, setBy, err := p.ownShare(id, whole)
	if err != nil {
		return Unjudged(instance, Unknown, err.Error())
	}
	result := &Result{ID: id, Instance: instance, Updated: live.UpdateTime(), MarkedSensitive: p.sensitivePaths(id)}
	result.terms = terms{options, p.subjectOf(instance, options.Ignore), options.blockOf(instance), state, setBy}
	c := comparison{Result: result}
	c.run(values)

	for i, change := range result.Changes {
		result.Changes[i].SetBy = setBy[change.Path[0].Name]
	}
	result.addCode(options.Evaluated[instance.State.Source])
	result.noteTrouble(live)
	if instance.Tainted {
		result.note("tainted: the next apply replaces it")
	}
	if result.IgnoredChanges > 0 {
		result.note(fmt.Sprintf("ignore rules hide %d of its changes", result.IgnoredChanges))
	}
	return result
}

func (r *Result) noteTrouble(o catalog.Object) {
	status := o.Trouble()
	if status != "" {
		r.note("its status is " + status)
	}
}

// sensitivePaths returns what any of the states marks, and the copies that the provider keeps of that.
func (p *Pairing) sensitivePaths(id catalog.ID) []string {
	var paths []string
	for _, instance := range p.managed[id] {
		for _, path := range instance.Sensitive {
			paths = append(append(paths, path), id.Type.CopiesOf(path)...)
		}
	}
	return paths
}
