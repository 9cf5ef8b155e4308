package run

import (
	"cmp"
	"slices"

	"driftscan/internal/compare/scan"
	"driftscan/internal/edit/fix"
	"driftscan/internal/review/advice"
)

// nextCommands are to be run once the edits are written.
func nextCommands(scanned *scan.Outcome, outcome *fix.Outcome) []string {
	byState := editedStates(scanned, outcome)
	var commands []string
	for _, s := range scanned.Stacks.Stacks {
		if edited := byState[s.State.Source]; edited != nil {
			edited.Settled = slices.Compact(slices.Sorted(slices.Values(edited.Settled)))
			commands = append(commands, advice.Advisor{Stacks: scanned.Stacks}.AfterFix(*edited)...)
		}
	}
	return commands
}

func editedStates(scanned *scan.Outcome, outcome *fix.Outcome) map[string]*advice.Edited {
	isSettled := settledBy(outcome)
	byState := map[string]*advice.Edited{}
	for _, v := range outcome.Kept {
		state := v.Result.StateName()
		if v.Result.Adopter != nil {
			state = v.Result.Adopter.State.Source
		}
		edited := cmp.Or(byState[state], &advice.Edited{State: state})
		byState[state] = edited
		edited.NeedsApply = edited.NeedsApply || v.Action != fix.Keep
		if v.ImportByHand != "" {
			edited.Imports = append(edited.Imports, advice.Import{Address: v.Address, ID: v.ImportByHand})
		}
		if isSettled[v.Result] {
			edited.Settled = append(edited.Settled, addressInCode(v))
		}
	}
	for _, result := range scanned.Results {
		if edited := byState[result.StateName()]; edited != nil && isOpen(result) && !isSettled[result] {
			edited.HasOtherDrift = true
		}
	}
	for _, instance := range scanned.Unapplied {
		if edited := byState[instance.State]; edited != nil && !slices.Contains(edited.Settled, instance.Address) {
			edited.HasOtherDrift = true
		}
	}
	return byState
}

// settledBy returns the results that have an edit, and of which nothing is left.
func settledBy(outcome *fix.Outcome) map[*scan.Result]bool {
	isSettled := map[*scan.Result]bool{}
	for _, v := range outcome.Kept {
		isSettled[v.Result] = true
	}
	for _, v := range outcome.Left {
		delete(isSettled, v.Result)
	}
	return isSettled
}

func addressInCode(v fix.Verdict) string {
	if v.Result.Code != nil {
		return v.Result.Code.Address
	}
	return cmp.Or(v.Address, v.Result.Address())
}
