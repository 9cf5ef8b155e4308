package compute

import (
	"math"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/schema"
)

var tlsPolicyRule = normalize.Rule{
	Name:  "tls-policy-project-number",
	Why:   "The API names the policy's project by its number.",
	Paths: []string{"security_settings.client_tls_policy"},
	Hides: func(d normalize.Difference) bool {
		_, _, ok := normalize.NumberAndID(d.Field, d.Want.Text(), d.Got.Text())
		return ok
	},
	Examples: []normalize.Example{
		{State: `"projects/q/policies/a"`, Hidden: `"projects/9/policies/a"`, Drift: `"projects/9/policies/b"`},
	},
}

var backendServiceRules = []normalize.Rule{
	{
		Name:  "group-spelling",
		Why:   "A group's link is the same in any case, and with stray slashes.",
		Paths: []string{"backend.group"},
		Hides: func(d normalize.Difference) bool {
			return strings.EqualFold(groupKey(d.Want.Text()), groupKey(d.Got.Text()))
		},
		Examples: []normalize.Example{{
			State:  `"/projects/p//zones/z/instanceGroups/G/"`,
			Hidden: `"projects/p/zones/z/instanceGroups/g"`,
			Drift:  `"projects/p/zones/y/instanceGroups/g"`,
		}},
	},
	{
		Name:  "six-decimals",
		Why:   "The API keeps a backend's numbers with less precision.",
		Paths: []string{"backend"},
		Hides: func(d normalize.Difference) bool {
			rounded := func(number value.Value) float64 { return math.Round(number.Float() * 1e6) }
			return d.Field.Element == schema.Number && rounded(d.Want) == rounded(d.Got)
		},
		Examples: []normalize.Example{
			{Path: "backend.capacity_scaler", State: `0.1`, Hidden: `0.10000000149`, Drift: `0.100001`},
		},
	},
	{
		Name:  "utilization-of-an-endpoint-group",
		Why:   "It does not apply to a global or regional endpoint group, so the API drops it or fills it in.",
		Paths: []string{"backend.max_utilization"},
		Hides: func(d normalize.Difference) bool {
			group := d.Parent.Got.Get("group").Text()
			isUnused := strings.Contains(group, "/networkEndpointGroups/") && !strings.Contains(group, "/zones/")
			oneSideLacksIt := d.Want.IsEmpty() || d.Got.IsEmpty()
			return isUnused && oneSideLacksIt
		},
		Examples: []normalize.Example{{
			State:       `0.8`,
			Hidden:      `0`,
			Drift:       `0.5`,
			Around:      normalize.Settings{"backend.group": `"projects/p/global/networkEndpointGroups/n"`},
			DriftAround: normalize.Settings{"backend.group": `"projects/p/zones/z/networkEndpointGroups/n"`},
		}},
	},
	{
		Name:  "hash-settings-not-in-use",
		Why:   "The API keeps the settings for hashing under a policy that does not hash.",
		Paths: []string{"consistent_hash"},
		Hides: func(d normalize.Difference) bool {
			policy := d.Resource.Got.Get("locality_lb_policy").Text()
			return d.Resource.Want.Get("consistent_hash").IsEmpty() && ignoresHashes(policy)
		},
		Examples: []normalize.Example{{
			State:       `[]`,
			Hidden:      `[{"http_header_name": "h"}]`,
			Around:      normalize.Settings{"locality_lb_policy": `"RANDOM"`},
			DriftAround: normalize.Settings{"locality_lb_policy": `"MAGLEV"`},
		}},
	},
	{
		Name:  "blank-client-id",
		Why:   "A single space stands for no client id.",
		Paths: []string{"iap.oauth2_client_id"},
		Hides: normalize.Synonyms("", " "),
		Examples: []normalize.Example{
			{State: `""`, Hidden: `" "`, Drift: `"x"`, Around: normalize.Settings{"iap.enabled": `true`}},
		},
	},
	{
		Name:  "sample-rate-while-logging-is-off",
		Why:   "The API drops the rate while logging is off.",
		Paths: []string{"log_config.sample_rate"},
		Hides: func(d normalize.Difference) bool { return !d.Parent.Got.Get("enable").True() },
		Examples: []normalize.Example{
			{State: `1`, Hidden: `0`, DriftAround: normalize.Settings{"log_config.enable": `true`}},
		},
	},
}
