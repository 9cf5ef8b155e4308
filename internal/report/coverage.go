package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// What a verdict rests on, and what it leaves out.

// coverage says all that qualifies the verdict.
func coverage(r *findings.Report) string { return compared(r) + " " + notChecked(r) }

// compared says which sides the verdict rests on, and for what share of the states.
func compared(r *findings.Report) string {
	s := r.Summary
	sides := "cloud and state"
	if r.Code != nil {
		sides = "cloud, state and code"
	}
	start := fmt.Sprintf("Compared %s for %d of", sides, s.InStatesCompared)
	all := terminal.Plural(s.InStates, "Google resource")
	var text string
	switch {
	case len(r.Only) > 0:
		text = "Compared " + sides + ". This is only what --only names."
	case !r.Complete: // a state may be among what could not be read
		text = fmt.Sprintf("%s at least %s.", start, all)
	case s.InStates == 0:
		text = "The states have no Google resources."
	default:
		percent := 100 * s.InStatesCompared / s.InStates // rounded down, so that 100% means all
		text = fmt.Sprintf("%s %s (%d%%).", start, all, percent)
	}
	return stacksFound(r) + text + " " + codeCoverage(r)
}

// stacksFound says nothing of a single stack.
func stacksFound(r *findings.Report) string {
	folders := map[string]bool{}
	for _, stack := range r.Stacks {
		folders[stack.Config] = true
	}
	if len(r.Stacks) < 2 {
		return ""
	}
	return fmt.Sprintf("Found %d stacks in %s. ", len(r.Stacks), terminal.Plural(len(folders), "folder"))
}

func codeCoverage(r *findings.Report) string {
	switch {
	case r.Code == nil && r.SuggestedConfig != "":
		return "The code was not compared: --config " + r.SuggestedConfig + " would do it."
	case r.Code == nil:
		return "The code was not compared."
	}
	text := fmt.Sprintf("Code: %d of %s evaluated", r.Code.Evaluated,
		terminal.Plural(r.Code.Evaluated+r.Code.Unevaluated, "argument"))
	gaps := countList{
		{r.Code.Unexpanded, "resource(s) whose code could not be worked out"},
		{len(statesWithoutCode(r)), "state(s) with no code"},
	}.String()
	if gaps != "" {
		text += "; " + gaps
	}
	return text + "."
}

// notChecked says what the verdict does not cover.
func notChecked(r *findings.Report) string {
	attributes := 0
	for _, paths := range r.NotChecked {
		attributes += len(paths)
	}
	stacks, skipped := 0, map[string]bool{}
	for _, entry := range r.Unchecked {
		if entry.Kind == findings.UncheckedStack {
			stacks++
		}
		if isSkippedType(r, entry) {
			skipped[entry.What] = true
		}
	}
	s := r.Summary
	counts := countList{
		{stacks, "stack(s)"}, {len(skipped), "skipped type(s)"}, {s.Unknown, "unknown"}, {s.Ignored, "ignored"},
		{s.Unsupported - s.OtherProviders, "of other types"}, {s.OtherProviders, "of other providers"},
		{s.IgnoredChanges, "ignored change(s)"}, {attributes, "unfamiliar attribute(s)"},
		{len(r.NotCovered), "type(s) that the source lacks in whole or in part"},
	}.String()
	if len(r.Errors) > 0 {
		counts = strings.TrimPrefix(counts+", and what the errors name", ", and ")
	}
	text := "Not checked: " + cmp.Or(counts, "nothing") + "."
	if s.MoreWithAll > 0 {
		text += fmt.Sprintf(" --all would check %d more.", s.MoreWithAll)
	}
	if r.SuggestsDiscover {
		text += " Other types were not searched for unmanaged resources: --discover would do it."
	}
	if r.CrossCheck != nil {
		const outcome = " Cross-check: %d agreed, %d disagreement(s)."
		text += fmt.Sprintf(outcome, r.CrossCheck.Agreed, len(r.CrossCheck.Disagreements))
	}
	return text
}

// uncheckedDetails itemizes what notChecked counts, other than the unknown resources.
func uncheckedDetails(r *findings.Report) []string {
	var lines []string
	reasons := map[string]int{}
	for _, resource := range r.With(drift.Ignored) {
		reasons[resource.Reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		lines = append(lines, fmt.Sprintf("%d ignored: %s", reasons[reason], reason))
	}
	lines = append(lines, hiddenChanges(r)...)
	var needAll, unsupported countList
	for _, name := range slices.Sorted(maps.Keys(r.Unsupported)) {
		if slices.Contains(r.TypesWithAll, name) {
			needAll = append(needAll, count{r.Unsupported[name], name})
		} else {
			unsupported = append(unsupported, count{r.Unsupported[name], name})
		}
	}
	if len(needAll) > 0 {
		lines = append(lines, "types that need --all: "+needAll.String())
	}
	if len(unsupported) > 0 {
		lines = append(lines, "types that driftscan does not support: "+unsupported.String())
	}
	for _, entry := range r.Unchecked {
		isListed := entry.Kind == findings.UncheckedStack || isSkippedType(r, entry)
		if isListed && r.Summary.FailingUnchecked == 0 {
			lines = append(lines, uncheckedLine(r, entry))
		}
	}
	for _, state := range statesWithoutCode(r) {
		lines = append(lines, "no code was found for "+state)
	}
	if len(r.NotCovered) > 0 {
		lines = append(lines, "not in the source, so unmanaged ones go unseen: "+strings.Join(r.NotCovered, "; "))
	}
	for _, t := range slices.Sorted(maps.Keys(r.NotChecked)) {
		paths := strings.Join(r.NotChecked[t], ", ")
		lines = append(lines, fmt.Sprintf("attributes of %s that driftscan does not know: %s", t, paths))
	}
	return lines
}

// isSkippedType leaves out a type that the source lacks, since those have a line of their own.
func isSkippedType(r *findings.Report, entry findings.Unchecked) bool {
	return entry.Kind == findings.UncheckedType && !slices.Contains(r.NotCovered, entry.What)
}

// failingUnchecked names the first few. JSON has them all.
func failingUnchecked(r *findings.Report) []string {
	const mostListed = 20
	var lines []string
	for i, entry := range r.Unchecked[:r.Summary.FailingUnchecked] {
		if i == mostListed {
			return append(lines, fmt.Sprintf("and %d more, which --format=json lists", len(r.Unchecked)-mostListed))
		}
		lines = append(lines, uncheckedLine(r, entry))
	}
	return lines
}

func uncheckedLine(r *findings.Report, entry findings.Unchecked) string {
	holder := cmp.Or(entry.Stack, entry.State)
	if len(r.States) > 1 && holder != "" && holder != entry.What {
		return entry.What + " in " + holder + ": " + entry.Why
	}
	return entry.What + ": " + entry.Why
}

// statesWithoutCode is empty if no code was compared at all, which the verdict says.
func statesWithoutCode(r *findings.Report) []string {
	if r.Code == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.States), func(state string) bool {
		_, hasCode := slices.BinarySearch(r.Code.States, state)
		return hasCode
	})
}

// hiddenChanges has a line for each ignore rule that hid changes.
func hiddenChanges(r *findings.Report) []string {
	var lines []string
	for _, rule := range r.IgnoreRules {
		var about []mark
		if rule.Reason != "" {
			about = append(about, mark{Text: rule.Reason})
		}
		if rule.Until != "" {
			about = append(about, mark{Text: "until " + rule.Until})
		}
		if rule.Changes > 0 {
			count := terminal.Plural(rule.Changes, "ignored change")
			lines = append(lines, withMarks(count+": ignore rule "+rule.Origin, about))
		}
	}
	return lines
}
