package hclgen

import (
	"slices"
	"strings"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	backend := &style{
		tidy: tidyBackendService,
		// Provider 8 is to change the default scheme. The others are not zero in a new service.
		explicit: []string{
			"load_balancing_scheme", "cdn_policy.request_coalescing", "cdn_policy.client_ttl", "cdn_policy.default_ttl", "cdn_policy.max_ttl",
			"cdn_policy.serve_while_stale", "outlier_detection.enforcing_success_rate", "outlier_detection.enforcing_consecutive_gateway_failure",
		},
		credentials: []string{"custom_request_headers", "custom_response_headers"},
	}
	styles[resource.Backend], styles[resource.RegionBackend] = backend, backend
}

func tidyBackendService(d *draft) {
	if d.at("session_affinity").Text() == "NONE" { // the API's default
		d.drop("session_affinity")
	}
	if d.at("log_config").Exists() && !d.at("log_config.enable").True() {
		d.drop("log_config")
	}
	if d.at("log_config.optional_mode").Text() == "EXCLUDE_ALL_OPTIONAL" {
		d.drop("log_config.optional_mode")
	}
	tidyIAP(d)
	if d.at("security_settings.aws_v4_authentication").Exists() {
		d.remark("security_settings.aws_v4_authentication", "access_key cannot be read back. Add it, as a sensitive variable, before you change this block.")
	}
	if d.ID.Type == resource.RegionBackend {
		tidyRegionalBackends(d)
	}
}

func tidyIAP(d *draft) {
	switch {
	case !d.at("iap.enabled").True() && (!d.schema.Has("iap.enabled") || d.at("iap.oauth2_client_id").IsEmpty()):
		d.drop("iap")
	case !d.schema.Has("iap.enabled"):
		secret := d.schema.Find("iap.oauth2_client_secret")
		d.set(secret.Path, value.NewString("unknown"))
		d.drop("iap.enabled")
		d.remark("iap", "oauth2_client_secret cannot be read back, but provider 5 requires one. Put the real one in, as a sensitive variable, before you change this service.")
		d.ignore(secret, "The value above is a placeholder.")
	case !d.at("iap.oauth2_client_id").IsEmpty() && d.at("iap.oauth2_client_id").Text() != " ":
		d.remark("iap", "oauth2_client_secret cannot be read back. Add it, as a sensitive variable, before you change this service.")
	default:
		d.drop("iap.oauth2_client_id")
	}
}

// tidyRegionalBackends follows the provider's checks of capacity against the scheme.
func tidyRegionalBackends(d *draft) {
	scheme, backends := d.at("load_balancing_scheme"), d.at("backend").Items()
	hasCapacity := slices.ContainsFunc(backends, func(backend value.Value) bool {
		return slices.ContainsFunc(backend.Members(), func(m value.Member) bool {
			return (m.Name == "capacity_scaler" || strings.HasPrefix(m.Name, "max_")) && !m.Value.IsEmpty()
		})
	})
	scales := slices.ContainsFunc(backends, func(backend value.Value) bool { return !backend.Get("capacity_scaler").IsEmpty() })
	passthrough := scheme.Text() == "INTERNAL" || scheme.Text() == "EXTERNAL"
	if passthrough && hasCapacity || !passthrough && scheme.Text() != "INTERNAL_MANAGED" && len(backends) > 0 && !scales {
		d.unplannable = "it refuses the live backends' capacity settings under this load_balancing_scheme"
	}
}
