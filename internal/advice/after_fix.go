package advice

import "driftscan/internal/drift"

// AfterFix returns the commands that check a fix of a resource's state, and that bring the state up to date.
func (a Advisor) AfterFix(r *drift.Result) []string {
	state := r.StateName()
	files := a.varFileFlags(state)
	return []string{
		a.terraform(state, append([]string{"plan"}, files...)...),
		a.terraform(state, append([]string{"apply", "-refresh-only"}, files...)...),
	}
}
