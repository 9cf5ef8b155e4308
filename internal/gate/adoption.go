package gate

import (
	"slices"

	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// provesSaid reports whether a plan shows that the code decides the value at a path. expressions are those of the
// block in the plan's configuration.
//
// A plan agrees with the cloud where the code says the live value. But it also does where the code leaves a
// computed attribute out or sets it to null, and that mends nothing. A plan has only the references of an
// expression, and no trace of a dynamic block, so for a computed attribute only a constant is proof.
func provesSaid(block *schema.Field, expressions value.Value, path value.Path) bool {
	field := block.Find(path[0].Name)
	written := expressions.Get(field.Name)
	if written.Kind() == value.List {
		itemProves := func(item value.Value) bool { return provesSaid(field, item, path[1:]) }
		return len(path) == 1 || slices.ContainsFunc(written.Items(), itemProves)
	}
	return !field.Computed || written.Get("constant_value").IsSet()
}
