package compute

import (
	"path"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

// One aggregated list has the global and the regional ones.
var backendServices = collection("backendServices", "BackendService", catalog.Aggregated,
	"compute.backendServices.list", "compute.regionBackendServices.list")

// BackendService is a global backend service.
var BackendService = catalog.Definition{
	Name:     "google_compute_backend_service",
	Default:  true,
	Identity: catalog.Path("projects/{project}/global/backendServices/{name}"),
	Source: catalog.Source{
		Collection:      backendServices,
		OtherAssetTypes: []string{regionBackendServiceAsset},
		Object:          "BackendService",
	},
	Attributes: backendServiceAttributes.With(catalog.Attributes{
		"custom_request_headers":  {MayHoldSecret: true},
		"custom_response_headers": {MayHoldSecret: true},
		"locality_lb_policies":    catalog.Ordered,
		"security_policy":         catalog.RefersByLink(securityPolicyID),
		"edge_security_policy":    catalog.RefersByLink(securityPolicyID),

		"cdn_policy.request_coalescing":                    {Explicit: true},
		"cdn_policy.bypass_cache_on_request_headers":       {Key: "header_name", Unordered: true},
		"cdn_policy.cache_key_policy.include_http_headers": catalog.Unordered,

		"security_settings.subject_alt_names":                catalog.Unordered,
		"security_settings.aws_v4_authentication.access_key": catalog.SecretOf("access_key_id"),
	}),
	Variants: backendServiceVariants,
	Prepare:  iapBeforeProvider6,
	Rules:    append([]normalize.Rule{tlsPolicyRule}, backendServiceRules...),
	Risks:    []catalog.Risk{armor, edgeArmor, iap},
	Owner:    loadBalancerOwner,
	Audit:    catalog.Audit{LoggedAs: []string{"gce_backend_service"}},
	Code:     catalog.Code{File: "backend_services", Tidy: tidyBackendService},
}

// backendServiceAttributes are those of both the global and the regional type.
var backendServiceAttributes = catalog.Attributes{
	"params":                   catalog.SentOnCreation,
	"backend":                  {From: "backends", Key: "group", KeyForm: groupKey},
	"backend.group":            catalog.Link("google_compute_region_network_endpoint_group.id"),
	"backend.custom_metrics":   {Key: "name", Unordered: true},
	"custom_metrics":           {Key: "name", Unordered: true},
	"health_checks":            catalog.Link("google_compute_health_check.id", "google_compute_region_health_check.id"),
	"enable_cdn":               {From: "enableCDN"},
	"consistent_hash":          {Convert: onlyIfHashing},
	"iap.oauth2_client_secret": catalog.SecretOf("oauth2_client_id"),

	"connection_draining_timeout_sec": {
		From:        "connectionDraining.drainingTimeoutSec",
		KeptWithout: "connectionDraining.drainingTimeoutSec",
	},

	"log_config.optional_fields":                        catalog.Unordered,
	"log_config.request_headers":                        loggedHeaders("loggingHttpRequestHeaders"),
	"log_config.response_headers":                       loggedHeaders("loggingHttpResponseHeaders"),
	"tls_settings.subject_alt_names":                    catalog.Unordered,
	"cdn_policy.negative_caching_policy":                {Key: "code", Unordered: true},
	"cdn_policy.cache_key_policy.include_named_cookies": catalog.Unordered,

	// Provider 8 is to change the default.
	"load_balancing_scheme": {Explicit: true},

	// These are not zero in a new service.
	"outlier_detection.enforcing_success_rate":                {Explicit: true},
	"outlier_detection.enforcing_consecutive_gateway_failure": {Explicit: true},
}.With(cacheLifetimes)

func loggedHeaders(field string) catalog.Attribute {
	return catalog.Attribute{From: field, Key: "header_name", Unordered: true}
}

// cacheLifetimes are not zero in a new backend service or bucket.
var cacheLifetimes = catalog.Attributes{
	"cdn_policy.client_ttl":        {Explicit: true},
	"cdn_policy.default_ttl":       {Explicit: true},
	"cdn_policy.max_ttl":           {Explicit: true},
	"cdn_policy.serve_while_stale": {Explicit: true},
}

var (
	armor     = catalog.Setting("Cloud Armor is off", "security_policy")
	edgeArmor = catalog.Setting("Cloud Armor is off at the edge", "edge_security_policy")
	iap       = catalog.Setting("IAP is off", "iap.enabled")
)

var backendServiceVariants = []catalog.Variant{
	{Before: "strong_session_affinity_cookie", Attributes: catalog.Attributes{"consistent_hash": {}}},
}

func onlyIfHashing(hash, service value.Value) value.Value {
	if ignoresHashes(service.Get("localityLbPolicy").Text()) {
		return value.Value{}
	}
	return hash
}

func ignoresHashes(policy string) bool {
	return policy != "" && policy != "MAGLEV" && policy != "RING_HASH"
}

// groupKey drops the host, the API version and stray slashes.
func groupKey(link string) string { return resource.Relative(path.Clean("/" + link)) }

// iapBeforeProvider6 is for providers without iap.enabled, in which the block itself is the switch.
func iapBeforeProvider6(p normalize.Pair) normalize.Pair {
	block := p.Want.Get("iap").First()
	if block.Get("enabled").Exists() || p.Want.Get("strong_session_affinity_cookie").Exists() {
		return p
	}
	if block.Exists() {
		p.Want = p.Want.With("iap.enabled", value.NewBool(true))
	}
	enabled := p.Got.At("iap.enabled")
	if enabled.IsSet() && !enabled.True() {
		p.Got = p.Got.With("iap", value.Value{})
	} else if block.Exists() && p.Got.Get("iap").Exists() {
		p.Got = p.Got.With("iap.enabled", value.NewBool(true))
	}
	return p
}

func tidyBackendService(d *catalog.Draft) {
	if d.At("session_affinity").Text() == "NONE" { // the API's default
		d.Drop("session_affinity")
	}
	if d.At("log_config").Exists() && !d.At("log_config.enable").True() {
		d.Drop("log_config")
	}
	if d.At("log_config.optional_mode").Text() == "EXCLUDE_ALL_OPTIONAL" {
		d.Drop("log_config.optional_mode")
	}
	tidyIAP(d)
	if d.At("security_settings.aws_v4_authentication").Exists() {
		d.Remark("security_settings.aws_v4_authentication", "access_key cannot be read back. "+
			"Add it, as a sensitive variable, before you change this block.")
	}
}

func tidyIAP(d *catalog.Draft) {
	hasNoClientToKeep := !d.Schema.Has("iap.enabled") || d.At("iap.oauth2_client_id").IsEmpty()
	switch {
	case !d.At("iap.enabled").True() && hasNoClientToKeep:
		d.Drop("iap")
	case !d.Schema.Has("iap.enabled"):
		secret := d.Schema.Find("iap.oauth2_client_secret")
		d.Set(secret.Path, value.NewString("unknown"))
		d.Drop("iap.enabled")
		d.Remark("iap", "oauth2_client_secret cannot be read back, but provider 5 requires one. "+
			"Put the real one in, as a sensitive variable, before you change this service.")
		d.Ignore(secret.Path, "The value above is a placeholder.")
	case !d.At("iap.oauth2_client_id").IsEmpty() && d.At("iap.oauth2_client_id").Text() != " ":
		d.Remark("iap", "oauth2_client_secret cannot be read back. "+
			"Add it, as a sensitive variable, before you change this service.")
	default:
		d.Drop("iap.oauth2_client_id")
	}
}
