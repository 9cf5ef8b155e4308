package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/review/findings"
)

const noValue = "(none)"

// difference is a change's two sides, cut down to what differs.
type difference struct {
	// gone and came have the old and the new value, if there is one. Of a list, they have the items that differ.
	gone, came []string
	isOfItems  bool
	// keptNote counts the items that both lists have.
	keptNote []string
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
	gone, keptInState := splitItems(state, live)
	came, keptLive := splitItems(live, state)
	isReordered := values.IsOrdered && !slices.Equal(keptInState, keptLive)
	if len(gone)+len(came) == 0 || isReordered {
		state, live = withoutCommonEnds(state, live)
		return difference{gone: spellIfSet(state), came: spellIfSet(live)}
	}
	return difference{gone: gone, came: came, isOfItems: true, keptNote: noteOnKept(keptLive)}
}

// noteOnKept counts masked items apart, since those look alike whether or not they are.
func noteOnKept(items []string) []string {
	masked := 0
	for _, item := range items {
		if strings.Contains(item, secret.Mask) {
			masked++
		}
	}
	if len(items) == 0 {
		return nil
	}
	return []string{"(" + countList{{len(items) - masked, "kept"}, {masked, "masked, which may differ"}}.String() + ")"}
}

// withoutCommonEnds cuts two long strings down to where they differ, with a little on either side.
func withoutCommonEnds(state, live value.Value) (shortState, shortLive value.Value) {
	const context = 30
	if state.Kind() != value.String || live.Kind() != value.String {
		return state, live
	}
	a, b := []rune(state.Text()), []rune(live.Text())
	start := sharedStart(a, b)
	end := 0
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	cut := func(text []rune) value.Value {
		if end > 2*context {
			text = append(slices.Clone(text[:len(text)-end+context]), '…')
		}
		if start > 2*context {
			text = append([]rune{'…'}, text[start-context:]...)
		}
		return value.NewString(string(text))
	}
	return cut(a), cut(b)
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
	return append(lines, d.keptNote...)
}

// sides returns the lines for a column of old values and one of live ones.
func (d difference) sides() (before, after []string) {
	switch {
	case d.masked == findings.Added:
		return []string{noValue}, d.lines()
	case d.masked != "":
		return []string{secret.Mask}, d.lines()
	case d.isOfItems:
		return d.side("- ", d.gone), d.side("+ ", d.came)
	default:
		return []string{orNone(d.gone)}, []string{orNone(d.came)}
	}
}

// side has what one list alone has, and the note on what both have. It is never blank.
func (d difference) side(prefix string, own []string) []string {
	if len(own)+len(d.keptNote) == 0 {
		return []string{noValue}
	}
	return append(prefixed(prefix, own), d.keptNote...)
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

func prefixed(prefix string, texts []string) []string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = prefix + text
	}
	return lines
}

// splitItems spells the items of a list that the other lacks, and those that it has too.
func splitItems(list, other value.Value) (own, shared []string) {
	unmatched := map[string]int{}
	for _, item := range other.Items() {
		unmatched[spell(item)]++
	}
	for _, item := range list.Items() {
		text := spell(item)
		unmatched[text]--
		if unmatched[text] < 0 {
			own = append(own, text)
		} else {
			shared = append(shared, text)
		}
	}
	return own, shared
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
