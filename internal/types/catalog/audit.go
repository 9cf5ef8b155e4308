package catalog

import "driftscan/internal/base/value"

// Audit says how Cloud Audit Logs record changes to the type. Its zero value goes by the resource's Path alone.
type Audit struct {
	// LoggedAs has the values of the entries' resource.type, which makes the search quicker.
	// Leave it out unless they are known, since with a wrong one the search finds nothing.
	LoggedAs []string
	// NameLabel is the label of the entries' resource that has the resource's name, where their resourceName
	// is not its Path. It needs LoggedAs.
	NameLabel string
	// ParentMethods has the ends of the methods on the parent that change this resource too. None means all.
	ParentMethods []string
	// NameInRequest returns the name of the resource that a call to its parent is about, or "".
	NameInRequest func(method string, request value.Value) string
	// Unchanging has parts of the names of methods that are logged under the resource but leave it as it is,
	// in lower case. The search leaves them out for all types, so no other type's method may have one.
	Unchanging []string
	// PolicyIsAttribute is set if a call that sets the resource's policy changes the resource itself.
	PolicyIsAttribute bool
	// Changes picks the calls that change the resource, among those made to it or to its parent.
	Changes func(id ID, call value.Value) bool
}

// LoggedBy is the Changes of a type whose names have the same form as another service's.
func LoggedBy(service string) func(ID, value.Value) bool {
	return func(_ ID, call value.Value) bool { return call.Get("serviceName").Text() == service }
}
