package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/terraform/schema"
	"driftscan/internal/toolchain"
)

// printedProvider is what `terraform providers schema -json` prints, less the descriptions.
type printedProvider struct {
	Provider  printedNested            `json:"provider"`
	Resources map[string]printedNested `json:"resource_schemas"`
}

type printedNested struct {
	Block    printedBlock `json:"block"`
	Nesting  string       `json:"nesting_mode"`
	MinItems int          `json:"min_items"`
	MaxItems int          `json:"max_items"`
}

type printedBlock struct {
	Attributes map[string]printedAttribute `json:"attributes"`
	Blocks     map[string]printedNested    `json:"block_types"`
	Deprecated bool                        `json:"deprecated"`
}

type printedAttribute struct {
	Type       cty.Type `json:"type"`
	Required   bool     `json:"required"`
	Optional   bool     `json:"optional"`
	Computed   bool     `json:"computed"`
	Sensitive  bool     `json:"sensitive"`
	Deprecated bool     `json:"deprecated"`
	WriteOnly  bool     `json:"write_only"`
	// Nested stands in for Type where each member has flags of its own.
	Nested *printedNestedType `json:"nested_type"`
}

type printedNestedType struct {
	Attributes map[string]printedAttribute `json:"attributes"`
	Nesting    string                      `json:"nesting_mode"`
}

func printedSchemas(terraform *toolchain.Terraform) (printedProvider, error) {
	folder, err := os.MkdirTemp("", "schemadump")
	if err != nil {
		return printedProvider{}, err
	}
	defer os.RemoveAll(folder)
	if err := terraform.InitEmpty(folder); err != nil {
		return printedProvider{}, err
	}
	out, err := terraform.Run(folder, "providers", "schema", "-json")
	if err != nil {
		return printedProvider{}, err
	}
	var printed struct {
		Providers map[string]printedProvider `json:"provider_schemas"`
	}
	if err := json.Unmarshal(out, &printed); err != nil {
		return printedProvider{}, err
	}
	for _, provider := range printed.Providers {
		return provider, nil
	}
	return printedProvider{}, errors.New("terraform printed no schema")
}

func (b printedBlock) resource(name string) *schema.Field {
	fields := slices.DeleteFunc(b.fields(), func(field *schema.Field) bool { return field.Name == "timeouts" })
	root := &schema.Field{Name: name, Element: schema.Block, Fields: fields}
	root.SetPaths()
	return root
}

func (b printedBlock) fields() []*schema.Field {
	var fields []*schema.Field
	for name, attribute := range b.Attributes {
		fields = append(fields, attribute.field(name))
	}
	for name, nested := range b.Blocks {
		fields = append(fields, nested.field(name))
	}
	slices.SortFunc(fields, func(a, b *schema.Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}

func shapeOf(nesting string) schema.Shape {
	if nesting == "single" || nesting == "group" {
		return schema.Object
	}
	return schema.Shape(nesting)
}

func (n printedNested) field(name string) *schema.Field {
	field := &schema.Field{
		Name: name, Element: schema.Block, Shape: shapeOf(n.Nesting), Fields: n.Block.fields(),
		Required: n.MinItems > 0, Optional: n.MinItems == 0, Deprecated: n.Block.Deprecated,
	}
	field.Single = n.MaxItems == 1 || field.Shape == schema.Object
	if n.MinItems > 1 {
		field.MinItems = n.MinItems
	}
	if n.MaxItems > 1 {
		field.MaxItems = n.MaxItems
	}
	return field
}

func (a printedAttribute) field(name string) *schema.Field {
	field := &schema.Field{
		Name: name, Required: a.Required, Optional: a.Optional, Computed: a.Computed,
		Sensitive: a.Sensitive, Deprecated: a.Deprecated, WriteOnly: a.WriteOnly,
	}
	element := a.impliedType()
	if element.IsCollectionType() {
		shape, _, _ := strings.Cut(element.FriendlyName(), " ")
		field.Shape, element = schema.Shape(shape), element.ElementType()
	} else if element.IsObjectType() {
		field.Shape, field.Single = schema.Object, true
	}
	switch {
	case element.IsPrimitiveType():
		field.Element = schema.Element(element.FriendlyName())
	case !element.IsObjectType():
		field.Element = schema.Other
	case a.Nested != nil:
		field.Element, field.Assigned = schema.Block, true
		field.Fields = printedBlock{Attributes: a.Nested.Attributes}.fields()
	default:
		// A list or set of objects takes block syntax too.
		field.Element, field.Assigned = schema.Block, field.Shape == schema.Object || field.Shape == schema.Map
		field.Fields = membersOf(element, field.Settable())
	}
	return field
}

// membersOf returns the fields of an object type, which does not say which of them are required.
func membersOf(t cty.Type, settable bool) []*schema.Field {
	members := printedBlock{Attributes: map[string]printedAttribute{}}
	for name, memberType := range t.AttributeTypes() {
		members.Attributes[name] = printedAttribute{Type: memberType, Optional: settable, Computed: !settable}
	}
	return members.fields()
}

func (a printedAttribute) impliedType() cty.Type {
	if a.Nested == nil {
		return a.Type
	}
	return nestedType(a.Nested.Nesting, printedBlock{Attributes: a.Nested.Attributes}.impliedType())
}

func (b printedBlock) impliedType() cty.Type {
	types := map[string]cty.Type{}
	for name, attribute := range b.Attributes {
		types[name] = attribute.impliedType()
	}
	for name, nested := range b.Blocks {
		types[name] = nestedType(nested.Nesting, nested.Block.impliedType())
	}
	return cty.Object(types)
}

func nestedType(nesting string, item cty.Type) cty.Type {
	switch shapeOf(nesting) {
	case schema.List:
		return cty.List(item)
	case schema.Set:
		return cty.Set(item)
	case schema.Map:
		return cty.Map(item)
	default:
		return item
	}
}
