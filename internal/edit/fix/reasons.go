package fix

import (
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/scan"
)

// The reasons that several kinds of goal give.
const (
	notChosen         = "it was not chosen, or is accepted"
	notExpanded       = "the instances of its block could not be evaluated"
	refusedByProvider = "the provider would refuse the edited code"
)

// whyCodeIsUnknown says why nothing is known of the code's value for one of the changes, or returns "".
func whyCodeIsUnknown(result *scan.Result, change int) string {
	switch {
	case result.Changes[change].SetBy != "":
		return "it is set by " + result.Changes[change].SetBy + ", a type that driftscan does not edit"
	case result.IsUnexpanded:
		return notExpanded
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
	case !r.options.Wants(result):
		return notChosen
	case result.Code.IsRenamed:
		return "the code names another resource than the state has"
	case result.Secrecy().Holds(m.Field, name, m.Got) || result.Secrecy().Holds(m.Field, name, m.Want):
		return "it is or looks like a secret, which is never written into code"
	case m.Risk != "" && !r.options.KeepRisky:
		return "it is risky (" + m.Risk + "): undo it with an apply, or keep it with --keep-risky"
	case !m.Field.Settable():
		return "it comes from the provider's default_labels, which all resources share"
	default:
		return r.whyNoCode(m)
	}
}
