package catalog

import (
	"slices"

	"driftscan/internal/base/value"
)

// Asset is an API object, or its policy, under its Cloud Asset Inventory type and name. Every source yields these.
type Asset struct {
	Type string
	// Name starts with "projects/".
	Name   string
	Data   value.Value
	Policy value.Value
}

// WhyAbridged is the field that a read adds to an API object of which it has only what the list tells.
const WhyAbridged = "@whyAbridged"

// Object is one live resource.
type Object struct {
	ID ID
	// Data is its API object, with what its type Needs joined in.
	Data value.Value
	// Unreadable says why Data cannot be flattened, if the resource exists but we do not have its settings.
	Unreadable string
	// Parent is the resource that holds it, or nil. It has no Data if only its children were read.
	Parent *Object
	// Containers is set on the Parent of a grant. It has its container, with a project as projects/NUMBER,
	// and those above that, as far as they are known.
	Containers []string
}

// Labels returns the object's labels.
func (o Object) Labels() value.Value {
	if o.ID.Type.labelsField == "" {
		return value.Value{}
	}
	return o.Data.At(o.ID.Type.labelsField)
}

// Label returns the value of one label, or "".
func (o Object) Label(key string) string { return o.Labels().Get(key).Text() }

// Trouble returns the object's status if it is not a steady one, such as PROVISIONING or ERROR.
func (o Object) Trouble() string {
	status := o.ID.Type.Status
	found := o.Data.At(status.Field).Text()
	if slices.Contains(status.Steady, found) {
		return ""
	}
	return found
}

// UpdateTime returns when the object last changed, for the types whose API says.
func (o Object) UpdateTime() string { return o.Data.At(o.ID.Type.Updated).Clone().Text() }

// Owner names who made the object or its parent, and will keep changing it. It returns "" for none.
func (o Object) Owner() string {
	if o.ID.Type.Owner != nil {
		owner := o.ID.Type.Owner(o)
		if owner != "" {
			return owner
		}
	}
	// People do grant roles on what a controller made.
	if o.Parent != nil && !o.ID.Type.IsGrant() && !o.ID.Type.AddedByPeople {
		return o.Parent.Owner()
	}
	return ""
}

// IsImplicit reports whether the object comes and goes with its parent.
func (o Object) IsImplicit() bool { return o.ID.Type.Implicit != nil && o.ID.Type.Implicit(o) }

// AttributionLabel is the label that the provider adds to what it creates.
const AttributionLabel = "goog-terraform-provisioned"

// MadeByTerraform reports whether the object has the AttributionLabel.
func (o Object) MadeByTerraform() bool { return o.Label(AttributionLabel) == "true" }

// Google is the Owner of what every new project gets, such as the default network.
const Google = "Google, which made it with the project"

// WhyNoEffect says why the object has no effect, or returns "".
func (o Object) WhyNoEffect() string {
	if o.ID.Type.WhyNoEffect == nil {
		return ""
	}
	return o.ID.Type.WhyNoEffect(o)
}
