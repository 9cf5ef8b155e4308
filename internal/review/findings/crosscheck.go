package findings

import (
	"fmt"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
)

// CrossCheck says how the provider's readings stand to those of driftscan's own readers.
type CrossCheck struct {
	// Agreed counts the resources that both read alike.
	Agreed        int            `json:"agreed"`
	Disagreements []Disagreement `json:"disagreements"`
}

// Disagreement is a value that a reader and the provider read differently. A sensitive one has neither reading.
type Disagreement struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Address string `json:"address"`
	State   string `json:"state"`
	// Path is left out if only one of them finds the resource. The readings are then "present" and "missing".
	Path      value.Path  `json:"path,omitempty"`
	Reader    value.Value `json:"reader,omitzero"`
	Provider  value.Value `json:"provider,omitzero"`
	Sensitive bool        `json:"sensitive"`
}

// CrossCheckOf also returns an error for each disagreement, since the verdict on its resource is in doubt.
func CrossCheckOf(opinions []scan.Opinion) (*CrossCheck, []scan.Error) {
	checked := &CrossCheck{Disagreements: []Disagreement{}}
	var doubts []scan.Error
	for _, opinion := range opinions {
		doubt := func(message string) {
			id := opinion.Of.ID
			doubts = append(doubts, scan.Error{Message: message, Project: id.Project(), Type: id.Type.Name})
		}
		switch {
		case opinion.Failure != nil:
			doubts = append(doubts, *opinion.Failure)
		case opinion.Compared != nil && opinion.Compared.Status == drift.Unknown:
			why := Of(opinion.Compared).Reason
			doubt(fmt.Sprintf("cross-check: %s could not be compared: %s", opinion.Of.Address(), why))
		default:
			disagreements := disagreementsOf(opinion)
			if len(disagreements) == 0 {
				checked.Agreed++
			}
			checked.Disagreements = append(checked.Disagreements, disagreements...)
			for _, disagreement := range disagreements {
				doubt(disagreement.String())
			}
		}
	}
	return checked, doubts
}

// disagreementsOf returns those in the provider's opinion of a resource that both could read.
func disagreementsOf(opinion scan.Opinion) []Disagreement {
	of := opinion.Of
	about := Disagreement{Type: of.ID.Type.Name, ID: of.ID.String(), Address: of.Address(), State: of.StateName()}
	readerFinds := of.Status != drift.Missing
	if readerFinds != opinion.Finds {
		return []Disagreement{about.onExistence(readerFinds)}
	}
	if opinion.Compared == nil {
		return nil
	}
	var found []Disagreement
	for _, change := range opinion.Compared.Changes {
		found = append(found, about.on(Show(opinion.Compared, change.Difference)))
	}
	return found
}

// on returns the disagreement about masked values, whose state's side is the provider's.
func (d Disagreement) on(values Values) Disagreement {
	d.Path, d.Reader, d.Provider, d.Sensitive = values.Path, values.Live, values.State, values.Sensitive
	return d
}

// onExistence returns the disagreement about whether the resource is there.
func (d Disagreement) onExistence(readerFinds bool) Disagreement {
	d.Reader, d.Provider = value.NewString("missing"), value.NewString("present")
	if readerFinds {
		d.Reader, d.Provider = d.Provider, d.Reader
	}
	return d
}

func (d Disagreement) String() string {
	start := "cross-check: " + d.Address
	switch {
	case d.Sensitive:
		return fmt.Sprintf("%s: driftscan and the provider read %s differently (sensitive)", start, d.Path)
	case len(d.Path) == 0:
		return fmt.Sprintf("%s: driftscan finds it %s, and the provider %s", start, d.Reader.Text(), d.Provider.Text())
	default:
		return fmt.Sprintf("%s: driftscan reads %s as %s, and the provider as %s", start, d.Path, d.Reader, d.Provider)
	}
}
