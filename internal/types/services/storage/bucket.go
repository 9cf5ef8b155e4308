// Package storage defines Cloud Storage's buckets.
package storage

import (
	"net/url"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/services/owners"
)

var buckets = &catalog.Collection{
	API: &catalog.API{
		Name:               "storage.googleapis.com",
		EndpointVariable:   "GOOGLE_STORAGE_CUSTOM_ENDPOINT",
		Endpoint:           "https://storage.googleapis.com/storage/v1/",
		Discovery:          "storage/v1",
		ResourcesOutliveIt: true,
	},
	Name:        "buckets",
	Permissions: []string{"storage.buckets.get", "storage.buckets.getIpFilter", "storage.buckets.list"},
	AssetType:   "storage.googleapis.com/Bucket",
	URL:         "b",
	Query:       url.Values{"project": {"{project}"}, "maxResults": {"1000"}},
	Items:       "items",
	Abridged:    "ipFilter", // a list has only its mode
	ItemURL:     "b/{name}",
}

const condition = "lifecycle_rule.condition"

// Bucket is a Cloud Storage bucket.
var Bucket = catalog.Definition{
	Name: "google_storage_bucket",
	Identity: catalog.Identity{
		Path:      "projects/{project}/buckets/{name}",
		Report:    "{project}/{name}",
		Worldwide: true,
	},
	Source: catalog.Listed(buckets, "Bucket"),
	Policy: &catalog.Policy{
		Attribute:        "bucket",
		Resource:         "b/{bucket}",
		Permission:       "storage.buckets.getIamPolicy",
		Gcloud:           "storage buckets VERB gs://{name}",
		URL:              "b/{parent}/iam",
		VersionParameter: "optionsRequestedPolicyVersion",
		Implicit:         isProjectRole,
	},
	Attributes: catalog.Attributes{
		"force_destroy":               catalog.ProviderOnly,
		"enable_object_retention":     {From: "objectRetention.mode", Convert: convert.Equals("Enabled")},
		"requester_pays":              {From: "billing.requesterPays"},
		"uniform_bucket_level_access": {From: "iamConfiguration.uniformBucketLevelAccess.enabled"},
		"public_access_prevention": {
			From:        "iamConfiguration.publicAccessPrevention",
			KeptWithout: "iamConfiguration.publicAccessPrevention",
		},
		"rpo":                        {KeptWithout: "rpo"},
		"hierarchical_namespace":     {Convert: convert.Always, OffIsAbsent: true},
		"logging.log_bucket":         catalog.Refers("google_storage_bucket.name"),
		"retention_policy.is_locked": {Replaces: catalog.CannotBeTurnedOff},

		"cors":                 catalog.Ordered, // the first entry that fits a request answers it
		"cors.method":          catalog.Unordered,
		"cors.origin":          catalog.Unordered,
		"cors.response_header": catalog.Unordered,

		"ip_filter.public_network_source":                        {Convert: convert.DropIfEmpty},
		"ip_filter.public_network_source.allowed_ip_cidr_ranges": catalog.Unordered,
		"ip_filter.vpc_network_sources":                          {Key: "network", Unordered: true},
		"ip_filter.vpc_network_sources.network":                  catalog.Refers("google_compute_network.id"),
		"ip_filter.vpc_network_sources.allowed_ip_cidr_ranges":   catalog.Unordered,

		"lifecycle_rule":                                       {From: "lifecycle.rule", Unordered: true},
		condition + ".age":                                     {Explicit: true},
		condition + ".with_state":                              {From: "isLive", Convert: withState},
		condition + ".matches_prefix":                          catalog.Unordered,
		condition + ".matches_suffix":                          catalog.Unordered,
		condition + ".matches_storage_class":                   catalog.Unordered,
		condition + ".no_age":                                  {Retired: "5.42.0", Never: catalog.ProviderOnly.Never},
		condition + ".send_age_if_zero":                        catalog.ProviderOnly,
		condition + ".send_num_newer_versions_if_zero":         catalog.ProviderOnly,
		condition + ".send_days_since_custom_time_if_zero":     catalog.ProviderOnly,
		condition + ".send_days_since_noncurrent_time_if_zero": catalog.ProviderOnly,
	},
	KeepsEmptyBlocks: true,
	Labels:           "labels",
	DefaultLabels:    true,
	Updated:          "updated",
	Rules:            bucketRules,
	Risks: []catalog.Risk{
		catalog.Protection("public access prevention is off", preventsPublicAccess, "public_access_prevention"),
	},
	Claimants: []catalog.Claimant{
		aclClaimant("google_storage_bucket_acl"),
		aclClaimant("google_storage_bucket_access_control"),
	},
	Owner: owners.ByName(
		owners.Name{Owner: "Cloud Functions", Pattern: `gcf-(v2-)?(sources|uploads)-\d+[-.].+`},
		owners.Name{Owner: "Cloud Build", Pattern: `PROJECT_(` + owners.Region + `_)?cloudbuild`},
		owners.Name{Owner: "Cloud Build", Pattern: `\d+[-.](.+-)?cloudbuild-logs(\.googleusercontent\.com)?`},
		owners.Name{Owner: "Cloud Run", Pattern: `run-sources-PROJECT-` + owners.Region},
		owners.Name{Owner: "Container Registry", Pattern: `(\w+\.)?artifacts\.PROJECT\.appspot\.com`},
		owners.Name{Owner: "App Engine", Pattern: `(staging\.)?PROJECT\.appspot\.com`},
		owners.Name{Owner: "Firebase", Pattern: `PROJECT\.firebasestorage\.app`},
		owners.Name{Owner: "Firebase App Hosting", Pattern: `firebaseapphosting-sources-\d+-` + owners.Region},
		owners.Name{Owner: "Dataproc", Pattern: `dataproc-(staging|temp)-` + owners.Region + `-\d+-\w+`},
		owners.Name{Owner: "Dataflow", Pattern: `dataflow-staging-` + owners.Region + `-\w+`},
	),
	Audit: catalog.Audit{LoggedAs: []string{"gcs_bucket"}},
	Code:  catalog.Code{File: "storage", Tidy: tidyBucket, Settle: dropAnyState},
}

var bucketRules = []normalize.Rule{
	normalize.CaseRule("location", "custom_placement_config.data_locations"),
	normalize.RangesRule(
		"ip_filter.public_network_source.allowed_ip_cidr_ranges",
		"ip_filter.vpc_network_sources.allowed_ip_cidr_ranges",
	),
	{
		Name:  "disabled-is-absent",
		Why:   "A block that is switched off is the same as none.",
		Paths: []string{"autoclass", "hierarchical_namespace"},
		Hides: normalize.DisabledIsAbsent,
		Examples: []normalize.Example{
			{State: `[]`, Hidden: `[{"terminal_storage_class": "NEARLINE"}]`, Drift: `[{"enabled": true}]`},
		},
	},
	{
		Name:  "disabled-ip-filter",
		Why:   "A filter that is disabled is the same as none.",
		Paths: []string{"ip_filter"},
		Hides: func(d normalize.Difference) bool {
			return d.Resource.At("ip_filter").Either(func(a, b value.Value) bool {
				return len(a.Items()) == 0 && b.At("mode").Text() == "Disabled"
			})
		},
		Examples: []normalize.Example{{State: `[]`, Hidden: `[{"mode": "Disabled"}]`, Drift: `[{"mode": "Enabled"}]`}},
	},
	{
		Name:  "label-set-by-dataplex",
		Why:   "Dataplex labels the buckets that it catalogues.",
		Paths: []string{"labels"},
		Hides: func(d normalize.Difference) bool {
			return strings.HasPrefix(d.Key, "goog-dataplex") && normalize.Added(d)
		},
		Examples: []normalize.Example{{State: `{}`, Hidden: `{"goog-dataplex-lake": "a"}`, Drift: `{"lake": "a"}`}},
	},
}

func withState(isLive, _ value.Value) value.Value {
	switch {
	case !isLive.IsSet():
		return value.NewString("ANY")
	case isLive.True():
		return value.NewString("LIVE")
	default:
		return value.NewString("ARCHIVED")
	}
}

// dropAnyState leaves out the default state beside other conditions. Without any, the provider would plan a change.
func dropAnyState(d *catalog.Draft) {
	d.EachItem("lifecycle_rule", func(rule value.Value) value.Value {
		if rule.At("condition.with_state").Text() == "ANY" && len(rule.Get("condition").First().Members()) > 1 {
			return rule.Without("condition.with_state")
		}
		return rule
	})
}

func tidyBucket(d *catalog.Draft) {
	d.DropIf("public_access_prevention", "inherited")
	d.DropIf("rpo", "DEFAULT")
	d.DropIf("logging.log_object_prefix", d.ID.Name)
	hasZeroAge := func(rule value.Value) bool { return rule.At("condition.age").Text() == "0" }
	if slices.ContainsFunc(d.Data.At("lifecycle.rule").Items(), hasZeroAge) {
		d.Remark("", "A lifecycle rule has the age 0, which an import cannot tell from no age. "+
			"Add send_age_if_zero = true to it before you change the rules.")
	}
}

func preventsPublicAccess(bucket value.Value) bool {
	return bucket.Get("public_access_prevention").Text() == "enforced"
}
