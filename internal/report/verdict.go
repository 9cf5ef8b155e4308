package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// The sentences that sum a report up. None has text from the cloud or a state in it, but for origin's.

// mood is the colour of a verdict.
type mood string

const (
	calm    mood = "calm"
	drifted mood = "drifted"
	failed  mood = "failed"
)

func moodOf(r *findings.Report, o outline) mood {
	isOpen := func(g group) bool { return g.heading != settledHeading && g.heading != acceptedHeading }
	switch {
	case !r.Complete:
		return failed
	case slices.ContainsFunc(o.groups, isOpen), r.Summary.Compared() == 0, r.Summary.FailingUnchecked > 0:
		return drifted
	default:
		return calm
	}
}

// verdict says what was found.
func verdict(r *findings.Report, o outline) string {
	text := statusVerdict(r) + news(r)
	_, shared := countSharedInSync(r)
	if shared > 0 { // one state that matches the cloud is enough for "in sync"
		text += fmt.Sprintf(" In several states: %d.", shared)
	}
	risky, known := o.countRisky()
	switch {
	case risky > 0 && known > 0:
		text += fmt.Sprintf(" Risky: %d, and %d known.", risky, known)
	case risky > 0:
		text += fmt.Sprintf(" Risky: %d.", risky)
	case known > 0:
		text += fmt.Sprintf(" Risky: %d known.", known)
	}
	if r.Summary.FailingUnchecked > 0 {
		text += fmt.Sprintf(" Unchecked, and failing the run: %d.", r.Summary.FailingUnchecked)
	}
	return text
}

// countSharedInSync counts the resources that are in sync, but that several states manage.
func countSharedInSync(r *findings.Report) (failing, passing int) {
	for _, resource := range r.With(drift.InSync) {
		if resource.Failing {
			failing++
		} else if resource.Shared {
			passing++
		}
	}
	return failing, passing
}

// countedOnce returns the summary with each resource in one count, and the number of findings. A resource that has
// diverged is not also in sync, and one that has changed too counts as changed.
func countedOnce(r *findings.Report) (once findings.Summary, total int) {
	hasDiverged := map[findings.Managed]bool{}
	for _, d := range r.Divergences {
		hasDiverged[d.Managed()] = true
	}
	once, total = r.Summary, len(hasDiverged)
	for i := range r.Resources {
		resource := &r.Resources[i]
		switch diverged := hasDiverged[resource.Managed()]; {
		case diverged && resource.Status == drift.InSync:
			once.InSync--
		case diverged && resource.Status.IsFinding():
			once.Diverged--
		case !diverged && (resource.Status.IsFinding() || resource.Failing):
			total++
		}
	}
	return once, total
}

func statusVerdict(r *findings.Report) string {
	s, total := countedOnce(r)
	shared, _ := countSharedInSync(r)
	found := countList{
		{s.Changed, "changed"}, {s.Missing, "missing"}, {s.Unmanaged, "unmanaged"}, {s.Diverged, "diverged"},
		{shared, "shared"},
	}.String()
	inSync := fmt.Sprintf("%d in sync", s.InSync)
	failing := s.Failing - s.FailingUnchecked
	switch {
	case !r.Complete:
		counts := strings.TrimPrefix(found+", "+inSync, ", ")
		return "Incomplete scan: " + counts + "; " + terminal.Plural(len(r.Errors), "error") + "."
	case total == 0 && s.InSync == 0:
		return "Nothing was compared."
	case total == 0:
		return "No drift: " + inSync + "."
	case failing < total:
		return fmt.Sprintf("Drift: %s (%d failing the run); %s.", found, failing, inSync)
	default:
		return "Drift: " + found + "; " + inSync + "."
	}
}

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

// unchecked says what the verdict does not cover.
func unchecked(r *findings.Report) string {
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

// coverage says all that qualifies the verdict.
func coverage(r *findings.Report) string { return compared(r) + " " + unchecked(r) }

// origin says where the live data came from, unless that was the APIs themselves.
func origin(r *findings.Report) string {
	return strings.TrimSpace(sourceOrigin(r.Source) + " " + discoveryOrigin(r.Discovery))
}

func discoveryOrigin(d *findings.Discovery) string {
	if d == nil {
		return ""
	}
	text := "Searched " + terminal.Plural(d.Types, "more type") + " in Cloud Asset Inventory"
	if read, err := time.Parse(time.RFC3339, d.Time); err == nil {
		text += ", as of " + read.UTC().Format(time.RFC3339)
	}
	text += "; it can lag by hours."
	if d.Confirmed > 0 {
		text += " The provider confirmed " + terminal.Plural(d.Confirmed, "finding") + "."
	}
	counted := 0
	for _, count := range d.Counted {
		counted += count
	}
	if counted > 0 {
		text += fmt.Sprintf(" Only counted, as contents, settings or of no Terraform type: %d.", counted)
	}
	return text
}

func sourceOrigin(source findings.Source) string {
	switch {
	case source.Kind == findings.FromAssets:
		return "Live data is from Cloud Asset Inventory, which can lag by hours. " +
			"Each finding was confirmed by a live read; recent drift may not show yet."
	case source.Kind == findings.FromSnapshot && source.Time != "":
		return fmt.Sprintf("Live data is from the snapshot %s, taken %s.", source.Name, source.Time)
	case source.Kind == findings.FromSnapshot:
		return fmt.Sprintf("Live data is from the export %s, and is as old as that is.", source.Name)
	default:
		return ""
	}
}

// countList has counts to name in a sentence. In what is counted, "(s)" stands for a plural's ending.
type countList []count

type count struct {
	number int
	what   string
}

// String joins the counts that are not zero.
func (t countList) String() string {
	var parts []string
	for _, c := range t {
		switch {
		case c.number == 1:
			parts = append(parts, "1 "+strings.ReplaceAll(c.what, "(s)", ""))
		case c.number > 1:
			parts = append(parts, fmt.Sprintf("%d %s", c.number, strings.ReplaceAll(c.what, "(s)", "s")))
		}
	}
	return strings.Join(parts, ", ")
}
