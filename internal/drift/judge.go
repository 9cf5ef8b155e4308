package drift

import (
	"fmt"

	"driftscan/internal/catalog"
	"driftscan/internal/flatten"
	"driftscan/internal/ignore"
	"driftscan/internal/normalize"
	"driftscan/internal/readers"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/terraform/tfstate"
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

// codeOf returns a resource as its evaluated code has it, or nil.
func (o Options) codeOf(instance *tfstate.Instance) *eval.Instance {
	code := o.Evaluated[instance.State.Source]
	if code == nil {
		return nil
	}
	return code.Find(instance.Address)
}

// blockOf returns a resource's block, wherever the moved blocks have put it. It is nil if there is none.
func (o Options) blockOf(instance *tfstate.Instance) *tfconfig.Resource {
	moved, written := *instance, o.codeOf(instance)
	if written != nil {
		moved.Address = written.Address
	}
	return o.Code.Find(&moved)
}

// Judge gives a managed resource its status. It also returns the gap that hides the resource, if one does.
func (p *Pairing) Judge(id catalog.ID, options Options) (*Result, *readers.Gap) {
	if !options.Request.Covers(id) {
		return Unjudged(p.managed[id][0], Ignored, whyUnread(id.Type, options.Ignore)), nil
	}
	watched, rule := p.watchedHolders(id, options.Ignore)
	if len(watched) == 0 {
		return p.judgeIgnored(id, rule, options), nil
	}
	var result *Result
	var gap *readers.Gap
	live, isLive := p.live[id]
	switch {
	case !isLive:
		result = Unjudged(watched[0], Missing, "")
		gap = p.contents.GapAt(id)
	case live.Unreadable != "":
		result = Unjudged(watched[0], Unknown, live.Unreadable)
	default:
		result = p.compareAll(watched, options)
	}
	if gap != nil {
		result.Status, result.Reason = Unknown, gap.Cause
	}
	result.noteHolders(watched)
	return result, gap
}

func whyUnread(t *catalog.Type, rules *ignore.Rules) string {
	rule := rules.CoversType(t.Name)
	if rule != "" {
		return "ignore rule " + rule
	}
	return "left out by --type or --region"
}

// judgeIgnored is for a resource that a rule ignores whole. A later rule may take single attributes back.
func (p *Pairing) judgeIgnored(id catalog.ID, rule string, options Options) *Result {
	holders := p.managed[id]
	live, isLive := p.live[id]
	if isLive && live.Unreadable == "" && options.Ignore.Negates() {
		result := p.compareAll(holders, options)
		if result.Status == Changed {
			result.noteHolders(holders)
			return result
		}
	}
	result := Unjudged(holders[0], Ignored, "ignore rule "+rule)
	p.noteGrants(result, options)
	return result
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
	p.addLostItems(result, whole.Live)
	result.noteTrouble(live)
	result.noteTaintAndIgnored()
	return result
}

func (r *Result) noteTaintAndIgnored() {
	if r.Instance.Tainted {
		r.note("tainted: the next apply replaces it")
	}
	if r.IgnoredChanges > 0 {
		r.note(fmt.Sprintf("ignore rules hide %d of its changes", r.IgnoredChanges))
	}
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
