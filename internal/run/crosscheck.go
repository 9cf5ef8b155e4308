package run

import (
	"context"
	"fmt"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/parallel"
	"driftscan/internal/terraform/tfstate"
)

// secondOpinion is how the provider's reading of a resource stands to a reader's.
type secondOpinion struct {
	disagreements []findings.Disagreement
	// failure is why the two could not be held against each other.
	failure *findings.Error
}

// crossCheck has the provider read the states' resources that a project's readers have judged.
func (r *reporting) crossCheck(ctx context.Context, entries []entry, pairing *drift.Pairing) {
	var judged []*entry
	for i := range entries {
		e := &entries[i]
		wasRead := e.Status == drift.InSync || e.Status == drift.Changed || e.Status == drift.Missing
		if wasRead && e.instance != nil && !e.instance.Deposed {
			judged = append(judged, e)
		}
	}
	opinions := parallel.Map(judged, r.Concurrency, func(e *entry) *secondOpinion {
		return r.secondOpinion(ctx, e, pairing)
	})
	for i, e := range judged {
		e.opinion = opinions[i]
	}
}

// secondOpinion takes the provider's reading for the state. If the reader agrees with it, nothing has drifted.
func (r *reporting) secondOpinion(ctx context.Context, e *entry, pairing *drift.Pairing) *secondOpinion {
	refreshed, err := r.plugins.Refresh(ctx, r.targetAt(e.instance.State, e.Address), e.instance)
	if err != nil {
		return &secondOpinion{failure: new(pluginError(e.instance, err))}
	}
	about := findings.Disagreement{Type: e.Type, ID: e.ID, Address: e.Address, State: e.State}
	readerFinds, providerFinds := e.Status != drift.Missing, refreshed != nil
	opinion := new(secondOpinion)
	switch {
	case readerFinds != providerFinds:
		opinion.disagreements = append(opinion.disagreements, about.OnExistence(readerFinds))
	case readerFinds:
		result := pairing.AgainstReading(refreshed)
		if result.Status == drift.Unknown {
			opinion.failure = new(notCrossChecked(e.instance, findings.Of(result).Reason))
		}
		for _, change := range result.Changes {
			opinion.disagreements = append(opinion.disagreements, about.On(findings.Show(result, change.Difference)))
		}
	}
	return opinion
}

func notCrossChecked(instance *tfstate.Instance, why string) findings.Error {
	return findings.Error{
		Message: fmt.Sprintf("cross-check: %s could not be compared: %s", instance.Address, why),
		Project: instance.ID.Project,
		Type:    instance.ID.Type.Name,
	}
}

// addCrossCheck makes each disagreement an error too, since the verdict on its resource is in doubt.
func addCrossCheck(report *findings.Report, entries []entry) {
	checked := &findings.CrossCheck{Disagreements: []findings.Disagreement{}}
	for _, e := range entries {
		switch {
		case e.opinion == nil:
		case e.opinion.failure != nil:
			report.Errors = append(report.Errors, *e.opinion.failure)
		case len(e.opinion.disagreements) == 0:
			checked.Agreed++
		default:
			for _, disagreement := range e.opinion.disagreements {
				checked.Disagreements = append(checked.Disagreements, disagreement)
				problem := findings.Error{Message: disagreement.String(), Project: e.Project, Type: e.Type}
				report.Errors = append(report.Errors, problem)
			}
		}
	}
	report.CrossCheck, report.Errors = checked, withoutRepeats(report.Errors)
}
