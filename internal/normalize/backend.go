package normalize

import (
	"math"
	"path"
	"strings"

	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

func init() {
	spec := &Spec{
		Prepare: iapBeforeProvider6,
		Rules: []Rule{
			{Name: "group-spelling", Paths: []string{"backend.group"}, Hides: func(d Difference) bool {
				return strings.EqualFold(groupKey(d.State.Text()), groupKey(d.Live.Text()))
			}},
			{Name: "six-decimals", Paths: []string{"backend"}, Hides: func(d Difference) bool {
				return d.Field.Element == schema.Number && math.Round(d.State.Float()*1e6) == math.Round(d.Live.Float()*1e6)
			}},
			{Name: "utilization-of-an-endpoint-group", Paths: []string{"backend.max_utilization"}, Hides: unusedUtilization},
			{Name: "tls-policy-project-number", Paths: []string{"security_settings.client_tls_policy"}, Hides: func(d Difference) bool {
				_, _, ok := numberAndID(d, d.State.Text(), d.Live.Text())
				return ok
			}},
			{Name: "hash-settings-not-in-use", Paths: []string{"consistent_hash"}, Hides: func(d Difference) bool {
				policy := d.Resource.Live.Get("locality_lb_policy").Text()
				return d.Resource.State.Get("consistent_hash").IsEmpty() && policy != "" && policy != "MAGLEV" && policy != "RING_HASH"
			}},
			{Name: "blank-client-id", Paths: []string{"iap.oauth2_client_id"}, Hides: synonyms("", " ")},
			{Name: "sample-rate-while-logging-is-off", Paths: []string{"log_config.sample_rate"}, Hides: func(d Difference) bool {
				return !d.Parent.Live.Get("enable").True()
			}},
		},
		Ordered:     []string{"locality_lb_policies"},
		Credentials: []string{"custom_request_headers", "custom_response_headers"},
		Keys: map[string]string{
			"backend": "group", "backend.custom_metrics": "name", "custom_metrics": "name",
			"cdn_policy.negative_caching_policy": "code", "cdn_policy.bypass_cache_on_request_headers": "header_name",
		},
	}
	specs[resource.Backend], specs[resource.RegionBackend] = spec, spec
}

// groupKey drops the host, the API version and stray slashes.
func groupKey(link string) string { return resource.Relative(path.Clean("/" + link)) }

// unusedUtilization is for global and regional endpoint groups, to which the setting does not
// apply, so that the API drops or fills in what it is sent.
func unusedUtilization(d Difference) bool {
	group := d.Parent.Live.Get("group").Text()
	return strings.Contains(group, "/networkEndpointGroups/") && !strings.Contains(group, "/zones/") && (d.State.IsEmpty() || d.Live.IsEmpty())
}

// iapBeforeProvider6 is for providers without iap.enabled, in which the block itself is the switch.
func iapBeforeProvider6(p Pair) Pair {
	block := p.State.Get("iap").First()
	if block.Get("enabled").Exists() || p.State.Get("strong_session_affinity_cookie").Exists() {
		return p
	}
	if block.Exists() {
		p.State = p.State.With("iap.enabled", value.NewBool(true))
	}
	if enabled := p.Live.At("iap.enabled"); enabled.IsSet() && !enabled.True() {
		p.Live = p.Live.With("iap", value.Value{})
	} else if block.Exists() && p.Live.Get("iap").Exists() {
		p.Live = p.Live.With("iap.enabled", value.NewBool(true))
	}
	return p
}
