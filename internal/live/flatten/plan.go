package flatten

import (
	"cmp"
	"sync"

	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/schema"
)

// Step says how one field of a schema is read. Its settings are those of a catalog.Attribute, with From filled in.
type Step struct {
	Field                           *schema.Field
	From, KeptWithout, Never, Holds string
	Convert                         convert.Func
	EvenEmpty, IsIdentity           bool
	// Inner has the steps for a block's fields.
	Inner []Step
}

type planKey struct {
	resourceType *catalog.Type
	// variants has a bit for each of the type's variants that applies.
	variants uint
}

var plans sync.Map // planKey -> []Step

// Plan returns the steps that read a type as a provider of that dialect does. The caller must not change them.
func Plan(t *catalog.Type, dialect Dialect) []Step {
	key := planKey{resourceType: t}
	for i, variant := range t.Variants {
		if !dialect(variant.Before) {
			key.variants |= 1 << i
		}
	}
	if plan, ok := plans.Load(key); ok {
		return plan.([]Step)
	}
	var overrides catalog.Attributes
	for _, variant := range t.Variants {
		if !dialect(variant.Before) {
			overrides = overrides.With(variant.Attributes)
		}
	}
	plan := compile(t, t.Schema(), overrides)
	plans.Store(key, plan)
	return plan
}

func compile(t *catalog.Type, block *schema.Field, overrides catalog.Attributes) []Step {
	steps := make([]Step, len(block.Fields))
	for i, field := range block.Fields {
		attribute, overridden := overrides[field.Path]
		if !overridden {
			attribute = *t.Attribute(field.Path)
		}
		steps[i] = Step{
			Field:       field,
			From:        cmp.Or(attribute.From, catalog.CamelCase(field.Name)),
			KeptWithout: attribute.KeptWithout,
			Never:       attribute.Never,
			Holds:       attribute.Holds,
			Convert:     attribute.Convert,
			EvenEmpty:   attribute.EvenEmpty || t.KeepsEmptyBlocks,
			IsIdentity:  t.IsIdentity(field.Path),
			Inner:       compile(t, field, overrides),
		}
	}
	return steps
}
