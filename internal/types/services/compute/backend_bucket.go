package compute

import (
	"driftscan/internal/types/catalog"
)

var backendBuckets = collection("backendBuckets", "BackendBucket", catalog.Global, "compute.backendBuckets.list")

// BackendBucket serves a storage bucket from a load balancer.
var BackendBucket = catalog.Definition{
	Name:     "google_compute_backend_bucket",
	Identity: catalog.Path("projects/{project}/global/backendBuckets/{name}"),
	Source:   catalog.Listed(backendBuckets, "BackendBucket"),
	Attributes: catalog.Attributes{
		"params":                  catalog.SentOnCreation,
		"bucket_name":             catalog.Refers("google_storage_bucket.name"),
		"edge_security_policy":    catalog.RefersByLink(securityPolicyID),
		"custom_response_headers": {MayHoldSecret: true, Unordered: true},

		"cdn_policy.bypass_cache_on_request_headers":         {Key: "header_name", Unordered: true},
		"cdn_policy.negative_caching_policy":                 {Key: "code", Unordered: true},
		"cdn_policy.cache_key_policy.include_http_headers":   catalog.Unordered,
		"cdn_policy.cache_key_policy.query_string_whitelist": catalog.Unordered,
	}.With(cacheLifetimes),
	Risks: []catalog.Risk{edgeArmor},
	Owner: loadBalancerOwner,
	Code:  catalog.Code{File: "load_balancing"},
}
