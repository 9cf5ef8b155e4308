package drift

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// forcesReplacement reports whether Terraform would replace the resource to bring the state's value back.
// Where the providers that may have written the state disagree, it is safer to warn of a destruction.
func (c *comparison) forcesReplacement(field *schema.Field, values normalize.Pair) bool {
	versions := c.asWritten(field)
	if len(versions) == 0 { // an old state has it under another name
		versions = []*schema.Field{field}
	}
	return slices.ContainsFunc(versions, func(version *schema.Field) bool { return c.replaces(version, values) })
}

// blockForcesReplacement reports whether adding or removing a block is enough for that.
func (c *comparison) blockForcesReplacement(block *schema.Field) bool {
	return slices.ContainsFunc(c.asWritten(block), func(version *schema.Field) bool { return version.ForceNew })
}

// asWritten returns a field as each of the state's possible providers has it, wherever the code may set it.
func (c *comparison) asWritten(field *schema.Field) []*schema.Field {
	paths := []string{field.Path}
	if short, ok := c.ID.Type.ShortPath(c.path); ok {
		paths = append(paths, short.Dotted())
	}
	var versions []*schema.Field
	for _, root := range c.writers() {
		for _, path := range paths {
			version := root.Find(path)
			if version != nil {
				versions = append(versions, version)
			}
		}
	}
	return versions
}

// replaces takes a block's values as one item, which one side lacks.
func (c *comparison) replaces(field *schema.Field, values normalize.Pair) bool {
	decide := c.attribute(field).Replaces
	if decide != nil {
		return decide(catalog.Change{Pair: values, Resource: c.Values})
	}
	if field.ForceNew || !field.IsBlock() {
		return field.ForceNew
	}
	return slices.ContainsFunc(field.Fields, func(inner *schema.Field) bool {
		pair := values.At(inner.Name)
		if value.Equal(pair.Want, pair.Got) {
			return false
		}
		if inner.IsBlock() {
			pair = normalize.Pair{Want: pair.Want.First(), Got: pair.Got.First()}
		}
		return c.replaces(inner, pair)
	})
}
