package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// prober learns what a printed schema lacks, by having the provider validate and plan.
type prober struct {
	provider *plugin
	root     *schema.Field
	implied  cty.Type
}

// settings maps dotted paths to values. A block's value is cty.True, and gives it one item.
type settings map[string]cty.Value

func (p prober) learn() error {
	err := p.learnRefusals()
	p.root.Walk(func(field *schema.Field) bool {
		// An address can be drained only by a plan that also takes it out of nat_ips.
		if err == nil && field.Settable() && field.Path != "id" && field.Path != "drain_nat_ips" {
			err = p.learnFromPlans(field)
		}
		return field.Settable()
	})
	return err
}

var (
	enumPattern     = regexp.MustCompile(`to be one of \[(.*)\], got`)
	conflictPattern = regexp.MustCompile("\"([\\w.]+)\": (?:conflicts with |only one of `)([\\w.,]+)")
	oneOfPattern    = regexp.MustCompile("\"([\\w.]+)\": one of `([\\w.,]+)` must be specified")
)

func (p prober) learnRefusals() (err error) {
	validate := func(set settings) []refusal {
		refusals, failure := p.provider.validate(p.root.Name, object(p.implied, set))
		if failure != nil {
			err = failure
		}
		return refusals
	}
	p.root.Walk(func(field *schema.Field) bool {
		if !field.Settable() {
			return false
		}
		if field.IsBlock() {
			for _, r := range validate(p.around(field, cty.True)) {
				if match := oneOfPattern.FindStringSubmatch(r.text); match != nil && strings.HasPrefix(unindexed(match[1]), field.Path+".") {
					field.OneOf = [][]string{strings.Split(unindexed(match[2]), ",")}
				}
			}
			return true
		}
		about := func(r refusal) bool { // a path ends at a set, but the text goes on
			return (r.path == field.Path || strings.Contains(unindexed(r.text)+" ", field.Path+" ")) && !oneOfPattern.MatchString(r.text)
		}
		for _, r := range validate(p.around(field, sample(field, 1))) {
			if match := enumPattern.FindStringSubmatch(r.text); match != nil && about(r) && field.Element == schema.String {
				field.Allowed = slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ReplaceAll(match[1], `"`, ""))))
			}
		}
		if field.Shape == schema.Scalar {
			field.RefusesEmpty = slices.ContainsFunc(validate(p.around(field, sample(field, 0))), about)
		}
		return true
	})
	// The provider does not look into a block that is itself in conflict, so each is also tried alone.
	for _, block := range append([]*schema.Field{p.root}, p.root.Fields...) {
		if !block.IsBlock() || block != p.root && !block.Settable() {
			continue
		}
		for _, r := range validate(p.filled(block)) {
			if match := conflictPattern.FindStringSubmatch(r.text); match != nil {
				p.learnConflicts(p.root.Find(unindexed(match[1])), p.filled(block), validate)
			}
		}
	}
	return err
}

// learnConflicts takes away each conflict that the provider names, since it names one at a time.
func (p prober) learnConflicts(field *schema.Field, set settings, validate func(settings) []refusal) {
	for size := 0; size != len(set); {
		size = len(set)
		for _, r := range validate(set) {
			if match := conflictPattern.FindStringSubmatch(r.text); match != nil && unindexed(match[1]) == field.Path {
				for other := range strings.SplitSeq(unindexed(match[2]), ",") {
					if other != field.Path {
						field.Conflicts = append(field.Conflicts, other)
						delete(set, other)
					}
				}
			}
		}
	}
	field.Conflicts = slices.Compact(slices.Sorted(slices.Values(field.Conflicts)))
}

func unindexed(path string) string { return strings.ReplaceAll(path, ".0", "") }

// learnFromPlans finds a default by planning to create without the field, and ForceNew by planning
// to change it. A block is computed if a plan keeps it when the configuration has none.
func (p prober) learnFromPlans(field *schema.Field) error {
	without, before, after := p.around(field, cty.NilVal), p.around(field, sample(field, 1)), p.around(field, sample(field, 2))
	if field.IsBlock() {
		before = without
		removed, err := p.plan(field, p.filled(field), without)
		if err != nil {
			return err
		}
		kept := lookUp(removed.state, field.Path)
		field.Computed = field.Computed || !kept.IsKnown() || !kept.IsNull() && kept.LengthInt() > 0
	} else if field.Optional && field.Shape == schema.Scalar && !field.Computed {
		created, err := p.plan(field, nil, without)
		if err != nil {
			return err
		}
		if planned := lookUp(created.state, field.Path); planned.IsKnown() {
			encoded, _ := ctyjson.Marshal(planned, planned.Type())
			if v := value.MustParse(string(encoded)); !v.IsEmpty() {
				field.Default = v
			}
		}
	}
	changed, err := p.plan(field, before, after)
	field.ForceNew = slices.Contains(changed.replaces, field.Path)
	return err
}

// preconditions are the other settings without which the provider refuses or ignores a field.
var preconditions = map[string]settings{
	"google_container_cluster.cluster_autoscaling":                 {"cluster_autoscaling.auto_provisioning_defaults.upgrade_settings.strategy": cty.StringVal("SURGE")},
	"google_compute_backend_service.log_config.sample_rate":        {"log_config.enable": cty.True},
	"google_compute_region_backend_service.log_config.sample_rate": {"log_config.enable": cty.True},
	"google_compute_router.bgp.advertised_":                        {"bgp.advertise_mode": cty.StringVal("CUSTOM")},
	"google_compute_region_backend_service.backend":                {"load_balancing_scheme": cty.StringVal("INTERNAL_MANAGED")},
}

// plan plans the step from one object to another. Without a prior one, it plans to create.
func (p prober) plan(field *schema.Field, from, to settings) (plan, error) {
	build := func(set settings, id cty.Value) cty.Value {
		if set == nil {
			return cty.NullVal(p.implied)
		}
		set = maps.Clone(set)
		for prefix, needed := range preconditions {
			if strings.HasPrefix(p.root.Name+"."+field.Path, prefix) {
				for path, v := range needed {
					if path != field.Path {
						set[path] = v
					}
				}
			}
		}
		if from != nil {
			set["id"] = id
		}
		return object(p.implied, set)
	}
	id := cty.StringVal("probe")
	result, err := p.provider.plan(p.root.Name, build(from, id), build(to, id), build(to, cty.NilVal))
	if err == nil && len(result.refusals) > 0 {
		err = fmt.Errorf("%s cannot be planned, so add what it needs to preconditions: %s", field.Path, result.refusals[0].text)
	}
	return result, err
}

// around returns the least configuration that holds field: the blocks on its way, and what they require.
func (p prober) around(field *schema.Field, v cty.Value) settings {
	set := settings{}
	p.root.Walk(func(other *schema.Field) bool {
		onTheWay := strings.HasPrefix(field.Path+".", other.Path+".")
		if onTheWay || other.Required {
			set[other.Path] = sample(other, 1)
		}
		return onTheWay || other.Required
	})
	if field != p.root {
		set[field.Path] = v
	}
	return set
}

// filled returns the least configuration in which a block has everything set.
func (p prober) filled(block *schema.Field) settings {
	set := p.around(block, cty.True)
	block.Walk(func(inner *schema.Field) bool {
		if inner.Settable() {
			set[inner.Path] = sample(inner, 2)
		}
		return inner.Settable()
	})
	return set
}

// sample returns the nth value to try for a field. The 0th is its empty value.
func sample(field *schema.Field, n int) cty.Value {
	var v cty.Value
	switch {
	case field.IsBlock():
		return cty.True
	case field.Element == schema.Bool:
		v = cty.BoolVal(n == 2) // turning a setting on; see schema.ForcesReplacement for turning one off
	case field.Element == schema.Number:
		v = cty.NumberIntVal(int64(n))
	case n == 0:
		v = cty.StringVal("")
	default:
		v = cty.StringVal(fmt.Sprintf("projects/probe/regions/us-central1/probes/probe-%d", n))
	}
	switch field.Shape {
	case schema.List:
		return cty.ListVal([]cty.Value{v})
	case schema.Set:
		return cty.SetVal([]cty.Value{v})
	case schema.Map:
		return cty.MapVal(map[string]cty.Value{"probe": v})
	default:
		return v
	}
}

// object builds a value of an object type in which all but the settings is unset.
func object(t cty.Type, set settings) cty.Value { return objectAt("", t, set) }

func objectAt(prefix string, t cty.Type, set settings) cty.Value {
	members := map[string]cty.Value{}
	for name, memberType := range t.AttributeTypes() {
		v := set[prefix+name]
		isBlock := memberType.IsCollectionType() && memberType.ElementType().IsObjectType()
		switch {
		case isBlock && v == cty.NilVal && memberType.IsSetType():
			v = cty.SetValEmpty(memberType.ElementType())
		case isBlock && v == cty.NilVal:
			v = cty.ListValEmpty(memberType.ElementType())
		case isBlock && memberType.IsSetType():
			v = cty.SetVal([]cty.Value{objectAt(prefix+name+".", memberType.ElementType(), set)})
		case isBlock:
			v = cty.ListVal([]cty.Value{objectAt(prefix+name+".", memberType.ElementType(), set)})
		case v == cty.NilVal:
			v = cty.NullVal(memberType)
		}
		members[name] = v
	}
	return cty.ObjectVal(members)
}

// lookUp follows a dotted path through the first item of each block.
func lookUp(v cty.Value, path string) cty.Value {
	for name := range strings.SplitSeq(path, ".") {
		if v.IsKnown() && !v.IsNull() && v.Type().IsCollectionType() && v.LengthInt() > 0 {
			v = v.AsValueSlice()[0]
		}
		if !v.IsKnown() || v.IsNull() || !v.Type().IsObjectType() {
			return cty.NullVal(cty.String)
		}
		v = v.GetAttr(name)
	}
	return v
}
