package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// attempt is how one try went. One that neither worked nor was refused was overlooked.
type attempt struct {
	worked  bool
	refusal string
}

// maxAttempts bounds the search for one field's preconditions.
const maxAttempts = 200

// findPreconditions searches for the other settings without which the provider refuses or overlooks a field.
// It adds one at a time, and builds on each that makes the provider say something new.
func (p *prober) findPreconditions(field *schema.Field, try func(settings) attempt) (settings, bool) {
	first := try(nil)
	if first.worked {
		return nil, true
	}
	type lead struct {
		preconditions settings
		refusal       string
	}
	leads := []lead{{refusal: first.refusal}}
	heard := map[string]bool{first.refusal: true}
	attempts := 0
	for i := 0; i < len(leads); i++ {
		for _, addition := range slices.Concat(p.helped, p.guesses(field, leads[i].refusal)) {
			attempts++
			if attempts > maxAttempts || p.err != nil {
				return nil, false
			}
			preconditions := addition.with(leads[i].preconditions)
			result := try(preconditions)
			if result.worked {
				p.remember(preconditions)
				return preconditions, true
			}
			if !heard[result.refusal] {
				heard[result.refusal] = true
				leads = append(leads, lead{preconditions, result.refusal})
			}
		}
	}
	return nil, false
}

func (p *prober) remember(preconditions settings) {
	const kept = 3
	p.helped = slices.Insert(p.helped, 0, preconditions)
	p.helped = p.helped[:min(len(p.helped), kept)]
}

var enumWord = regexp.MustCompile(`\b[A-Z][A-Z_]{2,}\b`)

// guesses returns settings that may help: for the fields that a refusal names, then for the switches nearby,
// then for the required arguments, in case the refusal names only a value of theirs.
func (p *prober) guesses(field *schema.Field, refusal string) []settings {
	squeeze := strings.NewReplacer("_", "", " ", "").Replace
	said := squeeze(strings.ToLower(refusal))
	var named, nearby, required []*schema.Field
	p.root.Walk(func(other *schema.Field) bool {
		isSwitch := other.Element == schema.Bool || len(other.Allowed) > 0
		isNear := value.Within(field.Path, value.Above(other.Path)) || value.Above(other.Path) == field.Path
		isOutside := !value.Within(field.Path, other.Path)
		switch {
		case !other.Settable() || other.WriteOnly || other.Path == "id" || !isOutside:
		case strings.Contains(said, squeeze(other.Name)):
			named = append(named, other)
		case isSwitch && isNear:
			nearby = append(nearby, other)
		case other.Required && value.Above(other.Path) == "" && enumWord.MatchString(refusal):
			required = append(required, other)
		}
		return other.Settable()
	})
	nearestFirst := func(a, b *schema.Field) int { return sharedSteps(field, b) - sharedSteps(field, a) }
	slices.SortStableFunc(named, nearestFirst)
	slices.SortStableFunc(nearby, nearestFirst)

	var guesses []settings
	for _, other := range slices.Concat(named, nearby, required) {
		for _, v := range valuesToGuess(other, refusal) {
			guesses = append(guesses, p.beyondRequired(other, v))
		}
	}
	return guesses
}

func sharedSteps(a, b *schema.Field) int {
	stepsA, stepsB := strings.Split(a.Path, "."), strings.Split(b.Path, ".")
	n := 0
	for n < min(len(stepsA), len(stepsB)) && stepsA[n] == stepsB[n] {
		n++
	}
	return n
}

func valuesToGuess(field *schema.Field, refusal string) []cty.Value {
	if field.Element != schema.String {
		return []cty.Value{sample(field, 2)}
	}
	texts := field.Allowed
	if len(texts) == 0 {
		texts = append(enumWord.FindAllString(refusal, -1), "probe")
	}
	var values []cty.Value
	for _, text := range texts {
		values = append(values, shaped(field, cty.StringVal(text)))
	}
	return values
}

// beyondRequired returns what it takes to set a field, less the samples that every configuration has.
func (p *prober) beyondRequired(field *schema.Field, v cty.Value) settings {
	set := around(p.root, field, v)
	for path := range around(p.root, p.root, oneItem) {
		if path != field.Path {
			delete(set, path)
		}
	}
	return set
}
