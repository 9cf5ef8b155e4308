package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/types/schema"
)

// spell writes a value in the file's syntax. refer may be nil.
func (s source) spell(v value.Value, refer referenceFor, onSeveralLines bool) string {
	var parts []string
	for _, item := range v.Items() {
		parts = append(parts, s.spell(item, refer, false))
	}
	for _, member := range v.Members() {
		parts = append(parts, s.entry(member.Name, s.spell(member.Value, refer, onSeveralLines)))
	}
	onSeveralLines = onSeveralLines && s.syntax == inHCL && len(parts) > 0
	switch {
	case v.Kind() == value.String:
		return s.quote(v.Text(), refer)
	case v.Kind() == value.List && onSeveralLines:
		return indented("[\n"+strings.Join(parts, ",\n"), "  ") + ",\n]"
	case v.Kind() == value.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Kind() == value.Object && onSeveralLines:
		return indented("{\n"+strings.Join(parts, "\n"), "  ") + "\n}"
	case v.Kind() == value.Object && len(parts) > 0:
		return "{ " + strings.Join(parts, ", ") + " }"
	default:
		return v.String()
	}
}

func (s source) quote(text string, refer referenceFor) string {
	reference := ""
	if refer != nil {
		reference = refer(text)
	}
	isCodeInJSON := strings.HasSuffix(s.name, ".tf.json") || strings.HasSuffix(s.name, ".tofu.json")
	switch {
	case s.syntax == inHCL && reference != "":
		return reference
	case s.syntax == inHCL:
		return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
	case isCodeInJSON && reference != "":
		text = "${" + reference + "}"
	case isCodeInJSON:
		text = tfconfig.EscapeTemplate(text)
	case s.syntax == inYAML && !strings.ContainsAny(text, ",[]{}\n"):
		if plain, err := yaml.Marshal(text); err == nil && strings.Count(string(plain), "\n") == 1 {
			return strings.TrimSpace(string(plain))
		}
	}
	return value.NewString(text).String()
}

func (s source) entry(key, spelled string) string {
	switch {
	case s.syntax != inHCL:
		return s.quote(key, nil) + ": " + spelled
	case hclsyntax.ValidIdentifier(key) && key != "for" && key != "null":
		return key + " = " + spelled
	default:
		return s.quote(key, nil) + " = " + spelled
	}
}

// block writes one item, with its arguments before its blocks.
func (s source) block(field *schema.Field, item value.Value, spell speller) string {
	var arguments, blocks []string
	for _, member := range slices.SortedStableFunc(slices.Values(item.Members()), namingFirst) {
		inner := field.Find(member.Name)
		if !inner.IsBlock() || inner.Assigned {
			onSeveralLines := member.Value.Kind() == value.Object
			arguments = append(arguments, s.entry(member.Name, s.spell(member.Value, spell.of(inner), onSeveralLines)))
			continue
		}
		for _, nested := range member.Value.Items() {
			blocks = append(blocks, s.block(inner, nested, spell))
		}
	}
	if len(arguments) > 0 {
		blocks = append([]string{strings.Join(arguments, "\n")}, blocks...)
	}
	if len(blocks) == 0 {
		return field.Name + " {}"
	}
	text := field.Name + indented(" {\n"+strings.Join(blocks, "\n\n"), "  ") + "\n}"
	return string(hclwrite.Format([]byte(text)))
}

// namingFirst puts the argument that says which item it is above the others.
func namingFirst(a, b value.Member) int {
	naming := []string{"log_type", "title", "role", "name"}
	return slices.Index(naming, b.Name) - slices.Index(naming, a.Name)
}
