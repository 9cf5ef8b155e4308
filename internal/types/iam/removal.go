package iam

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// removal returns the arguments with which gcloud takes back one grant and no other, or nil if it has none.
func (f family) removal(o catalog.Object) []string {
	policy, g := f.holder.Policy, grantIn(o.Data)
	isConditional := !g.condition.IsEmpty()
	if isConditional && policy.GcloudLacksConditions {
		return nil
	}
	var args []string
	for word := range strings.FieldsSeq(strings.Replace(policy.Gcloud, "VERB", "remove-iam-policy-binding", 1)) {
		args = append(args, o.ID.ParentID().Fill(word))
	}
	args = append(args, "--member="+g.member, "--role="+g.role)
	switch {
	case isConditional:
		return append(args, "--condition="+conditionFlag(g.condition))
	case policy.GcloudLacksConditions:
		return args
	default: // without it, gcloud asks which binding is meant if the policy has any condition
		return append(args, "--condition=None")
	}
}

// conditionFlag writes a condition as gcloud takes a dictionary.
// If it has a comma, a ^DELIMITER^ in front names another.
func conditionFlag(condition value.Value) string {
	var entries []string
	for _, name := range []string{"expression", "title", "description"} {
		if text := condition.Get(name).Text(); text != "" {
			entries = append(entries, name+"="+text)
		}
	}
	isUsed := func(delimiter string) bool {
		return slices.ContainsFunc(entries, func(entry string) bool { return strings.Contains(entry, delimiter) })
	}
	if !isUsed(",") {
		return strings.Join(entries, ",")
	}
	delimiter := "~|"
	for isUsed(delimiter) {
		delimiter = "~" + delimiter
	}
	return "^" + delimiter + "^" + strings.Join(entries, delimiter)
}
