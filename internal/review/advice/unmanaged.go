package advice

import (
	"driftscan/internal/base/secret"
	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// unmanaged puts the way to say no first if the resource is risky.
func (a Advisor) unmanaged(r *scan.Result) []findings.Step {
	adopt := a.adopt(r)
	remove := findings.Step{Action: findings.Remove, Text: "To remove it:", Command: Removal(r)}
	switch {
	case remove.Command == "":
		return []findings.Step{adopt}
	case r.Risk != "":
		return []findings.Step{remove, adopt}
	default:
		return []findings.Step{adopt, remove}
	}
}

// Removal returns the gcloud command that removes an unmanaged grant or key, or "". driftscan never runs it.
// There is none if it would show what a report masks, as a condition may.
func Removal(r *scan.Result) string {
	line := terminal.CommandLine("gcloud", r.Removal)
	if len(r.Removal) == 0 || secret.Hide(line) != line {
		return ""
	}
	return line
}
