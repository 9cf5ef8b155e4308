package pluginscan

import (
	"driftscan/internal/live/plugin"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// fieldsOf returns the provider's schema of a type, in the form in which resources are compared.
func (p *provider) fieldsOf(t *catalog.Type, described *plugin.Schema) *schema.Field {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.schemas[t.Name] != nil {
		return p.schemas[t.Name]
	}
	root := described.Fields()
	id := root.Find("id")
	if id != nil && id.Computed {
		id.Optional = false
	}
	root.Walk(func(field *schema.Field) bool {
		isListOrSet := field.Shape == schema.List || field.Shape == schema.Set
		if field.IsBlock() && !isListOrSet {
			makeOpaque(field)
		}
		return true
	})
	t.Learn(root)
	p.schemas[t.Name] = root
	return root
}

// makeOpaque has a block that is no list compared, shown and masked as one value.
func makeOpaque(block *schema.Field) {
	block.Walk(func(inner *schema.Field) bool {
		block.Sensitive = block.Sensitive || inner.Sensitive
		return true
	})
	block.Element, block.Shape, block.Single, block.Fields = schema.Other, schema.Scalar, false, nil
}
