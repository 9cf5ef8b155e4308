package advice

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// undo returns the apply that puts a resource back as the code has it.
func (a Advisor) undo(r *scan.Result, targets []string, replaces bool) findings.Step {
	var warnings []string
	if replaces {
		warnings = append(warnings, "this destroys the resource and creates it again")
	}
	secrets := emptySecrets(r)
	if len(secrets) > 0 {
		const warning = "unless you first set %s in the code, this sends an empty secret in place of the live one"
		warnings = append(warnings, fmt.Sprintf(warning, strings.Join(secrets, " and ")))
	}
	if len(warnings) == 0 {
		return a.apply(r.StateName(), "To undo it", targets)
	}
	step := a.apply(r.StateName(), "To undo it (warning: "+strings.Join(warnings, "; ")+")", targets)
	step.Destructive, step.Targets = replaces, nil
	return step
}

// UndoByState joins the applies of a report's findings into one for each state that has several.
// It leaves out those that are excused, and those that come with a warning or after an edit.
func (a Advisor) UndoByState(report *findings.Report) []findings.StateStep {
	targets, leftOut := map[string][]string{}, map[string][]string{}
	add := func(state, address string, steps []findings.Step) {
		for _, step := range steps {
			targets[state] = append(targets[state], step.Targets...)
			if step.Action == findings.Undo && len(step.Targets) == 0 {
				leftOut[state] = append(leftOut[state], address)
			}
		}
	}
	for i := range report.Resources {
		r := &report.Resources[i]
		if len(r.NextSteps) > 0 && !r.Excused() {
			add(r.State, r.Address, r.NextSteps)
		}
	}
	for _, d := range report.Divergences {
		if !d.Excused() {
			add(d.State, d.Address, d.NextSteps)
		}
	}
	var steps []findings.StateStep
	for _, state := range slices.Sorted(maps.Keys(targets)) {
		all := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(targets[state]))), func(t string) bool {
			return slices.Contains(leftOut[state], t)
		})
		if len(all) < 2 || a.Stacks.Of(state).CLI.LacksState {
			continue
		}
		text := fmt.Sprintf("To undo the drift of %d resources at once", len(all))
		if len(leftOut[state]) > 0 {
			text += ", leaving out those that have a warning or need an edit first"
		}
		steps = append(steps, findings.StateStep{
			State: state, Stack: a.Stacks.Of(state).Name, Step: a.apply(state, text, all),
		})
	}
	return steps
}

// emptySecrets returns the secrets that an apply would send empty, beside the id that they belong to.
func emptySecrets(r *scan.Result) []string {
	var paths []string
	for path, attribute := range r.ID.Type.Attributes {
		dot := strings.LastIndexByte(path, '.')
		if attribute.SecretOf == "" || dot < 0 {
			continue
		}
		sent := sentAt(r, path[:dot])
		secret := sent.Get(path[dot+1:])
		id := sent.Get(attribute.SecretOf)
		hasID := id.Kind() == value.Unknown || strings.TrimSpace(id.Text()) != ""
		if hasID && secret.Kind() != value.Unknown && secret.Text() == "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// sentAt returns the item of a block that an apply would send: the code's, or else the state's.
func sentAt(r *scan.Result, path string) value.Value {
	item := func(whole value.Value) value.Value {
		for name := range strings.SplitSeq(path, ".") {
			whole = whole.Get(name).First()
		}
		return whole
	}
	if r.Code != nil && item(r.Code.Arguments).Exists() {
		return item(r.Code.Arguments)
	}
	return item(r.Values.Want)
}
