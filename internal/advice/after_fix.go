package advice

import "driftscan/internal/drift"

// AfterFix returns the commands that check a fix of a resource's state, and that bring the state up to date.
func (a Advisor) AfterFix(r *drift.Result) []string {
	return []string{a.terraform(r, "plan"), a.terraform(r, "apply", "-refresh-only")}
}
