package gate

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// FailOn says which findings make the exit code 2, unless a baseline or a plan excuses them.
type FailOn struct {
	Statuses []drift.Status
	// Risky takes the findings that have a risk, whatever their status.
	Risky bool
	// Diverged takes the values in which the code differs from both the state and the cloud.
	Diverged bool
	// Shared takes the resources that several states manage.
	Shared bool
	// Unchecked takes what was not compared.
	Unchecked bool
}

// FailOnChoices are the words that ParseFailOn takes.
var FailOnChoices = []string{"changed", "missing", "unmanaged", "diverged", "risky", "shared", "unchecked", "none"}

// ParseFailOn reads the words of --fail-on.
func ParseFailOn(words []string) (FailOn, error) {
	var failOn FailOn
	if slices.Equal(words, []string{"none"}) {
		return failOn, nil
	}
	if len(words) == 0 { // an unset shell variable must not switch the gate off
		words = []string{""}
	}
	for _, word := range words {
		word = strings.TrimSpace(word)
		switch {
		case drift.Status(word).IsFinding():
			failOn.Statuses = append(failOn.Statuses, drift.Status(word))
		case word == "risky":
			failOn.Risky = true
		case word == "diverged":
			failOn.Diverged = true
		case word == "shared":
			failOn.Shared = true
		case word == "unchecked":
			failOn.Unchecked = true
		default:
			const advice = "give any of changed, missing, unmanaged, diverged, risky, shared and unchecked, or none"
			return FailOn{}, fmt.Errorf("--fail-on: %q is not a finding: %s", word, advice)
		}
	}
	return failOn, nil
}

func (f FailOn) fails(r *findings.Resource) bool {
	if f.Shared && r.Shared {
		return true
	}
	failsForRisk := f.Risky && r.Status.IsFinding() && r.IsRisky()
	isChosen := slices.Contains(f.Statuses, r.Status) || failsForRisk
	return isChosen && !r.Excused()
}
