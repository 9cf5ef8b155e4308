package report

import (
	"fmt"
	"strings"

	"driftscan/internal/findings"
	"driftscan/internal/secret"
	"driftscan/internal/value"
)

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
		return "(none)"
	}
}

// sides spells the state's value and the live one.
func sides(values findings.Values) (state, live string) {
	if values.Sensitive {
		return secret.Mask, secret.Mask
	}
	return spell(values.State), spell(values.Live)
}

// briefSides is sides, but for two long lists it counts the items that both have, so that the others show.
// One member added to a binding of forty would otherwise be lost among them.
func briefSides(values findings.Values) (state, live string) {
	const fewestToCount = 4
	removed, added := onlyIn(values.State, values.Live), onlyIn(values.Live, values.State)
	shared := len(values.State.Items()) - len(removed)
	if shared < fewestToCount || len(removed)+len(added) == 0 {
		return sides(values)
	}
	brief := func(items []string) string {
		return "[" + strings.Join(append(items, fmt.Sprintf("… %d unchanged", shared)), ", ") + "]"
	}
	return brief(removed), brief(added)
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
