// Package advicetest has what the tests of suggested code share, in packages and end to end.
package advicetest

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/normalize"
	"driftscan/internal/review/advice"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// MadeUp is the value of each string that has no list of allowed values.
const MadeUp = "made-up"

// Snippets yields, once each, the code that is suggested when any one attribute or block is set, emptied,
// secret, or has a value that the provider refuses. Each comes with the path of what changed.
func Snippets(t *catalog.Type, root *schema.Field) iter.Seq2[string, string] {
	return func(yield func(path, code string) bool) {
		seen, wanted := map[string]bool{}, true
		root.Walk(func(field *schema.Field) bool {
			isCompared := field.Settable() && field.Path != "id" && t.Schema().Has(field.Path)
			if !wanted || !isCompared {
				return false
			}
			for _, result := range results(t, root, field) {
				for _, step := range (advice.Advisor{}).Steps(&scan.Result{Result: result}) {
					if wanted && step.Command == "" && !seen[step.HCL] {
						seen[step.HCL] = true
						wanted = yield(field.Path, step.HCL)
					}
				}
			}
			return true
		})
	}
}

func results(t *catalog.Type, root, field *schema.Field) []*drift.Result {
	set, null := sample(field), value.NewNull()
	path, blocks := pathTo(t, root, field)
	if field.IsBlock() {
		set = set.First()
	} else if field.Shape == schema.Map {
		set = set.Get("key")
	}
	changes := []normalize.Pair{{Want: null, Got: set}, {Want: set, Got: null}}
	if field.IsBlock() {
		changes = append(changes, normalize.Pair{Want: null, Got: value.NewObject()})
	} else if len(field.Allowed) > 0 {
		changes = append(changes, normalize.Pair{Want: set, Got: shaped(field, value.NewString("NOT_YET_INVENTED"))})
	}
	var found []*drift.Result
	fills := []func(*schema.Field) value.Value{surroundingItem, emptyItem, noItem}
	if len(blocks) == 0 {
		fills = fills[:1] // there is nothing to fill
	}
	for _, fill := range fills {
		var within []normalize.Pair
		for _, block := range blocks {
			item := fill(block)
			within = append(within, normalize.Pair{Want: item, Got: item})
		}
		result := func(values normalize.Pair, sensitive ...string) *drift.Result {
			difference := drift.Difference{Path: path, Field: t.Schema().Find(field.Path), Pair: values}
			return &drift.Result{
				Status:          drift.Changed,
				ID:              catalog.ID{Type: t},
				Writers:         schema.Writers{root},
				Changes:         []drift.Change{{Difference: difference, Within: within}},
				MarkedSensitive: sensitive,
			}
		}
		for _, values := range changes {
			found = append(found, result(values))
		}
		found = append(found, result(changes[0], field.Path))
	}
	return found
}

// pathTo returns a path to the field as a comparison would spell it, and the blocks on the way.
func pathTo(t *catalog.Type, root, field *schema.Field) (value.Path, []*schema.Field) {
	var path value.Path
	var blocks []*schema.Field
	at := root
	for name := range strings.SplitSeq(field.Path, ".") {
		at = at.Find(name)
		step := value.Step{Name: name}
		keyName := t.Attribute(at.Path).Key
		switch {
		case at.Shape == schema.Map:
			step.Key = value.NewString("key")
		case keyName != "":
			step.Key = value.NewString(sample(at.Find(keyName)).Text())
		case at.IsBlock():
			step.Key = value.NewInt(0)
		}
		path, blocks = append(path, step), append(blocks, at)
	}
	return path, slices.Delete(blocks, len(blocks)-1, len(blocks))
}

func noItem(*schema.Field) value.Value    { return value.NewNull() }
func emptyItem(*schema.Field) value.Value { return value.NewObject() }

// fullItem has everything set, so also what is in conflict.
func fullItem(block *schema.Field) value.Value {
	var members []value.Member
	for _, field := range block.Fields {
		if field.Settable() {
			members = append(members, value.Member{Name: field.Name, Value: sample(field)})
		}
	}
	return value.NewObject(members...)
}

// surroundingItem is the part of a fullItem that the provider can demand beside a change.
// The rest never reaches a snippet, and masking it for every change is slow.
func surroundingItem(block *schema.Field) value.Value {
	demanded := slices.Concat(block.OneOf...)
	for _, field := range block.Fields {
		demanded = append(demanded, field.RequiredWith...)
	}
	first := slices.IndexFunc(block.Fields, (*schema.Field).Settable) // so that no item is empty
	var members []value.Member
	for i, field := range block.Fields {
		isNeeded := i == first || field.Required || slices.Contains(demanded, field.Path)
		if !field.Settable() || !isNeeded {
			continue
		}
		member := value.Member{Name: field.Name}
		if field.IsBlock() {
			member.Value = value.NewList(surroundingItem(field))
		} else {
			member.Value = sample(field)
		}
		members = append(members, member)
	}
	return value.NewObject(members...)
}

func sample(field *schema.Field) value.Value {
	switch {
	case field.IsBlock():
		return value.NewList(fullItem(field))
	case field.Element == schema.Bool:
		return shaped(field, value.NewBool(true))
	case field.Element == schema.Number:
		return shaped(field, value.NewInt(1))
	case len(field.Allowed) > 0:
		return shaped(field, value.NewString(field.Allowed[0]))
	default:
		return shaped(field, value.NewString(MadeUp))
	}
}

func shaped(field *schema.Field, v value.Value) value.Value {
	switch field.Shape {
	case schema.Scalar:
		return v
	case schema.Map:
		return value.NewObject(value.Member{Name: "key", Value: v})
	default:
		return value.NewList(v)
	}
}

// InResource returns a resource block with the code in it.
func InResource(t *catalog.Type, name, code string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", t, name, code)
}
