package fix

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/hclgen"
)

// spell writes a value in the file's syntax. refer may be nil. Only HCL is ever put on several lines.
func (s source) spell(v value.Value, refer referenceFor, onSeveralLines bool) string {
	switch {
	case s.syntax != inHCL:
		return s.spellData(v, refer)
	case onSeveralLines:
		return hclgen.Expression(v, hclgen.Spread, refer)
	default:
		return hclgen.Expression(v, hclgen.OneLine, refer)
	}
}

func (s source) entry(key, spelled string) string {
	if s.syntax == inHCL {
		return hclgen.Key(key) + " = " + spelled
	}
	return s.quoteData(key, nil) + ": " + spelled
}

// spellData writes JSON or YAML.
func (s source) spellData(v value.Value, refer referenceFor) string {
	var parts []string
	for _, item := range v.Items() {
		parts = append(parts, s.spellData(item, refer))
	}
	for _, member := range v.Members() {
		parts = append(parts, s.entry(member.Name, s.spellData(member.Value, refer)))
	}
	switch {
	case v.Kind() == value.String:
		return s.quoteData(v.Text(), refer)
	case v.Kind() == value.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case len(parts) > 0:
		return "{ " + strings.Join(parts, ", ") + " }"
	default:
		return v.String()
	}
}

func (s source) quoteData(text string, refer referenceFor) string {
	reference := ""
	if refer != nil {
		reference = refer(text)
	}
	isCodeInJSON := strings.HasSuffix(s.name, ".tf.json") || strings.HasSuffix(s.name, ".tofu.json")
	switch {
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
