package fix

import (
	"slices"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/scan"
	"driftscan/internal/types/schema"
)

// whyCodeIsUnknown says why nothing is known of the code's value for one of the changes, or returns "".
func whyCodeIsUnknown(result *scan.Result, change int) string {
	switch {
	case result.Changes[change].SetBy != "":
		return "it is set by " + result.Changes[change].SetBy + ", a type that driftscan does not edit"
	case result.IsUnexpanded:
		return "the instances of its block could not be evaluated"
	case result.Code == nil:
		return "the code does not have the resource"
	case !result.Code.Changes[change].IsKnown:
		return "the code's value could not be evaluated"
	default:
		return ""
	}
}

// whyNot says why a mismatch is not to be kept, wherever its value stands. It returns "" for one that is.
func (r *drifted) whyNot(m diverge.Mismatch) string {
	result, name := r.Result, m.Path.EntryName()
	switch {
	case !r.options.Chooses(result.Address()):
		return "--only leaves it out"
	case result.Code.IsRenamed:
		return "the code names another resource than the state has"
	case holdsSecret(result, m.Field, name, m.Got) || holdsSecret(result, m.Field, name, m.Want):
		return "it is or looks like a secret, which is never written into code"
	case m.Risk != "" && !r.options.KeepRisky:
		return "it is risky (" + m.Risk + "): undo it with an apply, or keep it with --keep-risky"
	case !m.Field.Settable():
		return "it comes from the provider's default_labels, which all resources share"
	default:
		return r.whyNoCode(m)
	}
}

// holdsSecret is narrower than what reports mask: a plain environment variable is written, as generate writes it.
func holdsSecret(result *scan.Result, field *schema.Field, name string, v value.Value) bool {
	if v.IsEmpty() {
		return false
	}
	attribute := result.ID.Type.Attribute(field.Path)
	holdsField := func(path string) bool { return value.Within(field.Path, path) }
	isMarked := slices.ContainsFunc(result.MarkedSensitive, holdsField)
	if field.Sensitive || isMarked || attribute.Masked && !attribute.MayHoldSecret {
		return true
	}
	if slices.ContainsFunc(v.Items(), func(item value.Value) bool { return holdsSecret(result, field, name, item) }) {
		return true
	}
	for _, member := range v.Members() {
		inner, innerName := field, member.Name
		if field.IsBlock() {
			inner, innerName = field.Find(member.Name), attribute.ItemKey(v)
		}
		if inner != nil && inner.Settable() && holdsSecret(result, inner, innerName, member.Value) {
			return true
		}
	}
	if v.Kind() == value.String && attribute.MayHoldSecret {
		_, found := secret.InSetting(name, v.Text())
		return found
	}
	return secret.Evident(v.Text())
}
