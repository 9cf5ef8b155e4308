package fix

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/normalize"
)

// A policy is kept in the blocks of the data source that makes it.

// inPolicy proposes the edits for one entry of a policy, or for any if the mismatch is of the whole.
// left has the paths of the entries that are not to be kept.
func (p *proposer) inPolicy(policy *eval.Instance, m diverge.Mismatch, left map[string]bool) {
	live := diverge.PolicyArguments(p.live.Get(m.Path[0].Name))
	e := policyEditor{
		proposer: p, entry: m.Path[0].Key.Text(),
		written: diverge.GroupsIn(policy.Arguments), wanted: diverge.GroupsIn(live),
	}
	e.isLeft = func(entry string) bool {
		return left[value.Path{{Name: m.Path[0].Name, Key: value.NewString(entry)}}.String()]
	}
	p.instance, p.root, p.live = policy, tfconfig.PolicySchema(), live
	for _, group := range e.written {
		e.takeFrom(group)
	}
	for _, group := range e.wanted {
		e.addFrom(group)
	}
}

type policyEditor struct {
	*proposer
	// entry is the name of the one to keep, or "" for any.
	entry           string
	written, wanted []diverge.Group
	isLeft          func(entry string) bool
}

// lacking returns the members of a group that the entry is about, and that no twin among the others has.
func (e policyEditor) lacking(group diverge.Group, others []diverge.Group) (members []string, hasTwin bool) {
	has := map[string]bool{}
	for _, other := range others {
		if other.Key != group.Key {
			continue
		}
		hasTwin = true
		for _, member := range other.Members() {
			has[strings.ToLower(member)] = true
		}
	}
	for _, member := range group.Members() {
		if !has[strings.ToLower(member)] && e.isAbout(group, member) {
			members = append(members, member)
		}
	}
	return members, hasTwin
}

func (e policyEditor) isAbout(group diverge.Group, member string) bool {
	return e.entry == "" || strings.EqualFold(group.Entry(member), e.entry)
}

func (e policyEditor) takeFrom(group diverge.Group) {
	gone, isLive := e.lacking(group, e.wanted)
	isAboutWholeLog := group.IsLog() && e.isAbout(group, "")
	losesAny := len(gone) > 0 || isAboutWholeLog
	if losesAny && !isLive {
		for _, other := range e.wanted {
			e.changeCondition(group, other)
		}
		path := group.Path
		if group.IsLog() && !slices.ContainsFunc(e.wanted, group.HasServiceOf) {
			path = path[:1]
		}
		e.propose(mismatchAt(path, group.Item, value.Value{}))
	}
	if len(gone) > 0 {
		e.setMembers(group, slices.DeleteFunc(group.Members(), func(m string) bool { return slices.Contains(gone, m) }))
	}
}

func (e policyEditor) addFrom(group diverge.Group) {
	come, isWritten := e.lacking(group, e.written)
	isNewLog := group.IsLog() && !isWritten && e.isAbout(group, "")
	if len(come) == 0 && !isNewLog {
		return
	}
	if slices.ContainsFunc(come, isDeleted) {
		e.refuse(deletedPrincipal)
	}
	for _, other := range e.written {
		if other.Key == group.Key {
			e.setMembers(other, append(other.Members(), come...))
		}
		e.changeCondition(other, group)
	}
	switch {
	case !group.IsLog():
		e.addBinding(group, come, isWritten)
	case !isWritten:
		e.addLog(group)
	}
}

const deletedPrincipal = "its principal is deleted, which no code may name: an apply removes the grant"

func isDeleted(member string) bool { return strings.HasPrefix(member, "deleted:") }

// addBinding writes all the members of a new binding at once, so that each does not get a block of its own.
func (e policyEditor) addBinding(group diverge.Group, come []string, isWritten bool) {
	path := value.Path{{Name: "binding", Key: group.Item.Get("role"), Position: -1}}
	if !isWritten {
		isLeft := func(member string) bool { return isDeleted(member) || e.isLeft(group.Entry(member)) }
		all := slices.DeleteFunc(group.Members(), isLeft)
		e.propose(mismatchAt(path, value.Value{}, group.Item.With("members", listOf(all))))
	}
	e.propose(mismatchAt(path, value.Value{}, group.Item.With("members", listOf(come))))
}

func (e policyEditor) addLog(group diverge.Group) {
	path, item := slices.Clone(group.Path), group.Item
	if i := slices.IndexFunc(e.written, group.HasServiceOf); i >= 0 {
		path[0] = e.written[i].Path[0]
	} else {
		path, item = path[:1], e.live.Get(path[0].Name).Items()[path[0].Position]
	}
	path[len(path)-1].Position = -1
	e.propose(mismatchAt(path, value.Value{}, item))
}

func (e policyEditor) setMembers(group diverge.Group, members []string) {
	e.propose(mismatchAt(group.MembersPath(), listOf(group.Members()), listOf(members)))
}

// changeCondition is for a binding whose members are live under another condition, which the code lacks.
func (e policyEditor) changeCondition(written, live diverge.Group) {
	_, isLive := e.lacking(written, e.wanted)
	_, isWritten := e.lacking(live, e.written)
	isLiveMember := func(member string) bool { return slices.Contains(live.Members(), member) }
	isSameRole := !written.IsLog() && written.Item.Get("role").Text() == live.Item.Get("role").Text()
	if isLive || isWritten || !isSameRole || !slices.ContainsFunc(written.Members(), isLiveMember) {
		return
	}
	path := append(slices.Clone(written.Path), value.Step{Name: "condition", Key: value.NewInt(0)})
	before, after := written.Item.Get("condition").First(), live.Item.Get("condition").First()
	if !before.Exists() || !after.Exists() {
		e.propose(mismatchAt(path, before, after))
		return
	}
	var parts []diverge.Mismatch
	for _, name := range value.Names(before, after) {
		if !value.Equal(before.Get(name), after.Get(name)) {
			at := append(slices.Clone(path), value.Step{Name: name})
			parts = append(parts, mismatchAt(at, before.Get(name), after.Get(name)))
		}
	}
	e.offer(e.together(parts, 0))
}

// mismatchAt is a difference in the data source, inside items that both sides have.
func mismatchAt(path value.Path, written, live value.Value) diverge.Mismatch {
	var m diverge.Mismatch
	m.Path, m.Field = path, tfconfig.PolicySchema().Find(path.Dotted())
	m.Pair = normalize.Pair{Want: written, Got: live}
	m.Within = slices.Repeat([]normalize.Pair{{Want: value.NewObject(), Got: value.NewObject()}}, len(path))
	return m
}

func listOf(texts []string) value.Value {
	items := make([]value.Value, len(texts))
	for i, text := range texts {
		items[i] = value.NewString(text)
	}
	return value.NewList(items...)
}

// grantsThatDiffer measures a policy that is compared as one text, as is that of a type which the provider reads.
func grantsThatDiffer(m diverge.Mismatch) int {
	if m.Path.String() != diverge.PolicyArgument {
		return 0
	}
	written, live := grantsIn(m.Want), grantsIn(m.Got)
	onBoth := 0
	for grant := range written {
		if live[grant] {
			onBoth++
		}
	}
	return len(written) + len(live) - 2*onBoth
}

// grantsIn has each group of a policy, and each member of each.
func grantsIn(policy value.Value) map[string]bool {
	grants := map[string]bool{}
	for _, group := range diverge.GroupsIn(diverge.PolicyArguments(policy)) {
		grants[group.Key] = true
		for _, member := range group.Members() {
			grants[group.Key+strings.ToLower(member)] = true
		}
	}
	return grants
}
