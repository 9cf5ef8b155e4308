// Package bigquery defines BigQuery's datasets.
package bigquery

import (
	"cmp"
	"net/url"
	"strings"

	"driftscan/internal/catalog"
	"driftscan/internal/convert"
	"driftscan/internal/normalize"
	"driftscan/internal/services/owners"
	"driftscan/internal/value"
)

var datasets = &catalog.Collection{
	API: &catalog.API{
		Name:             "bigquery.googleapis.com",
		EndpointVariable: "GOOGLE_BIG_QUERY_CUSTOM_ENDPOINT",
		Endpoint:         "https://bigquery.googleapis.com/bigquery/v2/",
		Discovery:        "bigquery/v2",
	},
	Name:        "datasets",
	Permissions: []string{"bigquery.datasets.get"},
	AssetType:   "bigquery.googleapis.com/Dataset",
	Query:       url.Values{"maxResults": {"1000"}},
	ItemName:    func(dataset value.Value) string { return dataset.At("datasetReference.datasetId").Text() },
	Summaries:   true,
}

const datasetPath = "projects/{project}/datasets/{dataset_id}"

var email = catalog.Attribute{Convert: inLowerCase, RefersTo: []string{"google_service_account.email"}}

// Dataset is a BigQuery dataset, with who may use it.
var Dataset = catalog.Definition{
	Name:     "google_bigquery_dataset",
	Identity: catalog.Path(datasetPath),
	Source:   catalog.Listed(datasets, "Dataset"),
	Attributes: catalog.Attributes{
		"delete_contents_on_destroy":  catalog.ProviderOnly,
		"location":                    {Convert: convert.OrText("US")},
		"access.user_by_email":        email,
		"access.group_by_email":       {Convert: inLowerCase},
		"access.dataset.target_types": catalog.Unordered,
		"access.iam_member":           catalog.Refers("google_service_account.member"),
	},
	Labels:        "labels",
	DefaultLabels: true,
	Updated:       "lastModifiedTime",
	Rules: []normalize.Rule{
		normalize.CaseRule("location", "access.user_by_email", "access.group_by_email"),
		{
			Name:  "basic-role",
			Why:   "BigQuery returns its three predefined data roles under their older names.",
			Paths: []string{"access.role"},
			Hides: normalize.EachString(func(a, b string) bool { return basicRole(a) == basicRole(b) }),
			Examples: []normalize.Example{
				{State: `"roles/bigquery.dataViewer"`, Hidden: `"READER"`, Drift: `"WRITER"`},
			},
		},
	},
	Risks: []catalog.Risk{
		grantTo("allUsers", "grants access to everyone"),
		grantTo("allAuthenticatedUsers", "grants access to every Google account"),
	},
	Claimants: []catalog.Claimant{
		claimant("google_bigquery_dataset_access", isEntry),
		claimant("google_bigquery_dataset_iam_member", isGrant),
		claimant("google_bigquery_dataset_iam_binding", hasRole),
		claimant("google_bigquery_dataset_iam_policy", func(_, _ value.Value) bool { return true }),
	},
	Owner: owners.ByName(
		owners.Name{Owner: "Firebase", Pattern: `firebase_(crashlytics|performance|messaging|sessions)`},
		owners.Name{Owner: "Firebase", Pattern: `firebase_imported_segments`},
		owners.Name{Owner: "Google Analytics", Pattern: `analytics_\d{6,}`},
	),
	// BigQuery keeps cached results in datasets that it hides.
	Implicit: func(o catalog.Object) bool { return strings.HasPrefix(o.ID.Name, "_") },
	Code:     catalog.Code{File: "bigquery"},
}

func inLowerCase(address, _ value.Value) value.Value {
	if !address.IsSet() {
		return address
	}
	return value.NewString(strings.ToLower(address.Text()))
}

var basicRoles = map[string]string{
	"roles/bigquery.dataOwner":  "OWNER",
	"roles/bigquery.dataEditor": "WRITER",
	"roles/bigquery.dataViewer": "READER",
}

func basicRole(role string) string { return cmp.Or(basicRoles[role], role) }

func grantTo(everyone, phrase string) catalog.Risk {
	return catalog.Risk{Phrase: phrase, Paths: []string{"access"}, When: func(c catalog.Change) bool {
		return catalog.Gains(c.Pair, everyone)
	}}
}

// claimant is a type whose resources own those entries of a dataset's access that claims accepts.
func claimant(name string, claims func(state, entry value.Value) bool) catalog.Claimant {
	return catalog.Claimant{Name: name, Path: datasetPath, Claim: func(stake catalog.Stake) catalog.Claim {
		isClaimed := func(entry value.Value) bool { return claims(stake.State, entry) }
		return catalog.Claim{Object: stake.ID, Attributes: []string{"access"}, Items: isClaimed}
	}}
}

func hasRole(state, entry value.Value) bool {
	return basicRole(state.Get("role").Text()) == basicRole(entry.Get("role").Text())
}

func isGrant(state, entry value.Value) bool {
	return hasRole(state, entry) && grantee(entry) == withoutKind(state.Get("member").Text())
}

func isEntry(state, entry value.Value) bool {
	sameAuthorized := value.Equal(state.Get("view"), entry.Get("view")) &&
		value.Equal(state.Get("routine"), entry.Get("routine")) &&
		value.Equal(state.Get("dataset"), entry.Get("dataset"))
	return hasRole(state, entry) && grantee(state) == grantee(entry) && sameAuthorized
}

// grantee returns whom an entry is for, whichever of its attributes says so.
func grantee(entry value.Value) string {
	var name string
	for _, attribute := range []string{"user_by_email", "group_by_email", "domain", "special_group", "iam_member"} {
		name = cmp.Or(name, entry.Get(attribute).Text())
	}
	return withoutKind(name)
}

func withoutKind(member string) string {
	return strings.ToLower(member[strings.LastIndexByte(member, ':')+1:])
}
