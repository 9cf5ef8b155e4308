package findings

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Of returns a result as a report has it. This file is the only way from compared values into a report.
// What it returns shares no memory with the API's pages.
func Of(result *drift.Result) Resource {
	r := Resource{
		Status:         result.Status,
		Type:           result.ID.Type.Name,
		ID:             result.ID.String(),
		Condition:      strings.Clone(secret.Hide(result.ID.Detail)),
		Project:        result.ID.Project(),
		Container:      above(result.ID),
		Location:       strings.Clone(result.ID.Location),
		Address:        result.Address(),
		State:          result.StateName(),
		Stack:          result.StackName(),
		Reason:         secret.Scrub(result.Reason),
		ReadBy:         result.ReadBy,
		Risk:           result.Risk,
		IgnoredChanges: result.IgnoredChanges,
		Shared:         result.IsShared,
	}
	for _, change := range result.Changes {
		r.Changes = append(r.Changes, Change{
			Values:            Show(result, change.Difference),
			ForcesReplacement: change.ForcesReplacement,
			SetBy:             change.SetBy,
			Risk:              change.Risk,
		})
	}
	for _, hidden := range result.Suppressed {
		values := Show(result, hidden.Difference)
		r.Suppressed = append(r.Suppressed, Suppression{Values: values, Rule: hidden.Rule, Why: hidden.Why})
	}
	for _, note := range result.Notes {
		r.Notes = append(r.Notes, masker{result}.note(note))
	}
	r.Notes = slices.Compact(r.Notes)
	if slices.ContainsFunc(r.Changes, Change.Masked) {
		r.Updated = result.Updated
	}
	return r
}

// Show masks the values at one path of a result.
func Show(result *drift.Result, d drift.Difference) Values {
	m := masker{result}
	hidden := Values{Path: m.path(d.Path), Sensitive: true, How: howOf(d)}
	if result.Secrecy().Withholds(d.Field) {
		return hidden
	}
	state, live := m.side(d, d.Want), m.side(d, d.Got)
	// If one side holds a secret, the other may hold its predecessor, in a form that no detector knows.
	if state.Text() == secret.Mask || live.Text() == secret.Mask {
		return hidden
	}
	isOrdered := d.Field.Shape == schema.List && !result.ID.Type.IgnoresOrder(d.Field)
	return Values{Path: hidden.Path, State: state.Clone(), Live: live.Clone(), IsOrdered: isOrdered}
}

// ShowConfigured masks the code's value at a change. It returns no value if that is unknown or secret.
func ShowConfigured(result *drift.Result, change drift.Difference, said diverge.ChangeInCode) value.Value {
	switch {
	case Show(result, change).Sensitive:
		return value.Value{}
	case said.IsLeftOut:
		return value.NewNull()
	case !said.IsKnown || !said.Value.IsWhollyKnown():
		return value.Value{}
	default:
		change.Want = said.Value
		return Show(result, change).State
	}
}

// ArgumentsOf masks those of an unmanaged resource. It returns no value for one that was not read whole.
func ArgumentsOf(result *drift.Result) value.Value {
	arguments, err := value.Parse(result.Arguments)
	if err != nil {
		return value.Value{}
	}
	return result.Secrecy().Mask(result.Schema(), "", arguments)
}

func howOf(d drift.Difference) How {
	switch {
	case isNumberOrBool(d.Field): // "added" would give away that it was false or zero
		return Changed
	case d.Want.IsEmpty():
		return Added
	case d.Got.IsEmpty():
		return Removed
	default:
		return Changed
	}
}

func isNumberOrBool(field *schema.Field) bool {
	return field.Shape == schema.Scalar && field.Element != schema.String
}

type masker struct{ *drift.Result }

func (m masker) note(note drift.Note) string {
	switch {
	case note.Field != nil && m.Secrecy().Withholds(note.Field):
		return fmt.Sprintf("%s differs, but is not drift (%s)", note.Field.Path, note.Rule)
	case note.Field != nil && len(note.Path) > 0:
		return m.path(note.Path).String() + ": " + secret.Hide(note.Text)
	case note.Field != nil:
		return strings.Clone(secret.Hide(note.Text))
	case len(note.Path) > 0:
		return m.path(note.Path).String() + " " + note.Text
	default:
		return strings.Clone(note.Text)
	}
}

// path masks a map's sensitive keys, and puts an item's position in the place of a natural key that is secret.
func (m masker) path(path value.Path) value.Path {
	shown := slices.Clone(path)
	field := m.Schema()
	for i, step := range shown {
		field = field.Find(step.Name)
		if step.Key.Kind() != value.String {
			continue
		}
		key := field.Find(m.ID.Type.Attribute(field.Path).Key)
		switch {
		case m.Secrecy().WithholdsKeys(field):
			shown[i].Key = value.NewString(secret.Mask)
		case key != nil && m.Secrecy().Withholds(key):
			shown[i].Key = value.NewInt(int64(step.Position))
		default:
			shown[i].Key = value.NewString(strings.Clone(secret.Hide(step.Key.Text())))
		}
	}
	return shown
}

func (m masker) side(d drift.Difference, v value.Value) value.Value {
	switch {
	case v.IsSet() && d.Field.IsBlock():
		return m.Secrecy().Mask(d.Field, "", drift.Settable(d.Field, v))
	case v.IsSet():
		return m.Secrecy().Mask(d.Field, d.Path.EntryName(), v)
	case isNumberOrBool(d.Field): // the API omits false and zero
		return d.Field.Zero()
	default:
		return value.NewNull()
	}
}

func above(id catalog.ID) string {
	if id.Project() != "" {
		return ""
	}
	return id.Container
}
