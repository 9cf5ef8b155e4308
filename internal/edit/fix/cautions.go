package fix

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/scan"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// A live value is not always valid code. The type's definition says so for generate, and so for fix.

// cautions are what a definition says against writing a resource's live values.
type cautions struct {
	// unplannable is set only if it was not so for the state's values.
	unplannable string
	ignored     []catalog.Remark
}

func cautionsOf(r *scan.Result) *cautions {
	tidied := func(values value.Value) *catalog.Draft {
		d := &catalog.Draft{Object: catalog.Object{ID: r.ID}, Values: values}
		d.Provider, d.Schema = schema.Newest(), r.Writer()
		if r.ID.Type.Code.Tidy != nil {
			r.ID.Type.Code.Tidy(d)
		}
		return d
	}
	live := tidied(r.Values.Got)
	if live.Unplannable != "" && live.Unplannable == tidied(r.Values.Want).Unplannable {
		live.Unplannable = ""
	}
	return &cautions{live.Unplannable, live.Ignored}
}

// whyNoCode says why no code can have a mismatch's live value, or returns "".
func (r *drifted) whyNoCode(m diverge.Mismatch) string {
	if r.cautions == nil {
		r.cautions = cautionsOf(r.Result)
	}
	i := slices.IndexFunc(r.cautions.ignored, func(remark catalog.Remark) bool {
		coversKey := remark.Key == "" || remark.Key == m.Path.Last().Key.Text()
		return coversKey && value.Within(m.Field.Path, remark.Path)
	})
	isWhole := !m.Field.IsBlock() && !m.Path.Last().Key.Exists()
	switch {
	case r.cautions.unplannable != "":
		return "the provider could not plan the live values: " + r.cautions.unplannable
	case i >= 0 && !m.Got.IsEmpty():
		return "no code can hold the live value. " + strings.TrimSuffix(r.cautions.ignored[i].Text, ".")
	case isWhole && !m.Got.IsEmpty() && !r.ID.Type.Accepts(m.Field, m.Got):
		return "the provider does not accept the live value in code"
	default:
		return r.whyNoZero(m)
	}
}

// whyNoZero is for a number that the provider sends as 0 only with a flag beside it. The state cannot have the
// flag without an apply, and with the flag a number that is left out is sent as 0 too.
func (r *drifted) whyNoZero(m diverge.Mismatch) string {
	root := r.Writer()
	name := zeroWithFlag(root, m.Field, m.Got)
	isFlagged := r.Code.Arguments.Contains(func(item value.Value) bool { return item.Get(flagOf(m.Field)).True() })
	switch {
	case name != "":
		const why = "the provider takes %s = 0 for none: write it with send_%[1]s_if_zero = true, and apply"
		return fmt.Sprintf(why, name)
	case m.Got.IsEmpty() && isFlagged:
		return "without " + m.Field.Name + ", " + flagOf(m.Field) + " would send 0: take out both, and apply"
	default:
		return ""
	}
}

func flagOf(field *schema.Field) string { return "send_" + field.Name + "_if_zero" }

// zeroWithFlag returns the name of such a number that is 0 in a field's value, or "".
func zeroWithFlag(root, field *schema.Field, v value.Value) string {
	if !field.IsBlock() {
		if v.Text() == "0" && root.Has(value.Below(value.Above(field.Path), flagOf(field))) {
			return field.Name
		}
		return ""
	}
	for _, item := range append(slices.Clone(v.Items()), v) {
		for _, inner := range field.Fields {
			if name := zeroWithFlag(root, inner, item.Get(inner.Name)); name != "" {
				return name
			}
		}
	}
	return ""
}
