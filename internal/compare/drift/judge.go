package drift

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/live/flatten"
	"driftscan/internal/normalize"
	"driftscan/internal/readers"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// Options steer the comparison of one project.
type Options struct {
	// Request is what was read. Managed resources outside it are ignored.
	Request readers.Request
	// Numbers has the numbers of projects by id, with "" for one that is not to be had.
	Numbers map[string]string
	Ignore  *ignore.Rules
	// Declared, if set, returns what the code says of a state's resource.
	Declared func(*tfstate.Instance) Declared
	Explain  bool
	// KeepsLive, if set, picks the types whose unmanaged results keep their objects.
	KeepsLive func(*catalog.Type) bool
}

// Declared is what a resource's code says of how it is compared and shown.
type Declared struct {
	// Block has its ignore_changes. It may be nil.
	Block *tfconfig.Resource
	// Sensitive has the dotted paths of the arguments that draw on a sensitive value.
	Sensitive []string
}

// newResult starts the result for a state's resource. marked has what any state marks of it as secret.
func (o Options) newResult(instance *tfstate.Instance, marked []string) *Result {
	result := &Result{ID: instance.ID, Instance: instance, options: o}
	if o.Declared != nil {
		declared := o.Declared(instance)
		result.Block, marked = declared.Block, slices.Concat(marked, declared.Sensitive)
	}
	for _, path := range marked { // the provider keeps copies of some
		result.MarkedSensitive = append(append(result.MarkedSensitive, path), instance.ID.Type.CopiesOf(path)...)
	}
	return result
}

// Judge gives a managed resource its status. It also returns the gap that hides the resource, if one does.
func (p *Pairing) Judge(id catalog.ID, options Options) (*Result, *readers.Gap) {
	if !options.Request.Covers(id) {
		return LeftOut(p.managed[id][0], options.Ignore), nil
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
	switch {
	case gap != nil && options.Request.Excuses(*gap, id.Type):
		result, gap = OutOfScope(watched[0], gap.WhySkipped()), nil
	case gap != nil:
		result.Status, result.Reason = Unknown, gap.Cause
	case result.Status == Missing:
		result.Risk = id.Type.RiskIfMissing
	}
	result.noteHolders(watched)
	return result, gap
}

// LeftOut returns the result for a state's resource whose type or region was not asked for.
func LeftOut(instance *tfstate.Instance, rules *ignore.Rules) *Result {
	rule := rules.CoversType(instance.ID.Type.Name)
	if rule != "" {
		return IgnoredBy(instance, rule)
	}
	return OutOfScope(instance, "left out by --type or --region")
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
	result := IgnoredBy(holders[0], rule)
	p.noteGrants(result, options)
	return result
}

func (p *Pairing) compare(instance *tfstate.Instance, options Options) *Result {
	id, live := instance.ID, p.live[instance.ID]
	state, err := instance.Attributes()
	if err != nil {
		return Unjudged(instance, Unknown, err.Error())
	}
	whole := normalize.Pair{Want: state, Got: flatten.Object(live, flatten.DialectOf(state))}
	values, setBy, err := p.ownShare(id, whole)
	if err != nil {
		return Unjudged(instance, Unknown, err.Error())
	}
	result := options.newResult(instance, p.sensitivePaths(id))
	result.Updated, result.Stored, result.SetBy = live.UpdateTime(), state, setBy
	result.subject = p.subjectOf(instance, options.Ignore)
	c := comparison{Result: result}
	c.run(values)

	for i, change := range result.Changes {
		result.Changes[i].SetBy = setBy[change.Path[0].Name]
	}
	p.addLostItems(result, whole.Got)
	result.noteTrouble(live)
	result.noteTaintAndIgnored()
	return result
}

func (r *Result) noteTaintAndIgnored() {
	if r.Instance.Tainted {
		r.AddNote("tainted: the next apply replaces it")
	}
	if r.IgnoredChanges > 0 {
		rules := strings.Join(slices.Compact(slices.Sorted(slices.Values(r.HiddenBy))), ", ")
		r.AddNote(fmt.Sprintf("ignore rules hide %d of its changes: %s", r.IgnoredChanges, rules))
	}
}

func (r *Result) noteTrouble(o catalog.Object) {
	status := o.Trouble()
	if status != "" {
		r.AddNote("its status is " + status)
	}
}

// sensitivePaths returns what any of the states marks.
func (p *Pairing) sensitivePaths(id catalog.ID) []string {
	var paths []string
	for _, instance := range p.managed[id] {
		paths = append(paths, instance.Sensitive...)
	}
	return paths
}
