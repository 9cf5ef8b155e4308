package report

import (
	"cmp"
	"fmt"
	"strings"

	"driftscan/internal/findings"
	"driftscan/internal/secret"
	"driftscan/internal/value"
)

const noValue = "(none)"

// difference is a change's two sides, cut down to what differs.
type difference struct {
	// gone and came have the old and the new value, if there is one. Of a list, they have the items that differ.
	gone, came []string
	isOfItems  bool
	// kept counts the items that both lists have.
	kept int
	// masked is set, and nothing else, if what differs must not be shown.
	masked findings.How
}

func differenceOf(r *findings.Resource, values findings.Values) difference {
	if values.Sensitive {
		return difference{masked: cmp.Or(values.How, findings.Changed)}
	}
	if values.Masked() && spell(values.State) == spell(values.Live) {
		return difference{masked: findings.Changed}
	}
	state, live := shortenLinks(r.ID, values.State, values.Live)
	gone, came := onlyIn(state, live), onlyIn(live, state)
	if len(gone)+len(came) == 0 { // no list, or one of which only the order differs
		return difference{gone: spellIfSet(state), came: spellIfSet(live)}
	}
	d := difference{gone: gone, came: came, isOfItems: true}
	if !values.Masked() { // masked items look alike, whether or not they are
		d.kept = len(state.Items()) - len(gone)
	}
	return d
}

// String fits the difference on one line.
func (d difference) String() string {
	switch {
	case d.masked != "":
		return string(d.masked) + " " + secret.Mask
	case d.isOfItems:
		return strings.Join(d.lines(), "  ")
	default:
		return orNone(d.gone) + " -> " + orNone(d.came)
	}
}

// lines has a line for each value, as a diff does.
func (d difference) lines() []string {
	if d.masked != "" {
		return []string{d.String()}
	}
	lines := append(prefixed("- ", d.gone), prefixed("+ ", d.came)...)
	return append(lines, d.keptNote()...)
}

// sides returns the lines for a column of old values and one of live ones.
func (d difference) sides() (before, after []string) {
	switch {
	case d.masked == findings.Added:
		return []string{noValue}, d.lines()
	case d.masked != "":
		return []string{secret.Mask}, d.lines()
	case d.isOfItems:
		return prefixed("- ", d.gone), append(prefixed("+ ", d.came), d.keptNote()...)
	default:
		return []string{orNone(d.gone)}, []string{orNone(d.came)}
	}
}

func orNone(values []string) string { return cmp.Or(strings.Join(values, ", "), noValue) }

// predicate finishes a sentence that starts with the path. against is "state" or "code".
func (d difference) predicate(against string) string {
	gone, came := orNone(d.gone), orNone(d.came)
	switch {
	case d.masked != "":
		return "was " + d.String()
	case !d.isOfItems:
		return fmt.Sprintf("is %s in the %s and %s live", gone, against, came)
	case len(d.gone) == 0:
		return fmt.Sprintf("has %s live, which the %s lacks", came, against)
	case len(d.came) == 0:
		return fmt.Sprintf("lacks %s live, which the %s has", gone, against)
	default:
		return fmt.Sprintf("has %s live, where the %s has %s", came, against, gone)
	}
}

func (d difference) keptNote() []string {
	if d.kept == 0 {
		return nil
	}
	return []string{fmt.Sprintf("(%d kept)", d.kept)}
}

func prefixed(prefix string, texts []string) []string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = prefix + text
	}
	return lines
}

// onlyIn spells the items of a list that the other lacks.
func onlyIn(list, other value.Value) []string {
	unmatched := map[string]int{}
	for _, item := range other.Items() {
		unmatched[spell(item)]++
	}
	var own []string
	for _, item := range list.Items() {
		text := spell(item)
		unmatched[text]--
		if unmatched[text] < 0 {
			own = append(own, text)
		}
	}
	return own
}

func spellIfSet(v value.Value) []string {
	if !v.IsSet() {
		return nil
	}
	return []string{spell(v)}
}

// spell writes a value on one line, much as HCL would.
func spell(v value.Value) string {
	var parts []string
	switch v.Kind() {
	case value.List:
		for _, item := range v.Items() {
			parts = append(parts, spell(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case value.Object:
		for _, m := range v.Members() {
			parts = append(parts, m.Name+" = "+spell(m.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case value.Bool, value.Number, value.String:
		return v.String()
	default:
		return noValue
	}
}
