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

func (b printedBlock) fields() []*schema.Field {
	var fields []*schema.Field
	for name, attribute := range b.Attributes {
		fields = append(fields, attribute.field(name))
	}
	for name, nested := range b.Blocks {
		if nested.Nesting == "single" { // timeouts
			continue
		}
		fields = append(fields, &schema.Field{
			Name: name, Element: schema.Block, Shape: schema.Shape(nested.Nesting), Single: nested.MaxItems == 1,
			Required: nested.MinItems > 0, Optional: nested.MinItems == 0, Deprecated: nested.Block.Deprecated,
			Fields: nested.Block.fields(),
		})
	}
	slices.SortFunc(fields, func(a, b *schema.Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}

func (a printedAttribute) field(name string) *schema.Field {
	field := &schema.Field{Name: name, Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive, Deprecated: a.Deprecated}
	element := a.Type
	if element.IsCollectionType() {
		shape, _, _ := strings.Cut(element.FriendlyName(), " ")
		field.Shape, element = schema.Shape(shape), element.ElementType()
	}
	if !element.IsObjectType() {
		field.Element = schema.Element(element.FriendlyName())
		return field
	}
	// A list of objects takes block syntax too. Its type does not say which members are required.
	members := printedBlock{Attributes: map[string]printedAttribute{}}
	for member, memberType := range element.AttributeTypes() {
		members.Attributes[member] = printedAttribute{Type: memberType, Optional: field.Settable(), Computed: !field.Settable()}
	}
	field.Element, field.Fields = schema.Block, members.fields()
	return field
}

func (b printedBlock) impliedType() cty.Type {
	types := map[string]cty.Type{}
	for name, attribute := range b.Attributes {
		types[name] = attribute.Type
	}
	for name, nested := range b.Blocks {
		switch item := nested.Block.impliedType(); nested.Nesting {
		case "list":
			types[name] = cty.List(item)
		case "set":
			types[name] = cty.Set(item)
		default:
			types[name] = item
		}
	}
	return cty.Object(types)
}
