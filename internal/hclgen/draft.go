package hclgen

import (
	"fmt"
	"strconv"

	"driftscan/internal/base/value"
	"driftscan/internal/live/flatten"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// draft is one resource on its way to code.
type draft struct {
	catalog.Draft
	// name is that of its block.
	name string
	// live is all that the provider reads of it, computed attributes too.
	live     value.Value
	importID string
	// risk is that of a grant.
	risk string
	// unmasked is set once the code passes a secret through nonsensitive().
	unmasked bool
}

func newDraft(o catalog.Object, name string, provider schema.Provider) *draft {
	t := o.ID.Type
	d := &draft{name: name, Draft: catalog.Draft{Object: o, Provider: provider, Schema: provider.Schema(t.Name)}}
	d.live = flatten.Object(o, d.Schema.Has)
	d.Values, d.importID = d.live, ImportID(o.ID, provider)
	if t.IsGrant() {
		d.markRisk(t.RiskOfNew(d.live))
	}
	// A provider with default labels adds this one by itself, and one with no labels at all cannot.
	isLabelNotForCode := d.Schema.Has("terraform_labels") || !d.Schema.Has(t.Labels)
	if t.DefaultLabels && isLabelNotForCode {
		d.DropKeys(t.Labels, func(key string) bool { return key == catalog.AttributionLabel })
	}
	if t.Code.Tidy != nil {
		t.Code.Tidy(&d.Draft)
	}
	d.remarkOnNewerSettings(t.Schema(), d.Values)
	chooser := Chooser{Type: t, Schema: d.Schema, isForImport: true}
	d.Values = chooser.Arguments(d.Schema, d.Values)
	for _, omitted := range chooser.omissions {
		if omitted.showsInPlan {
			d.Ignore(omitted.path, omitted.why)
		}
	}
	if t.Code.Settle != nil {
		t.Code.Settle(&d.Draft)
	}
	d.checkRequired()
	return d
}

func (d *draft) markRisk(risk string) {
	if d.risk = risk; risk != "" {
		text := "Risky: it " + risk + ". Check that this is meant before you adopt it."
		d.Remarks = append(d.Remarks, catalog.Remark{Text: text, Routine: true})
	}
}

// checkRequired finds a resource that lacks an argument without which the provider refuses it.
func (d *draft) checkRequired() {
	for _, field := range d.Schema.Fields {
		missing := field.Required && !d.At(field.Name).Exists() && !d.ID.Type.IsInID(field.Path)
		if missing && d.Unplannable == "" {
			d.Unplannable = "it requires " + field.Name + ", for which the API reports no value that it accepts"
		}
	}
}

func (d *draft) address() string { return d.ID.Type.Name + "." + d.name }

func (d *draft) attribute(field *schema.Field) *catalog.Attribute {
	return d.ID.Type.Attribute(field.Path)
}

// providerName is the major version, unless a later release of it has more arguments.
func (d *draft) providerName() string {
	if d.Provider.Major == schema.Newest().Major {
		return d.Provider.Release
	}
	return strconv.Itoa(d.Provider.Major)
}

func (d *draft) remarkOnNewerSettings(newest *schema.Field, item value.Value) {
	for _, m := range item.Members() {
		field := newest.Find(m.Name)
		switch {
		case field == nil || d.attribute(field).Retired != "":
		case !d.Schema.Has(field.Path):
			if field.Chosen(m.Value) {
				const remark = "%s is set live, but provider %s has no such argument."
				d.Remark(newest.Path, fmt.Sprintf(remark, field.Name, d.providerName()))
			}
		case field.IsBlock():
			for _, inner := range m.Value.Items() {
				d.remarkOnNewerSettings(field, inner)
			}
		}
	}
}
