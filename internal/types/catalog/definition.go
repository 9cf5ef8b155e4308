// Package catalog says what a resource type's definition is, and identifies resources. It does no I/O.
//
// The definitions themselves are in the services package. Every other package works from a Catalog,
// and names no type.
package catalog

import (
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
)

// Definition holds all that is particular to one resource type. Only Name, Identity and Source must be set.
type Definition struct {
	// Name is Terraform's, such as google_compute_router.
	Name string
	// Default marks the types that a scan reads without --all.
	Default bool
	// HolderOnly marks a type that is not checked itself, and is defined only for the policy that it holds.
	HolderOnly bool
	// Optional marks a type that --all came to read later. So that an upgrade needs no new permission or snapshot,
	// one that is denied or not covered is only unchecked, unless it was asked for by name.
	Optional bool

	Identity Identity
	Source   Source
	// Needs is another collection, from which the provider fills in some attributes.
	Needs *Dependency
	// Policy is set if the resource has an IAM policy. The types for its grants are derived from it.
	Policy *Policy

	// InGrants is set if the resource can itself be the member or the role of a grant.
	InGrants InGrants

	// Attributes has what there is to say of single attributes. Most need no entry.
	Attributes Attributes
	// Variants change how some attributes are read, for older providers.
	Variants []Variant
	// KeepsEmptyBlocks is set where the provider makes a block of an API object that is {}.
	KeepsEmptyBlocks bool
	// Labels is the attribute that has the resource's labels.
	Labels string
	// DefaultLabels is set if the provider's default_labels apply, so that the schema has terraform_labels.
	DefaultLabels bool
	// Status gives a note to a resource that is not healthy.
	Status Status
	// Updated is the API field that changes whenever the resource does.
	Updated string

	// Prepare brings an old state's shape up to date, and drops what its provider did not read.
	Prepare func(normalize.Pair) normalize.Pair
	// Rules hide the differences that are not drift. The first that applies wins.
	Rules []normalize.Rule
	// Notes tells what the attributes that are not compared show.
	Notes func(normalize.Pair) []string
	// Risks mark the changes that let someone in, or take a protection off.
	Risks []Risk
	// RiskIfMissing is the phrase for a resource that is a protection by being there.
	RiskIfMissing string
	// Shorthand returns another path at which code may set a value, if there is one.
	Shorthand func(value.Path) (value.Path, bool)

	// Claims returns the other live objects that a state's resource of this type stands for.
	Claims func(ManagedResource) []Claim
	// Share takes out of both sides what other resources manage, such as a cluster's separate pools.
	Share func(ManagedResource, normalize.Pair) normalize.Pair
	// Claimants are the types that are not read, but own all or part of an object of this type.
	Claimants []Claimant

	// Owner names who made a live object and will keep changing it, such as "GKE Ingress". It returns "" for none.
	Owner func(Object) string
	// AddedByPeople marks a type whose objects do not have their parent's owner.
	AddedByPeople bool
	// PartOfParent marks a type whose objects are one finding with their parent, if that is unmanaged too.
	PartOfParent bool
	// Implicit reports whether an object comes and goes with its parent. It is never unmanaged, and never generated.
	Implicit func(Object) bool
	// WhyNoEffect says why an object has no effect, or returns "".
	// One that no state has is ignored, and never generated.
	WhyNoEffect func(Object) string
	// NeverUnmanaged marks a type of which it is no finding that no state has one. generate still writes it.
	NeverUnmanaged bool

	// Removal returns the arguments with which gcloud removes an object, for a type that may let someone in.
	Removal func(Object) []string

	Audit Audit
	Code  Code
}

// Status says where an API object has its health.
type Status struct {
	Field string
	// Steady has the values that are not worth a note.
	Steady []string
}

// Code says how the type's resources are written as Terraform code.
type Code struct {
	// File is the name of the file that they go in, without ".tf".
	File string
	// Label returns what to name a resource's block after, where its own name will not do.
	Label func(Object) string
	// Distinction returns what to add to a label that other resources in the same place have too.
	Distinction func(Object) string
	// NamedBy is the argument that people know a resource by, where that is not in its id. It is written first.
	NamedBy string
	// OlderImport is the template for the import id before provider 7, where that differs from the Identity's.
	OlderImport string
	// NoImport says why the provider cannot import the type, for which no code is then written.
	NoImport string
	// NeedsProviderProject is set if the provider reads the type only when it has a default project.
	NeedsProviderProject bool
	// Tidy takes out what must not be pinned or is said twice, before the schema decides on the rest.
	Tidy func(*Draft)
	// Settle has the last word, once it is known which arguments are written.
	Settle func(*Draft)
}

// Policy says where a resource's IAM policy is, and how the provider's _iam_ types name the resource.
type Policy struct {
	// Attribute names the resource in those types.
	Attribute string
	// ByWholeName is set if that attribute takes the identity's whole Path, and not just the name.
	ByWholeName bool
	// ImportLacksProject is set if those types' import leaves their project empty. Code then gives the whole name.
	ImportLacksProject bool
	// Resource is the template for the first word of a grant's id. It defaults to the identity's Path.
	Resource   string
	Permission string
	// Gcloud is a template for the words of `gcloud ... remove-iam-policy-binding` that name the resource,
	// with VERB in that word's place. GcloudLacksConditions is set if the command has no --condition.
	Gcloud                string
	GcloudLacksConditions bool
	// URL is where to get the policy, as for a Collection. It defaults to "{path}:getIamPolicy".
	URL string
	// ByPost is set if the method is a POST.
	ByPost bool
	// VersionParameter asks for policy version 3 in the query. Without it, a GET has PolicyVersionParameter,
	// and a POST asks in its body.
	VersionParameter string
	// Aliases are other families of _iam_ types for the same policy: each one's Attribute, by its stem.
	Aliases map[string]string
	// Implicit reports whether a grant comes with the resource.
	Implicit func(holder ID, role, member string) bool
	// Owner names who made a grant together with the resource, or returns "".
	Owner func(holder Object, role, member string) string
	// OfContainer marks the policy of a project, a folder or an organization, which all that is below inherits.
	OfContainer bool
	// AuditConfigs derives the _iam_audit_config type too.
	AuditConfigs bool
	// OwnerMayOpen is set if the services that make such resources also open them to everyone.
	OwnerMayOpen bool
}

// PolicyVersionParameter is how most APIs take the version of a policy in a query.
const PolicyVersionParameter = "options.requestedPolicyVersion"

// InGrants has the attribute by which a grant's code refers to the resource as its member, or as its role.
type InGrants struct{ Member, Role string }
