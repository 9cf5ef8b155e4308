package advicetest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// Validate holds a snippet against what the schema knows of the provider's checks.
// The resource's own required arguments are taken to be in the code that the snippet is merged into.
func Validate(root *schema.Field, code string) error {
	file, problems := hclsyntax.ParseConfig([]byte(code+"\n"), "snippet", hcl.InitialPos)
	if problems.HasErrors() {
		return problems
	}
	v := validator{root: root, set: map[string]bool{}}
	v.body(root, file.Body.(*hclsyntax.Body))
	for path := range v.set {
		for _, other := range root.Find(path).Conflicts {
			if v.set[other] {
				v.fail("%s conflicts with %s", path, other)
			}
		}
	}
	return errors.Join(v.problems...)
}

type validator struct {
	root     *schema.Field
	set      map[string]bool // dotted paths
	problems []error
}

func (v *validator) fail(format string, args ...any) {
	v.problems = append(v.problems, fmt.Errorf(format, args...))
}

func (v *validator) body(block *schema.Field, body *hclsyntax.Body) {
	here := map[string]bool{}
	for name, argument := range body.Attributes {
		field := block.Find(name)
		if field == nil || field.IsBlock() || !field.Settable() {
			v.fail("%s is no argument of %s", name, block.Name)
		} else if v.argument(field, argument.Expr) {
			here[field.Path], v.set[field.Path] = true, true
		}
	}
	for _, inner := range body.Blocks {
		field := block.Find(inner.Type)
		isOneTooMany := field != nil && field.Single && here[field.Path]
		if field == nil || !field.IsBlock() || !field.Settable() || isOneTooMany {
			v.fail("%s takes no such block as this %s", block.Name, inner.Type)
			continue
		}
		here[field.Path], v.set[field.Path] = true, true
		v.body(field, inner.Body)
	}
	if block == v.root {
		return
	}
	for _, field := range block.Fields {
		if field.Required && !here[field.Path] {
			v.fail("%s is required", field.Path)
		}
	}
	for _, group := range block.OneOf {
		if !slices.ContainsFunc(group, func(path string) bool { return here[path] }) {
			v.fail("one of %v is required", group)
		}
	}
}

// argument reports whether the expression sets the field.
func (v *validator) argument(field *schema.Field, expression hcl.Expression) bool {
	given, problems := expression.Value(nil)
	if problems.HasErrors() {
		v.fail("%s: %w", field.Path, problems)
		return true
	}
	if given.IsNull() {
		if field.Required {
			v.fail("%s must not be null", field.Path)
		}
		return false
	}
	encoded, err := ctyjson.Marshal(given, given.Type())
	if err != nil || !field.Accepts(value.MustParse(string(encoded))) {
		v.fail("%s does not accept %s", field.Path, encoded)
	}
	return true
}
