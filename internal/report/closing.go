package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/review/findings"
)

// What follows the findings, in the formats that people read.

// list is a titled list that follows the findings.
type list struct {
	Title string
	Items []string
}

// closingLists leaves out those with nothing in them.
func closingLists(r *findings.Report) []list {
	lists := []list{resolvedList(r)}
	b := r.Baseline
	if b != nil {
		const absorbed = "Absorbed into state: the state took the live value, and the cloud is as it was"
		lists = append(lists,
			list{"Mended since the baseline", vanished(b.Mended)}, list{absorbed, vanished(b.Absorbed)})
	}
	lists = append(lists,
		list{"Stacks", pairings(r)},
		list{"Rules that suppressed a difference", reasonsOfRules(r)},
		list{"Not checked", uncheckedDetails(r)},
		list{"Unchecked, and failing the run", failingUnchecked(r)},
	)
	return slices.DeleteFunc(lists, func(l list) bool { return len(l.Items) == 0 })
}

// pairings has a line for each stack, with --explain.
func pairings(r *findings.Report) []string {
	var lines []string
	for _, stack := range r.Stacks {
		if stack.Why != "" {
			parts := strings.Join(append([]string{stack.State}, stack.VarFiles...), ", ")
			lines = append(lines, stack.Name+": "+parts+" ("+stack.Why+")")
		}
	}
	return lines
}

// reasonsOfRules gives each once, with --explain.
func reasonsOfRules(r *findings.Report) []string {
	lines := map[string]bool{}
	for i := range r.Resources {
		for _, hidden := range r.Resources[i].Suppressed {
			if hidden.Why != "" {
				lines[hidden.Rule+": "+hidden.Why] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(lines))
}

func vanished(entries []findings.Vanished) []string {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = cmp.Or(entry.Address, entry.ID) + ": " + cmp.Or(entry.Path.String(), "was "+string(entry.Was))
	}
	return lines
}

func errorMessages(r *findings.Report) []string {
	messages := make([]string, len(r.Errors))
	for i, e := range r.Errors {
		messages[i] = e.Message
	}
	return messages
}
