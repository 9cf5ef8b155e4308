package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// The provider tells these facts only in the words of its refusals.
var (
	enumPattern         = regexp.MustCompile(`to be one of \[(.*)\], got`)
	conflictPattern     = regexp.MustCompile("\"([\\w.]+)\": (?:conflicts with |only one of `)([\\w.,]+)")
	oneOfPattern        = regexp.MustCompile("\"([\\w.]+)\": one of `([\\w.,]+)` must be specified")
	requiredWithPattern = regexp.MustCompile("\"([\\w.]+)\": all of `([\\w.,]+)` must be specified")
	minItemsPattern     = regexp.MustCompile(`requires (\d+) item minimum`)
	maxItemsPattern     = regexp.MustCompile(`supports (\d+) item maximum`)
)

// validate returns the provider's refusals of a configuration.
func (p *prober) validate(set settings) []string {
	if p.err != nil {
		return nil
	}
	var refusals []string
	refusals, p.err = p.provider.validate(object(p.implied, set))
	return refusals
}

// relation is a refusal that ties the field at a path to others.
type relation struct {
	path   string
	others []string
}

func unindexed(text string) string { return strings.ReplaceAll(text, ".0", "") }

func relationsIn(refusals []string, pattern *regexp.Regexp) []relation {
	var found []relation
	for _, refusal := range refusals {
		match := pattern.FindStringSubmatch(unindexed(refusal))
		if match != nil {
			found = append(found, relation{path: match[1], others: strings.Split(match[2], ",")})
		}
	}
	return found
}

func (p *prober) learnRefusals(field *schema.Field) {
	for _, r := range relationsIn(p.validate(around(p.root, field, sample(field, 1))), requiredWithPattern) {
		if r.path == field.Path {
			field.RequiredWith = slices.DeleteFunc(r.others, func(path string) bool { return path == field.Path })
		}
	}
	if field.IsBlock() {
		p.learnOneOfs(field)
	} else if field.Shape != schema.Map && field.Element != schema.Bool {
		p.learnValues(field)
	}
}

// learnOneOfs keeps the narrowest groups, since what satisfies those satisfies any that contains them.
func (p *prober) learnOneOfs(block *schema.Field) {
	var groups [][]string
	for _, r := range relationsIn(p.validate(around(p.root, block, oneItem)), oneOfPattern) {
		if value.Above(r.path) == block.Path {
			groups = append(groups, r.others)
		}
	}
	slices.SortFunc(groups, slices.Compare)
	slices.SortStableFunc(groups, func(a, b []string) int { return len(a) - len(b) })
	for _, group := range groups {
		isOutside := func(path string) bool { return !slices.Contains(group, path) }
		isNarrower := func(kept []string) bool { return !slices.ContainsFunc(kept, isOutside) }
		if !slices.ContainsFunc(block.OneOf, isNarrower) {
			block.OneOf = append(block.OneOf, group)
		}
	}
}

// learnValues takes a refusal to be about a value if it goes away with that value, and names no other argument.
func (p *prober) learnValues(field *schema.Field) {
	t := sample(field, 1).Type()
	unrelated := p.validate(around(p.root, field, unset))
	refusalsOf := func(v cty.Value) []string {
		return slices.DeleteFunc(p.validate(around(p.root, field, v)), func(refusal string) bool {
			isRelation := oneOfPattern.MatchString(refusal) || conflictPattern.MatchString(refusal) ||
				requiredWithPattern.MatchString(refusal)
			namesAnother := slices.ContainsFunc(field.RequiredWith, func(path string) bool {
				return regexp.MustCompile(`\b` + regexp.QuoteMeta(path) + `\b`).MatchString(unindexed(refusal))
			})
			return isRelation || namesAnother || slices.Contains(unrelated, refusal)
		})
	}
	if field.Element == schema.String {
		field.Allowed = enumIn(refusalsOf(sample(field, 1)))
	}
	switch {
	case field.Shape != schema.Scalar:
		field.MinItems = numberIn(refusalsOf(emptyCollection(t)), minItemsPattern)
		field.MaxItems = numberIn(refusalsOf(manyItems(field)), maxItemsPattern)
		field.RefusesEmpty = field.MinItems > 0
	case field.Element == schema.String:
		field.RefusesEmpty = len(refusalsOf(cty.StringVal(""))) > 0
	default:
		field.RefusesEmpty = len(refusalsOf(cty.Zero)) > 0
	}
}

func manyItems(field *schema.Field) cty.Value {
	const beyondAnyBound = 257
	var items []cty.Value
	for n := range beyondAnyBound {
		items = append(items, sample(&schema.Field{Element: field.Element}, n))
	}
	return shaped(field, items...)
}

func enumIn(refusals []string) []string {
	for _, refusal := range refusals {
		match := enumPattern.FindStringSubmatch(refusal)
		if match != nil {
			return slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ReplaceAll(match[1], `"`, ""))))
		}
	}
	return nil
}

func numberIn(refusals []string, pattern *regexp.Regexp) int {
	for _, refusal := range refusals {
		match := pattern.FindStringSubmatch(refusal)
		if match != nil {
			number, _ := strconv.Atoi(match[1])
			return number
		}
	}
	return 0
}

// learnConflicts sets everything in a block. It is asked of every block, since the provider does not
// look into one that is itself in conflict.
func (p *prober) learnConflicts(block *schema.Field) {
	if !block.IsBlock() {
		return
	}
	for _, r := range relationsIn(p.validate(filled(p.root, block)), conflictPattern) {
		field := p.root.Find(r.path)
		if field == nil || !value.Within(field.Path, block.Path) {
			continue
		}
		isNew := func(path string) bool { return path != field.Path && !slices.Contains(field.Conflicts, path) }
		if slices.ContainsFunc(r.others, isNew) {
			p.learnConflictsOf(field, filled(p.root, block))
		}
	}
}

// learnConflictsOf takes away each conflict that the provider names, since it names one at a time.
func (p *prober) learnConflictsOf(field *schema.Field, set settings) {
	for size := 0; size != len(set); {
		size = len(set)
		for _, r := range relationsIn(p.validate(set), conflictPattern) {
			for _, other := range r.others {
				if r.path == field.Path && other != field.Path {
					field.Conflicts = append(field.Conflicts, other)
					delete(set, other)
				}
			}
		}
	}
	field.Conflicts = slices.Compact(slices.Sorted(slices.Values(field.Conflicts)))
}
