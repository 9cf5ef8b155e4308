package report

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// outline has a report's findings in the order in which people should read them.
type outline struct {
	groups []group
	// known are the findings that are as the baseline has them.
	known []*findings.Resource
	// quiet are in sync or ignored.
	quiet []*findings.Resource
}

// group is a run of findings under one heading.
type group struct {
	heading
	resources []*findings.Resource
	// spansStates is set if the findings may be of several states, so that each must name its own.
	spansStates bool
}

type heading struct {
	Title, Meaning string
	// Status is that of all of the findings, or empty if each names its own.
	Status drift.Status
	// State is set if the group is that of one state among several.
	State string
}

var (
	newHeading      = heading{Title: "New", Meaning: "not there in the last scan"}
	acceptedHeading = heading{Title: "Accepted", Meaning: "for a while, and with these values"}
	riskyHeading    = heading{Title: "Risky", Meaning: "the live side lets someone in, or takes a protection off"}
	settledHeading  = heading{Title: "Settled", Meaning: "kept by the code, or resolved by the plan"}
	knownHeading    = heading{Title: "Known", Meaning: "as in the baseline"}
	quietHeading    = heading{Title: "The rest", Meaning: "in sync or ignored"}
	notesHeading    = heading{Title: "Notes", Meaning: "in sync, but worth knowing", Status: drift.InSync}
	// Only --fail-on shared makes a finding of a resource that is in sync.
	sharedHeading = heading{Title: "Shared", Meaning: "several states manage it", Status: drift.InSync}

	statusHeadings = []heading{
		{Status: drift.Changed, Title: "Changed", Meaning: "the cloud differs from the state"},
		{Status: drift.Missing, Title: "Missing", Meaning: "in a state, but gone from the cloud"},
		{Status: drift.Unmanaged, Title: "Unmanaged", Meaning: "in the cloud, but in no state"},
		{Status: diverged, Title: "Diverged", Meaning: "the code differs from both the state and the cloud"},
		{Status: drift.Unknown, Title: "Unknown", Meaning: "could not be read, so may have drifted"},
	}
)

func outlineOf(r *findings.Report) outline {
	var o outline
	positions := map[heading]int{}
	severalStates := len(r.States) > 1
	for _, resource := range everyResource(r) {
		switch resource.Tier() {
		case findings.TierKnown:
			o.known = append(o.known, resource)
		case findings.TierQuiet:
			o.quiet = append(o.quiet, resource)
		default:
			h := headingOf(resource, severalStates)
			if _, ok := positions[h]; !ok {
				positions[h] = len(o.groups)
				o.groups = append(o.groups, group{heading: h, spansStates: severalStates && h.State == ""})
			}
			g := &o.groups[positions[h]]
			g.resources = append(g.resources, resource)
		}
	}
	return o
}

func headingOf(r *findings.Resource, severalStates bool) heading {
	tier := r.Tier()
	switch {
	case r.IsNews():
		return newHeading
	case tier == findings.TierRisky:
		return riskyHeading
	case tier == findings.TierSettled && r.IsAccepted():
		return acceptedHeading
	case tier == findings.TierSettled:
		return settledHeading
	case tier == findings.TierOpen && severalStates && r.State != "":
		return heading{Title: holderTitle(r), State: r.Holder()}
	default:
		return statusHeading(r.Status)
	}
}

func statusHeading(status drift.Status) heading {
	for _, h := range statusHeadings {
		if h.Status == status {
			return h
		}
	}
	return sharedHeading
}

func (h heading) name() string { return strings.TrimSpace(h.Title + " " + h.State) }

// explanation is what follows a group's title.
func (g group) explanation() string {
	if g.State != "" {
		return countByStatus(g.resources)
	}
	return g.Meaning
}

// shown returns the findings of all groups.
func (o outline) shown() []*findings.Resource {
	var all []*findings.Resource
	for _, g := range o.groups {
		all = append(all, g.resources...)
	}
	return all
}

// notes has the resources that are in sync, but have something to say.
func (o outline) notes() group {
	g := group{heading: notesHeading}
	for _, r := range o.quiet {
		if r.Status == drift.InSync && len(r.Notes)+len(r.Suppressed) > 0 {
			g.resources = append(g.resources, r)
		}
	}
	return g
}

// countRisky returns how many findings lead the report, and how many more with a risk the baseline knows.
func (o outline) countRisky() (leading, known int) {
	for _, r := range slices.Concat(o.shown(), o.known) {
		if r.Tier() == findings.TierRisky {
			leading++
		} else if hasRisk(r) {
			known++
		}
	}
	return leading, known
}

// knownLine stands for all of the known findings.
func (o outline) knownLine() string {
	return fmt.Sprintf("Known (%d): %s, all %s", len(o.known), countByStatus(o.known), knownHeading.Meaning)
}

func countByStatus(resources []*findings.Resource) string {
	counts := map[drift.Status]int{}
	for _, r := range resources {
		counts[r.Status]++
	}
	var all countList
	for _, h := range statusHeadings {
		all = append(all, count{counts[h.Status], string(h.Status)})
	}
	return append(all, count{counts[drift.InSync], "shared"}).String()
}

// changesToShow returns a resource's changes, the risky ones first. A sentence stands for the others that the
// baseline knows.
func changesToShow(r *findings.Resource) (changes []findings.Change, knownOnes string) {
	var risky, others []findings.Change
	for _, change := range r.Changes {
		switch {
		case change.Baseline == findings.Known && change.Risk == "":
		case change.Risk != "":
			risky = append(risky, change)
		default:
			others = append(others, change)
		}
	}
	changes = slices.Concat(risky, others)
	known := len(r.Changes) - len(changes)
	if known > 0 {
		knownOnes = terminal.Plural(known, "change") + " " + knownHeading.Meaning
	}
	return changes, knownOnes
}

func holderTitle(r *findings.Resource) string {
	if r.Stack != "" {
		return "Stack"
	}
	return "State"
}

// knownRisks names the risks that the line for the known findings would hide.
func (o outline) knownRisks() list {
	l := list{Title: "Known, but risky"}
	for _, r := range o.known {
		name := r.Name()
		if r.Stack != "" {
			name += " in " + r.Stack
		}
		for _, risk := range risksOf(r) {
			l.Items = append(l.Items, withMarks(name+": "+risk, trackingMarks(r)))
		}
	}
	return l
}
