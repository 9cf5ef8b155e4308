package diverge

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/drift"
	"driftscan/internal/types/schema"
)

// OriginOf returns where to make the code say a difference's live value.
// The path's items stand where the code has them.
// If only an installed module or the command line has the value, it is the nearest place on the way there.
func OriginOf(instance *eval.Instance, d drift.Difference) tfconfig.Position {
	position, _ := OriginAndSource(instance, d)
	return position
}

// OriginAndSource is OriginOf, and also names the flag or the environment variable that gives the value, if one does.
func OriginAndSource(instance *eval.Instance, d drift.Difference) (position tfconfig.Position, outside string) {
	if policy := PolicyOf(instance, d.Path); policy != nil {
		instance, d = policy, inPolicy(policy, d)
	}
	inside, rest := instance.Enter(d.Path)
	origins := originsOf(inside, rest, d)
	deepest := slices.IndexFunc(origins, func(at eval.Origin) bool { return !at.IsInstalled })
	if deepest >= 0 {
		outside = origins[deepest].Outside
	}
	for ; inside != nil; inside = inside.Outer {
		origins = append(origins, inside.AsHolder())
	}
	i := slices.IndexFunc(origins, eval.Origin.IsOwn)
	if i >= 0 {
		return origins[i].Position(), outside
	}
	return instance.Position(), outside
}

func originsOf(inside *eval.Block, rest value.Path, d drift.Difference) []eval.Origin {
	if len(rest) == 0 { // a whole item of a block
		if inside.Written.Type == "dynamic" {
			return inside.OriginsOfRemoval()
		}
		return nil
	}
	name := rest[0].Name
	blocks := tfconfig.BlocksNamed(inside.Body, name)
	if len(blocks) > 0 && blocks[len(blocks)-1].Type == "dynamic" {
		return inside.OriginsOfAddition(blocks[len(blocks)-1], rest[0].Key.Text(), d.Got)
	}
	if inside.Body.Attributes[name] == nil {
		return nil
	}
	steps := StepsInside(rest)
	var origins []eval.Origin
	gone, come := ItemsGoneAndCome(d)
	if len(gone) > 0 {
		origins = inside.Origins(name, append(steps, eval.Holding(gone[0])), value.Value{})
	} else if len(come) > 0 {
		origins = inside.Origins(name, append(steps, eval.NewItem()), come[0])
	}
	return slices.Concat(origins, inside.Origins(name, steps, d.Got), inside.Origins(name, nil, value.Value{}))
}

// StepsInside returns the steps inside the argument at which a path starts: a map's key, or the way through blocks
// that the code gives as a list of objects.
func StepsInside(path value.Path) []eval.Step {
	var steps []eval.Step
	for i, step := range path {
		if i > 0 {
			steps = append(steps, eval.Named(step.Name))
		}
		switch {
		case !step.Key.Exists():
		case i == len(path)-1 && step.Key.Kind() == value.String && step.Position == 0:
			steps = append(steps, eval.Named(step.Key.Text()))
		default:
			steps = append(steps, eval.Step{Key: cty.NumberIntVal(int64(step.Position))})
		}
	}
	return slices.Clip(steps)
}

// ItemsGoneAndCome returns what a list or a set of plain values has lost live, and what it has gained.
func ItemsGoneAndCome(d drift.Difference) (gone, come []value.Value) {
	hasItems := d.Field.Shape == schema.List || d.Field.Shape == schema.Set
	if d.Field.IsBlock() || !hasItems {
		return nil, nil
	}
	return lacking(d.Want, d.Got), lacking(d.Got, d.Want)
}

func lacking(list, other value.Value) []value.Value {
	has := map[string]bool{}
	for _, text := range other.Texts() {
		has[resource.Relative(text)] = true
	}
	return list.Filter(func(item value.Value) bool { return !has[resource.Relative(item.Text())] }).Items()
}
