package fix

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// PatchForReport is Patch without the hunks that show, on any of their lines, what a report masks.
func PatchForReport(outcome *Outcome, types *catalog.Catalog, schemas map[string]*schema.Field, code []*eval.Evaluation) string {
	masked := maskedTexts{}
	for _, kept := range outcome.Kept {
		isMasked := kept.Result.IsSensitive(kept.Field)
		masked.add(kept.Result.ID.Type, kept.Field, kept.Result.MarkedSensitive, kept.Got, isMasked)
	}
	for _, evaluation := range code {
		for _, secretValue := range evaluation.SensitiveVariables() {
			masked.add(nil, nil, nil, secretValue, true)
		}
		for _, instance := range evaluation.Instances {
			t := types.Find(instance.Type)
			if t != nil {
				masked.add(t, cmp.Or(schemas[t.Name], t.Schema()), instance.Sensitive, instance.Arguments, false)
			}
		}
	}
	var patch strings.Builder
	for _, file := range outcome.Files {
		header, hunks, _ := strings.Cut(Patch([]File{file}), "\n@@ ")
		shown := slices.DeleteFunc(strings.Split(strings.TrimSuffix(hunks, "\n"), "\n@@ "), masked.areIn)
		if len(shown) > 0 {
			patch.WriteString(header + "\n@@ " + strings.Join(shown, "\n@@ ") + "\n")
		}
	}
	return patch.String()
}

// maskedTexts are the values that a report must not show, line by line.
type maskedTexts map[string]bool

// add takes those in a value of a field, or all of them if isMasked is set.
func (m maskedTexts) add(t *catalog.Type, field *schema.Field, marked []string, v value.Value, isMasked bool) {
	if !isMasked && field != nil && field.Path != "" {
		isMasked = field.Sensitive || t.Attribute(field.Path).Masked || slices.Contains(marked, field.Path)
	}
	if isMasked {
		for line := range strings.Lines(v.Text()) {
			m[strings.TrimSpace(line)] = true
		}
		delete(m, "")
	}
	for _, item := range v.Items() {
		m.add(t, field, marked, item, isMasked)
	}
	for _, member := range v.Members() {
		inner := field
		if field != nil && field.IsBlock() {
			inner = field.Find(member.Name)
		}
		m.add(t, inner, marked, member.Value, isMasked)
	}
}

// assignment finds NAME = VALUE in any of the syntaxes.
var assignment = regexp.MustCompile(`([\w.-]+)"?\s*[=:]\s*("(?:\\.|[^"\\])*"|[^\s,{}\[\]]+)`)

func (m maskedTexts) areIn(hunk string) bool {
	for _, found := range assignment.FindAllStringSubmatch(hunk, -1) {
		name, text := found[1], strings.Trim(found[2], `"'`)
		isQuoted := text != found[2]
		if m[text] || isQuoted && secret.Likely(name, text) {
			return true
		}
	}
	const shortest = 4 // a shorter value would be found in any text
	for text := range m {
		escaped := strings.Trim(value.NewString(text).String(), `"`)
		if len(text) >= shortest && (strings.Contains(hunk, text) || strings.Contains(hunk, escaped)) {
			return true
		}
	}
	return secret.Evident(hunk)
}
