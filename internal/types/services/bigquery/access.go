package bigquery

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

var claimants = []catalog.Claimant{
	claimant("google_bigquery_dataset_access", entriesOfAccess, isNone),
	claimant("google_bigquery_dataset_iam_member", entriesOfGrants, isNone),
	claimant("google_bigquery_dataset_iam_binding", entriesOfGrants, hasRole),
	claimant("google_bigquery_dataset_iam_policy", entriesOfPolicy, isAny),
}

func isNone(_, _ value.Value) bool { return false }

func isAny(_, _ value.Value) bool { return true }

// claimant is a type whose resources each put some entries into a dataset's access, and take out those that
// displaces accepts.
func claimant(
	name string, entriesOf func(state value.Value) []value.Value, displaces func(state, entry value.Value) bool,
) catalog.Claimant {
	return catalog.Claimant{Name: name, Path: datasetPath, Claim: func(managed catalog.ManagedResource) catalog.Claim {
		claim := catalog.Claim{Object: managed.ID, Attributes: []string{"access"}}
		claim.Displaces = func(entry value.Value) bool { return displaces(managed.State, entry) }
		for _, entry := range entriesOf(managed.State) {
			isIt := func(other value.Value) bool { return isSameEntry(entry, other) }
			claim.Wants = append(claim.Wants, catalog.Wanted{Item: entry, Is: isIt})
		}
		claim.Items = func(entry value.Value) bool {
			return slices.ContainsFunc(claim.Wants, func(wanted catalog.Wanted) bool { return wanted.Is(entry) })
		}
		return claim
	}}
}

var (
	grantees = []string{"user_by_email", "group_by_email", "domain", "special_group", "iam_member"}
	// authorized has the parts of the names of the views, routines and datasets that an entry can be for.
	authorized = []string{
		"view.project_id", "view.dataset_id", "view.table_id",
		"routine.project_id", "routine.dataset_id", "routine.routine_id",
		"dataset.dataset.project_id", "dataset.dataset.dataset_id",
	}
)

func entriesOfAccess(state value.Value) []value.Value {
	entry := value.NewObject()
	for _, name := range slices.Concat(grantees, []string{"role", "condition", "view", "routine", "dataset"}) {
		entry = entry.With(name, state.Get(name))
	}
	return []value.Value{entry}
}

// entriesOfGrants reads a member, a binding, or a binding in a policy.
func entriesOfGrants(grants value.Value) []value.Value {
	members := grants.Get("members").Texts()
	if grants.Get("member").IsSet() {
		members = append(members, grants.Get("member").Text())
	}
	condition := grants.Get("condition")
	if condition.Kind() == value.Object {
		condition = value.NewList(condition)
	}
	entries := make([]value.Value, len(members))
	for i, member := range members {
		attribute, name := asGrantee(member)
		entries[i] = value.NewObject().
			With("role", grants.Get("role")).
			With(attribute, value.NewString(name)).
			With("condition", condition)
	}
	return entries
}

func entriesOfPolicy(state value.Value) []value.Value {
	policy, _ := value.Parse([]byte(state.Get("policy_data").Text())) // the provider validates it
	var entries []value.Value
	for _, binding := range policy.Get("bindings").Items() {
		if !binding.Get("condition").IsSet() {
			binding = binding.With("condition", value.NewList())
		}
		entries = append(entries, entriesOfGrants(binding)...)
	}
	return entries
}

// asGrantee returns the attribute in which an entry has a member of a policy, and its value.
func asGrantee(member string) (attribute, name string) {
	kind, name, _ := strings.Cut(member, ":")
	switch kind {
	case "user", "serviceAccount":
		return "user_by_email", name
	case "group":
		return "group_by_email", name
	case "domain":
		return "domain", name
	case "iamMember":
		return "iam_member", name
	case "projectOwners", "projectWriters", "projectReaders", "allAuthenticatedUsers":
		return "special_group", member
	default:
		return "iam_member", member
	}
}

func isSameEntry(wanted, entry value.Value) bool {
	differs := func(path string) bool { return wanted.At(path).Text() != entry.At(path).Text() }
	return hasRole(wanted, entry) && grantee(wanted) == grantee(entry) && !slices.ContainsFunc(authorized, differs)
}

// hasRole compares the conditions too, unless an older provider's state has none.
func hasRole(wanted, entry value.Value) bool {
	const expression = "condition.expression"
	if wanted.Get("condition").Exists() && wanted.At(expression).Text() != entry.At(expression).Text() {
		return false
	}
	return basicRole(wanted.Get("role").Text()) == basicRole(entry.Get("role").Text())
}

// grantee returns whom an entry is for, whichever of its attributes says so.
func grantee(entry value.Value) string {
	var name string
	for _, attribute := range grantees {
		name = cmp.Or(name, entry.Get(attribute).Text())
	}
	return strings.ToLower(name[strings.LastIndexByte(name, ':')+1:])
}
