package plugin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/live/plugin/tfplugin5"
	"driftscan/internal/types/schema"
)

// Schema is that of a resource type, or of the provider's own block.
type Schema struct {
	Name string
	// Version is what a state records as schema_version.
	Version int
	// Type is that of its values.
	Type cty.Type

	block block
}

type block struct {
	attributes map[string]attribute
	blocks     map[string]nestedBlock
	deprecated bool
}

type nestedBlock struct {
	block
	shape              schema.Shape
	minItems, maxItems int
}

type attribute struct {
	valueType                                                      cty.Type
	required, optional, computed, sensitive, deprecated, writeOnly bool
}

// shapes has the protocol's nesting modes.
var shapes = map[int]schema.Shape{
	tfplugin5.NestingSingle: schema.Object,
	tfplugin5.NestingList:   schema.List,
	tfplugin5.NestingSet:    schema.Set,
	tfplugin5.NestingMap:    schema.Map,
	tfplugin5.NestingGroup:  schema.Object,
}

func decodeSchema(name string, m message) (*Schema, error) {
	root, err := decodeBlock(m.first(tfplugin5.SchemaBlock))
	if err != nil {
		return nil, fmt.Errorf("the provider's schema of %s: %w", name, err)
	}
	return &Schema{Name: name, Version: m.number(tfplugin5.SchemaVersion), Type: root.impliedType(), block: root}, nil
}

// decodeType makes an error of cty's panic at a malformed type, such as one whose optional attribute does not exist.
func decodeType(encoded []byte, into *cty.Type) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a type is malformed: %v", cause)
		}
	}()
	return into.UnmarshalJSON(encoded)
}

func decodeBlock(m message) (block, error) {
	b := block{attributes: map[string]attribute{}, blocks: map[string]nestedBlock{}}
	b.deprecated = m.flag(tfplugin5.BlockDeprecated)
	for _, encoded := range m.all(tfplugin5.BlockAttributes) {
		a := attribute{
			required:   encoded.flag(tfplugin5.AttributeRequired),
			optional:   encoded.flag(tfplugin5.AttributeOptional),
			computed:   encoded.flag(tfplugin5.AttributeComputed),
			sensitive:  encoded.flag(tfplugin5.AttributeSensitive),
			deprecated: encoded.flag(tfplugin5.AttributeDeprecated),
			writeOnly:  encoded.flag(tfplugin5.AttributeWriteOnly),
		}
		if err := decodeType(encoded.first(tfplugin5.AttributeType), &a.valueType); err != nil {
			return block{}, err
		}
		b.attributes[encoded.text(tfplugin5.AttributeName)] = a
	}
	for _, encoded := range m.all(tfplugin5.BlockNested) {
		inner, err := decodeBlock(encoded.first(tfplugin5.NestedBlock))
		if err != nil {
			return block{}, err
		}
		b.blocks[encoded.text(tfplugin5.NestedName)] = nestedBlock{
			block:    inner,
			shape:    shapes[encoded.number(tfplugin5.NestedNesting)],
			minItems: encoded.number(tfplugin5.NestedMinItems),
			maxItems: encoded.number(tfplugin5.NestedMaxItems),
		}
	}
	return b, nil
}

// Fields returns a new tree of the schema's fields. It lacks what the provider shows only when it validates or plans.
func (s *Schema) Fields() *schema.Field {
	fields := slices.DeleteFunc(s.block.fields(), func(field *schema.Field) bool { return field.Name == "timeouts" })
	root := &schema.Field{Name: s.Name, Element: schema.Block, Fields: fields}
	root.SetPaths()
	return root
}

func (b block) fields() []*schema.Field {
	var fields []*schema.Field
	for name, a := range b.attributes {
		fields = append(fields, a.field(name))
	}
	for name, nested := range b.blocks {
		fields = append(fields, nested.field(name))
	}
	slices.SortFunc(fields, func(a, b *schema.Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}

func (n nestedBlock) field(name string) *schema.Field {
	field := &schema.Field{
		Name: name, Element: schema.Block, Shape: n.shape, Fields: n.fields(),
		Required: n.minItems > 0, Optional: n.minItems == 0, Deprecated: n.deprecated,
	}
	field.Single = n.maxItems == 1 || field.Shape == schema.Object
	if n.minItems > 1 {
		field.MinItems = n.minItems
	}
	if n.maxItems > 1 {
		field.MaxItems = n.maxItems
	}
	return field
}

func (a attribute) field(name string) *schema.Field {
	field := &schema.Field{
		Name: name, Required: a.required, Optional: a.optional, Computed: a.computed,
		Sensitive: a.sensitive, Deprecated: a.deprecated, WriteOnly: a.writeOnly,
	}
	element := a.valueType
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
	default:
		// A list or set of objects takes block syntax too.
		field.Element, field.Assigned = schema.Block, field.Shape == schema.Object || field.Shape == schema.Map
		field.Fields = membersOf(element, field.Settable())
	}
	return field
}

// membersOf returns the fields of an object type, which does not say which of them are required.
func membersOf(t cty.Type, settable bool) []*schema.Field {
	members := block{attributes: map[string]attribute{}}
	for name, memberType := range t.AttributeTypes() {
		members.attributes[name] = attribute{valueType: memberType, optional: settable, computed: !settable}
	}
	return members.fields()
}

func (b block) impliedType() cty.Type {
	types := map[string]cty.Type{}
	for name, a := range b.attributes {
		types[name] = a.valueType
	}
	for name, nested := range b.blocks {
		item := nested.impliedType()
		switch nested.shape {
		case schema.List:
			types[name] = cty.List(item)
		case schema.Set:
			types[name] = cty.Set(item)
		case schema.Map:
			types[name] = cty.Map(item)
		default:
			types[name] = item
		}
	}
	return cty.Object(types)
}
