// Package bigquery defines BigQuery's datasets.
package bigquery

import (
	"cmp"
	"net/url"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/services/owners"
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
	ItemField:   "id",
	ItemQuery:   url.Values{"accessPolicyVersion": {"3"}}, // older versions hide conditions
}

const datasetPath = "projects/{project}/datasets/{dataset_id}"

var inLowerCase = convert.EachText(strings.ToLower)

var email = catalog.Attribute{Convert: inLowerCase, RefersTo: []string{"google_service_account.email"}}

// Dataset is a BigQuery dataset, with who may use it.
var Dataset = catalog.Definition{
	Name:     "google_bigquery_dataset",
	Identity: catalog.Path(datasetPath),
	Source:   catalog.Listed(datasets, "Dataset"),
	Attributes: catalog.Attributes{
		"delete_contents_on_destroy":  catalog.ProviderOnly,
		"location":                    {Convert: convert.OrText("US")},
		"default_collation":           {Planned: noneIfSaidSo},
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
	Claimants: claimants,
	Owner:     datasetOwner,
	// BigQuery keeps cached results in datasets that it hides.
	Implicit: func(o catalog.Object) bool { return strings.HasPrefix(o.ID.Name, "_") },
	Audit:    catalog.Audit{PolicyIsAttribute: true, Unchanging: []string{"jobservice.", "tableservice."}},
	Code:     catalog.Code{File: "bigquery"},
}

var ownerByName = owners.ByName(
	owners.Name{Owner: "Firebase", Pattern: `firebase_(crashlytics|performance|messaging|sessions)`},
	owners.Name{Owner: "Firebase", Pattern: `firebase_imported_segments`},
	owners.Name{Owner: "Google Analytics", Pattern: `analytics_\d{6,}`},
)

// datasetOwner leaves out a dataset that is open to everyone, which no service makes.
func datasetOwner(o catalog.Object) string {
	access := normalize.Pair{Got: o.Data.Get("access")}
	if catalog.Gains(access, "allUsers") || catalog.Gains(access, "allAuthenticatedUsers") {
		return ""
	}
	return ownerByName(o)
}

var basicRoles = map[string]string{
	"roles/bigquery.dataOwner":  "OWNER",
	"roles/bigquery.dataEditor": "WRITER",
	"roles/bigquery.dataViewer": "READER",
}

// basicRole also drops the mark that a conditional role has in the state of a provider that reads no conditions.
func basicRole(role string) string {
	role, _, _ = strings.Cut(role, "_withcond_")
	return cmp.Or(basicRoles[role], role)
}

func grantTo(everyone, phrase string) catalog.Risk {
	return catalog.Risk{Phrase: phrase, Paths: []string{"access"}, When: func(c catalog.Change) bool {
		return catalog.Gains(c.Pair, everyone)
	}}
}

// noneIfSaidSo is for a computed attribute that "" clears.
func noneIfSaidSo(written, _ value.Value) value.Value {
	if written.IsSet() {
		return written
	}
	return value.Value{}
}
