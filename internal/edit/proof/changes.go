package proof

import (
	"maps"
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
)

// Change is an instance that edits have changed, added or removed.
type Change struct {
	Stack int
	// Before is nil for one that is new, and After for one that is gone.
	Before, After *eval.Instance
	// Paths are the dotted paths of the arguments that differ.
	Paths []string
}

// Address returns the instance's.
func (c Change) Address() string {
	if c.Before == nil {
		return c.After.Address
	}
	return c.Before.Address
}

// Objection says why edits do not stand. Its zero value is none.
type Objection struct {
	Why string
	// SharedWith names another user of the value, if that is why. Any other value there would fail too.
	SharedWith string
	// IsFinal is set if the goal's other proposals would be no better.
	IsFinal bool
}

// Objections that any edit can meet.
var (
	// Invalid is final, since going round the variable would defeat its check.
	Invalid = Objection{
		Why: "the live value does not pass the variable's type or validation, or a precondition", IsFinal: true,
	}
	// Broken is for code that Terraform would stop at.
	Broken = Objection{Why: "the edited code would not evaluate"}
)

// Shared returns the objection to a change that nobody asked for. own is the stack whose value is edited.
func (v *Version) Shared(change Change, own int) Objection {
	user := change.Address()
	switch {
	case change.Stack != own:
		user = v.Name(change.Stack)
		return Objection{Why: "the value is shared with " + user + ", where " + change.effect(), SharedWith: user}
	case change.Before == nil || change.After == nil:
		return Objection{Why: "the value also decides which resources there are: " + change.effect()}
	default:
		return Objection{Why: "the value is shared with " + user + ", which has not changed so", SharedWith: user}
	}
}

func (c Change) effect() string {
	switch {
	case c.Before == nil:
		return c.Address() + " would be created"
	case c.After == nil:
		return c.Address() + " would be destroyed"
	default:
		return c.Address() + " would change too"
	}
}

// faultsIn objects if the readers' code has more faults in one version than in another.
func faultsIn(before, after *Version, readers []int) Objection {
	for _, i := range readers {
		was, is := before.Stack(i), after.Stack(i)
		switch {
		case is.Refused > was.Refused:
			return Invalid
		case len(is.Problems) > len(was.Problems) || len(is.Unset) > len(was.Unset):
			return Broken
		}
	}
	return Objection{}
}

// changesIn returns the instances that differ from one evaluation to another.
func changesIn(stack int, before, after *eval.Evaluation) []Change {
	var changes []Change
	for _, was := range before.Instances {
		change := Change{Stack: stack, Before: was, After: after.At(was.Address)}
		if change.After != nil {
			change.Paths = differing("", was.Arguments, change.After.Arguments)
		}
		isGoneOrChanged := change.After == nil || len(change.Paths) > 0
		if isGoneOrChanged && !was.IsPolicy() {
			changes = append(changes, change)
		}
	}
	for _, is := range after.Instances {
		if !is.IsPolicy() && before.At(is.Address) == nil {
			changes = append(changes, Change{Stack: stack, After: is})
		}
	}
	return changes
}

// differing returns the dotted paths at which two sets of arguments differ. Null is the same as left out.
func differing(path string, a, b value.Value) []string {
	var paths []string
	switch {
	case a.Kind() == value.Object && b.Kind() == value.Object:
		for _, name := range value.Names(a, b) {
			paths = append(paths, differing(value.Below(path, name), a.Get(name), b.Get(name))...)
		}
	case a.Kind() == value.List && b.Kind() == value.List && len(a.Items()) == len(b.Items()):
		for i, item := range a.Items() {
			paths = append(paths, differing(path, item, b.Items()[i])...)
		}
	case a.String() != b.String() || (a.Kind() == value.Unknown) != (b.Kind() == value.Unknown):
		paths = append(paths, path)
	}
	return paths
}

// changedOpaque names a user that is no instance, and into which something else goes after edits, or returns "".
// What belongs to an instance that came or went is judged with that.
func changedOpaque(before, after *eval.Evaluation, changes []Change) string {
	changed := map[string]bool{}
	for _, pair := range [][2]*eval.Evaluation{{before, after}, {after, before}} {
		for digest, user := range pair[0].Opaque {
			if pair[1].Opaque[digest] == "" {
				changed[user] = true
			}
		}
	}
	for _, user := range slices.Sorted(maps.Keys(changed)) {
		cameOrWent := func(c Change) bool { return len(c.Paths) == 0 && eval.IsWithin(user, c.Address()) }
		if before.HasModuleOf(user) == after.HasModuleOf(user) && !slices.ContainsFunc(changes, cameOrWent) {
			return user
		}
	}
	return ""
}
