package advice

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
)

// undo returns the apply that puts a resource back as the code has it.
func (a Advisor) undo(r *drift.Result, targets []string, replaces bool) findings.Step {
	var warnings []string
	if replaces {
		warnings = append(warnings, "this destroys the resource and creates it again")
	}
	if secrets := emptySecrets(r); len(secrets) > 0 {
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
// It leaves out those that the baseline knows, and those that come with a warning or after an edit.
func (a Advisor) UndoByState(report *findings.Report) []findings.StateStep {
	targets, leftOut := map[string][]string{}, map[string][]string{}
	add := func(state, address string, steps []findings.Step) {
		for _, step := range steps {
			targets[state] = append(targets[state], step.Targets...)
			if step.Action == "undo" && len(step.Targets) == 0 {
				leftOut[state] = append(leftOut[state], address)
			}
		}
	}
	for i := range report.Resources {
		if r := &report.Resources[i]; len(r.NextSteps) > 0 && !r.Excused() {
			add(r.State, r.Address, r.NextSteps)
		}
	}
	for _, d := range report.Divergences {
		if d.Baseline != findings.Known {
			add(d.State, d.Address, d.NextSteps)
		}
	}
	var steps []findings.StateStep
	for _, state := range slices.Sorted(maps.Keys(targets)) {
		all := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(targets[state]))), func(t string) bool {
			return slices.Contains(leftOut[state], t)
		})
		if len(all) < 2 {
			continue
		}
		text := fmt.Sprintf("To undo the drift of %d resources at once", len(all))
		if len(leftOut[state]) > 0 {
			text += ", leaving out those that have a warning or need an edit first"
		}
		steps = append(steps, findings.StateStep{State: state, Step: a.apply(state, text, all)})
	}
	return steps
}
