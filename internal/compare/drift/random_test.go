package drift

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// random makes values in a schema's shape. Each field is left null with the chance given by sparse.
type random struct {
	*rand.Rand
	sparse float64
}

func seeded(seed uint64, sparse float64) random {
	return random{rand.New(rand.NewPCG(seed, 1)), sparse}
}

func (r random) item(block *schema.Field) value.Value {
	var members []value.Member
	for _, field := range block.Fields {
		members = append(members, value.Member{Name: field.Name, Value: r.field(field)})
	}
	return value.NewObject(members...)
}

func (r random) field(field *schema.Field) value.Value {
	one := func() value.Value {
		switch field.Element {
		case schema.Block:
			return r.item(field)
		case schema.Bool:
			return value.NewBool(r.IntN(2) == 0)
		case schema.Number:
			return value.NewInt(1 + r.Int64N(1e9))
		default:
			return value.NewString(fmt.Sprintf("v%d", r.Int64()))
		}
	}
	switch {
	case r.Float64() < r.sparse:
		return value.NewNull()
	case field.Shape == schema.Map:
		return value.NewObject().With("a", one()).With("b", one())
	case field.Shape == schema.Scalar:
		return one()
	case field.Single || strings.Count(field.Path, ".") > 2 && field.IsBlock():
		return value.NewList(one())
	default:
		return value.NewList(one(), one(), one())
	}
}

func (r random) shuffled(block *schema.Field, item value.Value) value.Value {
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		if v.Kind() != value.List {
			continue
		}
		if field.IsBlock() {
			v = v.Map(func(inner value.Value) value.Value { return r.shuffled(field, inner) })
		}
		items := slices.Clone(v.Items())
		if field.Shape == schema.Set {
			r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		}
		item = item.With(field.Name, value.NewList(items...))
	}
	return item
}

func changesOf(t *catalog.Type, state, live value.Value) []Change {
	return Compare(t, normalize.Pair{Want: state, Got: live}, Options{}).Changes
}

func TestAnythingIsInSyncWithItselfInAnyOrderOfItsSets(t *testing.T) {
	for _, resourceType := range servicestest.Catalog.Types() {
		for seed := range uint64(25) {
			r := seeded(seed, 0.2)
			state := r.item(resourceType.Schema())
			changes := changesOf(resourceType, state, state)
			if len(changes) > 0 {
				t.Fatalf("%s, seed %d, against itself: %v", resourceType, seed, changes)
			}
			changes = changesOf(resourceType, state, r.shuffled(resourceType.Schema(), state))
			if len(changes) > 0 {
				t.Fatalf("%s, seed %d, shuffled: %v", resourceType, seed, changes)
			}
		}
	}
}
