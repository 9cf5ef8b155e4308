// Package readers lists live API objects, and flattens them into the provider's schema shape.
//
// Each family has a file that registers how its objects are listed, and a table of the attributes
// that are not simply the API's camelCase field in snake_case.
package readers

import (
	"slices"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// Object is one live resource.
type Object struct {
	ID resource.ID
	// Data is its API object. A pool's also has the sizes that readers found for it.
	Data value.Value
	// Unreadable says why Data cannot be flattened, if it exists but we do not have its settings.
	Unreadable string

	parent *Object
}

// reader is all that this package knows of one resource type.
type reader struct {
	// list is nil for a type that comes inside its parent, in the API field named by within.
	list   *listing
	within string

	fields   table
	variants []variant
	// keepsEmptyBlocks is set where the provider makes a block of an API object that is {}.
	keepsEmptyBlocks bool

	// labels is the API field that has the resource's labels, if it can have any.
	labels string
	// status is the API field that has its health, and healthy the values not worth a note.
	status  string
	healthy []string
	// updated is the API field that changes whenever the resource does.
	updated string
	// owner names the controller that made the object, or returns "".
	owner func(Object) string
}

var registered = map[resource.Type]*reader{}

// Labels returns the object's labels.
func (o Object) Labels() value.Value {
	if field := registered[o.ID.Type].labels; field != "" {
		return o.Data.Get(field)
	}
	return value.Value{}
}

// Trouble returns the object's status if it is not a steady one, such as PROVISIONING or ERROR.
func (o Object) Trouble() string {
	r := registered[o.ID.Type]
	if status := o.Data.Get(r.status).Text(); !slices.Contains(r.healthy, status) {
		return status
	}
	return ""
}

// UpdateTime returns when the object last changed, for the types whose API says.
func (o Object) UpdateTime() string {
	return o.Data.Get(registered[o.ID.Type].updated).Clone().Text()
}

// Owner names the controller that made the object and will keep changing it, or returns "".
func (o Object) Owner() string {
	if o.parent != nil {
		return o.parent.Owner()
	}
	if ownerOf := registered[o.ID.Type].owner; ownerOf != nil {
		return ownerOf(o)
	}
	return ""
}

// Parent returns the cluster of a pool or the router of a NAT, or nil.
func (o Object) Parent() *Object { return o.parent }

// MadeByTerraform reports whether the object has the label that the provider adds on creation.
func (o Object) MadeByTerraform() bool {
	return o.Labels().Get("goog-terraform-provisioned").Text() == "true"
}
