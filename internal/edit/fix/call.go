package fix

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/edit/proof"
)

// addCall writes another call of a module, like the last of those that there are. fallback may name it.
func (s source) addCall(growth eval.Growth, inputs value.Value, fallback string) proof.Edit {
	model := growth.Calls[len(growth.Calls)-1]
	if s.syntax != inHCL {
		return nil
	}
	var order, all []element
	for _, call := range growth.Calls {
		if call.DefRange().Filename == s.name {
			order, all = mergedOrder(order, elementsOf(call.Body)), append(all, elementsOf(call.Body)...)
		}
	}
	name, members := callName(model, inputs, fallback), slices.Clone(inputs.Members())
	for _, shared := range growth.Shared {
		members = append(members, value.Member{Name: shared, Value: asWritten})
	}
	body := ""
	for _, member := range sortedLike(members, order) {
		alike := allNamed(all, member.Name)
		if len(alike) > 0 && body != "" && s.hasBlankLineAbove(alike[len(alike)-1].start) {
			body += "\n"
		}
		body += "\n" + member.Name + " = " + s.spellLike(member.Value, alike)
	}
	text := hclwrite.Format([]byte(`module "` + name + `" {` + indented(body, "  ") + "\n}"))
	edit := s.addBlockAfter(model, string(text))
	edit[0].Key = name
	return edit
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// callName follows the model, as from "bucket_logs" with the name "logs" to "bucket_exports".
func callName(model *hclsyntax.Block, inputs value.Value, fallback string) string {
	label, separator := model.Labels[0], "_"
	if strings.Contains(label, "-") {
		separator = "-"
	}
	asName := func(text string) string {
		return strings.Trim(notInName.ReplaceAllString(strings.ToLower(text), separator), separator)
	}
	name := asName(fallback)
	for _, e := range elementsOf(model.Body) {
		old, own := asName(eval.Constant(e.value).Text()), asName(inputs.Get(e.name).Text())
		if old != "" && own != "" && old != own && strings.Contains(label, old) {
			name = strings.Replace(label, old, own, 1)
			break
		}
	}
	if !hclsyntax.ValidIdentifier(name) || name == label {
		return label + separator + name
	}
	return name
}
