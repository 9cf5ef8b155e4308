package compute

import (
	"slices"

	"driftscan/internal/types/catalog"
)

var urlMaps = collection("urlMaps", "UrlMap", catalog.Global, "compute.urlMaps.list")

const (
	pathRule  = "path_matcher.path_rule"
	routeRule = "path_matcher.route_rules"
	matchRule = routeRule + ".match_rules"
)

// URLMap is the routing table of a global load balancer.
var URLMap = catalog.Definition{
	Name:     "google_compute_url_map",
	Identity: catalog.Path("projects/{project}/global/urlMaps/{name}"),
	Source:   catalog.Listed(urlMaps, "UrlMap"),
	Attributes: catalog.Attributes{
		"default_service": destination,
		"host_rule":       {From: "hostRules"},

		"path_matcher":                 {From: "pathMatchers", Key: "name", Unordered: true},
		"path_matcher.default_service": destination,

		pathRule:              {From: "pathRules", Unordered: true}, // the longest path wins
		pathRule + ".service": destination,

		routeRule:              {Key: "priority", Unordered: true},
		routeRule + ".service": destination,

		matchRule:                                     catalog.Unordered,
		matchRule + ".header_matches":                 {Key: "header_name", Unordered: true},
		matchRule + ".query_parameter_matches":        {Key: "name", Unordered: true},
		matchRule + ".metadata_filters":               catalog.Unordered,
		matchRule + ".metadata_filters.filter_labels": catalog.Unordered,

		matchRule + ".header_matches.exact_match":          {MayHoldSecret: true},
		matchRule + ".query_parameter_matches.exact_match": {MayHoldSecret: true},

		"test":         {From: "tests", Unordered: true},
		"test.service": destination,
		"test.headers": catalog.Unordered,
	}.With(
		headerAction.Under("header_action", "path_matcher.header_action", routeRule+".header_action"),
		routeAction().Under(
			"default_route_action", "path_matcher.default_route_action",
			pathRule+".route_action", routeRule+".route_action",
		),
		errorPolicy.Under(
			"default_custom_error_response_policy", "path_matcher.default_custom_error_response_policy",
			pathRule+".custom_error_response_policy", routeRule+".custom_error_response_policy",
		),
	),
	Owner: loadBalancerOwner,
	Code:  catalog.Code{File: "load_balancing"},
}

var destination = catalog.Link(backendServiceID, backendBucketID)

var headerAction = catalog.Attributes{
	"request_headers_to_remove":  catalog.Unordered,
	"response_headers_to_remove": catalog.Unordered,

	// Two entries may have one name, and the later then replaces the earlier or adds to it.
	"request_headers_to_add":               {Key: "header_name", Ordered: true},
	"request_headers_to_add.header_value":  {MayHoldSecret: true},
	"response_headers_to_add":              {Key: "header_name", Ordered: true},
	"response_headers_to_add.header_value": {MayHoldSecret: true},
}

var errorPolicy = catalog.Attributes{
	"error_service":                            catalog.Link(backendBucketID),
	"error_response_rule":                      {From: "errorResponseRules", Unordered: true},
	"error_response_rule.match_response_codes": catalog.Unordered,
}

func routeAction() catalog.Attributes {
	action := catalog.Attributes{
		"request_mirror_policy.backend_service":     destination,
		"weighted_backend_services":                 {Key: "backend_service", KeyForm: nameOfLink, Unordered: true},
		"weighted_backend_services.backend_service": destination,
		"cache_policy.negative_caching_policy":      {Key: "code", Unordered: true},
	}
	for _, list := range slices.Concat(corsLists, cacheLists, []string{"retry_policy.retry_conditions"}) {
		action[list] = catalog.Unordered
	}
	lifetimes := catalog.Attributes{"nanos": catalog.NotReadBack}.Under(
		"client_ttl", "default_ttl", "max_ttl", "serve_while_stale", "negative_caching_policy.ttl",
	)
	return action.With(lifetimes.Under("cache_policy"), headerAction.Under("weighted_backend_services.header_action"))
}

var corsLists = []string{
	"cors_policy.allow_headers",
	"cors_policy.allow_methods",
	"cors_policy.allow_origin_regexes",
	"cors_policy.allow_origins",
	"cors_policy.expose_headers",
}

var cacheLists = []string{
	"cache_policy.cache_bypass_request_header_names",
	"cache_policy.cache_key_policy.excluded_query_parameters",
	"cache_policy.cache_key_policy.included_cookie_names",
	"cache_policy.cache_key_policy.included_header_names",
	"cache_policy.cache_key_policy.included_query_parameters",
}
