package main

import (
	"fmt"
	"log"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// plan plans the step from one configuration to another. Without a prior one, it plans to create.
func (p *prober) plan(from, to settings) plan {
	if p.err != nil {
		return plan{refusal: p.err.Error()}
	}
	config := object(p.implied, to)
	prior, proposed := cty.NullVal(p.implied), config
	if from != nil {
		id := settings{"id": cty.StringVal("probe")}
		prior = object(p.implied, p.filledIn.with(from).with(id))
		proposed = object(p.implied, to.with(id))
	}
	var result plan
	result, p.err = p.provider.plan(prior, proposed, config)
	return result
}

// holding returns a configuration in which a field has a value, under preconditions.
func (p *prober) holding(field *schema.Field, v cty.Value, preconditions settings) settings {
	set := around(p.root, field, v).with(p.base).with(preconditions)
	if field != p.root {
		set[field.Path] = v
	}
	return set
}

func (p *prober) create(block *schema.Field) (created plan, preconditions settings, ok bool) {
	preconditions, ok = p.findPreconditions(block, func(preconditions settings) attempt {
		created = p.plan(nil, p.holding(block, oneItem, preconditions))
		return attempt{worked: created.refusal == "", refusal: created.refusal}
	})
	return created, preconditions, ok
}

func (p *prober) learnBase() {
	created, preconditions, ok := p.create(p.root)
	if !ok && p.err == nil {
		p.err = fmt.Errorf("no configuration that was tried can be planned: %s", created.refusal)
	}
	p.base = preconditions
}

// learnDefaults plans to create a block with no more in it than it needs.
func (p *prober) learnDefaults(block *schema.Field) {
	if !block.IsBlock() {
		return
	}
	created, preconditions, ok := p.create(block)
	if !ok {
		return // learnFromChanges tries again, and marks what it cannot learn either
	}
	given := p.holding(block, oneItem, preconditions)
	for _, field := range block.Fields {
		planned := lookUp(created.state, field.Path)
		switch {
		case given.has(field.Path) || !field.Settable():
		case field.IsBlock():
			field.Computed = field.Computed || !planned.IsKnown()
		case isPresent(planned) && planned.IsWhollyKnown():
			p.filledIn[field.Path] = planned
			p.setDefault(field, planned)
		}
	}
}

func canHaveDefault(field *schema.Field) bool {
	return field.Optional && !field.Computed && field.Shape == schema.Scalar
}

func (p *prober) setDefault(field *schema.Field, planned cty.Value) {
	if !canHaveDefault(field) || !isPresent(planned) {
		return
	}
	encoded, _ := ctyjson.Marshal(planned, planned.Type()) // a known scalar always encodes
	v := value.MustParse(string(encoded))
	if !v.IsEmpty() {
		field.Default = v
	}
}

// change is a step between two configurations that differ in one field.
type change struct{ before, after settings }

// learnFromChanges believes only a plan in which the change shows, since the provider overlooks many.
func (p *prober) learnFromChanges(field *schema.Field) {
	if field.Path == "id" || field.WriteOnly {
		return
	}
	var shown change
	var planned plan
	_, ok := p.findPreconditions(field, func(preconditions settings) attempt {
		var first attempt
		for i, c := range p.changesOf(field, preconditions) {
			shown, planned = c, p.plan(c.before, c.after)
			if planned.refusal == "" && p.shows(field, c, planned) {
				return attempt{worked: true}
			}
			if i == 0 {
				first.refusal = planned.refusal
			}
		}
		return first
	})
	if !ok {
		field.Unprobed = true
		log.Printf("%s.%s is unprobed: no change of it shows in a plan. %.200s",
			p.root.Name, field.Path, planned.refusal)
		return
	}
	field.ForceNew = p.replaces(field, planned)
	if field.IsBlock() {
		p.learnFromRemovingBlock(field, shown)
		return
	}
	if field.ForceNew {
		p.checkOtherDirection(field, shown)
	}
	if canHaveDefault(field) && !field.Default.Exists() {
		p.learnFromRemovingArgument(field, shown)
	}
}

func (p *prober) shows(field *schema.Field, c change, planned plan) bool {
	after := lookUp(planned.state, field.Path)
	switch {
	case p.replaces(field, planned):
		return true
	case field.IsBlock():
		return isPresent(after)
	default:
		return after.RawEquals(c.after[field.Path])
	}
}

// replaces also looks for the sets around a field, since the provider's paths end at a set.
func (p *prober) replaces(field *schema.Field, planned plan) bool {
	return slices.ContainsFunc(planned.replaces, func(path string) bool {
		outer := p.root.Find(path)
		isSetAround := outer != nil && outer.Shape == schema.Set && value.Within(field.Path, path)
		return path == field.Path || isSetAround
	})
}

// checkOtherDirection takes ForceNew back where the provider decides by the values.
func (p *prober) checkOtherDirection(field *schema.Field, c change) {
	back := change{before: c.after, after: c.before}
	planned := p.plan(back.before, back.after)
	if planned.refusal == "" && p.shows(field, back, planned) && !p.replaces(field, planned) {
		field.ForceNew = false
		log.Printf("%s.%s forces replacement in one direction only", p.root.Name, field.Path)
	}
}

// learnFromRemovingArgument finds a default that the provider overlooks in a new resource.
func (p *prober) learnFromRemovingArgument(field *schema.Field, c change) {
	from := c.after
	if field.Element == schema.Bool {
		from = c.before // off, so that a default of true shows
	}
	planned := p.plan(from, from.with(settings{field.Path: unset}))
	if planned.refusal != "" {
		return
	}
	left := lookUp(planned.state, field.Path)
	if !left.RawEquals(from[field.Path]) {
		p.setDefault(field, left)
	}
}

// learnFromRemovingBlock finds a computed block that the provider overlooks in a new resource: a plan keeps it
// when the configuration has none. One that is kept only while a flag around it is off is not computed.
func (p *prober) learnFromRemovingBlock(block *schema.Field, c change) {
	if block.Computed || !block.Optional {
		return
	}
	flagsOn := settings{}
	for path := value.Above(block.Path); path != ""; path = value.Above(path) {
		for _, other := range p.root.Find(path).Fields {
			if other.Settable() && other.Element == schema.Bool {
				flagsOn[other.Path] = sample(other, 2)
			}
		}
	}
	for _, step := range []change{
		{filled(p.root, block).with(p.base).with(flagsOn), c.before.with(flagsOn)},
		{c.after, c.before},
	} {
		planned := p.plan(step.before, step.after)
		if planned.refusal == "" {
			kept := lookUp(planned.state, block.Path)
			block.Computed = !kept.IsKnown() || isPresent(kept)
			return
		}
	}
}

// textPairs are for the strings that the provider parses before it compares them.
var textPairs = [][2]string{
	{"1", "2"},
	{"10s", "20s"},
	{"10.1.0.0/24", "10.2.0.0/24"},
	{"2031-01-01T01:00:00Z", "2032-02-02T02:00:00Z"},
	{
		`{"bindings":[{"members":["user:a@example.com"],"role":"roles/viewer"}]}`,
		`{"bindings":[{"members":["user:b@example.com"],"role":"roles/viewer"}]}`,
	},
}

// changesOf returns the changes of a field to try, the likeliest to show first.
func (p *prober) changesOf(field *schema.Field, preconditions settings) []change {
	between := func(before, after cty.Value) change {
		return change{p.holding(field, before, preconditions), p.holding(field, after, preconditions)}
	}
	if field.IsBlock() {
		bare := between(unset, oneItem)
		return []change{bare, {bare.before, filled(p.root, field).with(p.base).with(preconditions)}}
	}
	changes := []change{between(sample(field, 1), sample(field, 2))}
	if field.Element != schema.String {
		return changes
	}
	text := func(s string) cty.Value { return shaped(field, cty.StringVal(s)) }
	for i := 1; i < min(len(field.Allowed), 4); i++ {
		changes = append(changes, between(text(field.Allowed[i-1]), text(field.Allowed[i])))
	}
	if len(preconditions) == 0 {
		for _, pair := range textPairs {
			changes = append(changes, between(text(pair[0]), text(pair[1])))
		}
	}
	return changes
}
