package report

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// The sentences that sum a report up. None has text from the cloud or a state in it.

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
		isFinding := resource.Status.IsFinding() || resource.Failing
		switch diverged := hasDiverged[resource.Managed()]; {
		case diverged && resource.Status == drift.InSync:
			once.InSync--
		case diverged && resource.Status.IsFinding():
			once.Diverged--
		case !diverged && isFinding:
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
