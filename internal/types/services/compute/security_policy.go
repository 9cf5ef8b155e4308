package compute

import (
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

var securityPolicies = collection("securityPolicies", "SecurityPolicy", catalog.Global,
	"compute.securityPolicies.list")

const (
	ddosDefense = "adaptive_protection_config.layer_7_ddos_defense_config"
	exclusion   = "rule.preconfigured_waf_config.exclusion"
	siteKeys    = "rule.match.expr_options.recaptcha_options"
	addedHeader = "rule.header_action.request_headers_to_adds"
)

// SecurityPolicy is a global Cloud Armor policy.
var SecurityPolicy = catalog.Definition{
	Name:     "google_compute_security_policy",
	Identity: catalog.Path("projects/{project}/global/securityPolicies/{name}"),
	Source:   catalog.Listed(securityPolicies, "SecurityPolicy"),
	Attributes: catalog.Attributes{
		ddosDefense:                        {From: "layer7DdosDefenseConfig"},
		ddosDefense + ".threshold_configs": {Key: "name", Unordered: true},
		ddosDefense + ".threshold_configs.traffic_granularity_configs": catalog.Unordered,

		"rule": {From: "rules", Key: "priority"},
		"rule.rate_limit_options.enforce_on_key_configs": catalog.Unordered,

		"rule.match.expr_options":             {Convert: convert.DropIfEmpty},
		siteKeys + ".action_token_site_keys":  catalog.Unordered,
		siteKeys + ".session_token_site_keys": catalog.Unordered,

		"rule.header_action":          {Convert: convert.DropIfEmpty},
		addedHeader:                   {Key: "header_name", Unordered: true},
		addedHeader + ".header_value": {MayHoldSecret: true},

		"rule.preconfigured_waf_config":    {Convert: convert.DropIfEmpty},
		exclusion:                          {From: "exclusions", Unordered: true},
		exclusion + ".request_cookie":      {From: "requestCookiesToExclude", Unordered: true},
		exclusion + ".request_header":      {From: "requestHeadersToExclude", Unordered: true},
		exclusion + ".request_query_param": {From: "requestQueryParamsToExclude", Unordered: true},
		exclusion + ".request_uri":         {From: "requestUrisToExclude", Unordered: true},
	}.With(excludedField.Under(
		exclusion+".request_cookie", exclusion+".request_header",
		exclusion+".request_query_param", exclusion+".request_uri",
	)),
	KeepsEmptyBlocks: true,
	Labels:           "labels",
	DefaultLabels:    true,
	Rules: []normalize.Rule{normalize.RangesRule("rule.match.config.src_ip_ranges"), {
		Name:  "adaptive-protection-is-off",
		Why:   "Adaptive Protection that is switched off is the same as none.",
		Paths: []string{"adaptive_protection_config"},
		Hides: func(d normalize.Difference) bool {
			return d.Resource.At(ddosDefense).Either(func(a, b value.Value) bool {
				return len(a.Items()) == 0 && !b.At("enable").True()
			})
		},
		Examples: []normalize.Example{{
			State:  `[]`,
			Hidden: `[{"layer_7_ddos_defense_config": [{"rule_visibility": "STANDARD"}]}]`,
			Drift:  `[{"layer_7_ddos_defense_config": [{"enable": true}]}]`,
		}},
	}},
	Claimants: []catalog.Claimant{{
		Name:  "google_compute_security_policy_rule",
		Path:  "projects/{project}/global/securityPolicies/{security_policy}",
		Claim: claimRule,
	}},
	Code: catalog.Code{File: "load_balancing", Tidy: tidySecurityPolicy},
}

var excludedField = catalog.Attributes{"operator": {From: "op"}, "value": {From: "val"}}

func claimRule(managed catalog.ManagedResource) catalog.Claim {
	priority := managed.State.Get("priority").Float()
	return catalog.Claim{
		Object:     managed.ID,
		Attributes: []string{"rule"},
		Items:      func(rule value.Value) bool { return rule.Get("priority").Float() == priority },
	}
}

func tidySecurityPolicy(d *catalog.Draft) { d.DropIf("type", "CLOUD_ARMOR") }
