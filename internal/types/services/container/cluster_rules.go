package container

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/services/compute"
)

const (
	controlPlaneRange = "private_cluster_config.master_ipv4_cidr_block"
	exclusion         = "maintenance_policy.maintenance_exclusion"
	endOfExclusion    = exclusion + ".exclusion_options.end_time_behavior"
)

var clusterRules = []normalize.Rule{
	{
		Name:     "copy-of-a-pools-version",
		Why:      "It is a copy of one pool's version, and that pool is judged by its own auto-upgrade setting.",
		Paths:    []string{"node_version"},
		Hides:    normalize.Always,
		Note:     upgradeNote,
		Examples: []normalize.Example{{State: `"1.9"`, Hidden: `"1.10"`}},
	},
	{
		Name: "run-by-autopilot",
		Why:  "Autopilot sets these by itself.",
		Paths: []string{
			"dns_config", "cluster_autoscaling.resource_limits", "cluster_autoscaling.autoscaling_profile",
			poolDefaults + ".disk_size", poolDefaults + ".disk_type", poolDefaults + ".image_type",
		},
		Hides: func(d normalize.Difference) bool {
			return d.Resource.Got.Get("enable_autopilot").True() && d.Field.Name != "additive_vpc_scope_dns_domain"
		},
		Examples: []normalize.Example{{
			State:       `[]`,
			Hidden:      `[{"cluster_dns": "CLOUD_DNS"}]`,
			Drift:       `[{"additive_vpc_scope_dns_domain": "a"}]`,
			Around:      normalize.Settings{"enable_autopilot": `true`},
			DriftAround: normalize.Settings{"enable_autopilot": `false`},
		}},
	},
	rangeBySize("ip_allocation_policy.cluster_ipv4_cidr_block", "ip_allocation_policy.services_ipv4_cidr_block"),
	{
		Name: "unspecified-is-empty",
		Why:  unspecifiedIsEmpty,
		Paths: []string{
			"datapath_provider", "network_policy.provider", "security_posture_config", "enterprise_config.desired_tier",
			"dns_config.cluster_dns", "dns_config.cluster_dns_scope", "release_channel.channel",
			"node_pool_auto_config.linux_node_config", "dataplane_optimization_mode",
		},
		Hides: normalize.UnspecifiedOrEmpty,
		Examples: []normalize.Example{
			{State: `""`, Hidden: `"DATAPATH_PROVIDER_UNSPECIFIED"`, Drift: `"ADVANCED_DATAPATH"`},
		},
	},
	{
		Name:  "automatic-cpu-platform",
		Why:   "The API reports the automatic platform as none.",
		Paths: []string{poolDefaults + ".min_cpu_platform"},
		Hides: normalize.Synonyms("", "automatic"),
		Examples: []normalize.Example{
			{State: `"automatic"`, Hidden: `""`, Drift: `"AMD Rome"`, Around: withAutoProvisioning},
		},
	},
	{
		Name:  "monitoring-scope-added-by-gke",
		Why:   "GKE adds the scope for writing metrics, and spells out the short names of scopes.",
		Paths: []string{poolDefaults + ".oauth_scopes"},
		Hides: func(d normalize.Difference) bool {
			return sameScopes(d) || slices.Equal(scopeURLs(d.Want, "monitoring-write"), scopeURLs(d.Got))
		},
		Examples: []normalize.Example{{
			State:  `["sql"]`,
			Hidden: `["` + compute.ScopePrefix + `monitoring.write", "` + compute.ScopePrefix + `sqlservice"]`,
			Drift:  `["` + compute.ScopePrefix + `monitoring", "` + compute.ScopePrefix + `sqlservice"]`,
			Around: withAutoProvisioning,
		}},
	},
	{
		Name:  "disabled-is-absent",
		Why:   "A block that is switched off is the same as none.",
		Paths: []string{"network_policy", "secret_manager_config", "secret_sync_config"},
		Hides: normalize.DisabledIsAbsent,
		Examples: []normalize.Example{
			{State: `[]`, Hidden: `[{"provider": "CALICO"}]`, Drift: `[{"provider": "CALICO", "enabled": true}]`},
		},
	},
	{
		Name:  "public-cluster",
		Why:   "A block in which nothing is private is the same as none.",
		Paths: []string{"private_cluster_config"},
		Hides: publicOrAbsent,
		Examples: []normalize.Example{{
			State:  `[]`,
			Hidden: `[{"master_ipv4_cidr_block": "10.0.0.0/28"}]`,
			Drift:  `[{"enable_private_nodes": true}]`,
		}},
	},
	{
		Name:  "endpoint-subnetwork-made-by-gke",
		Why:   "GKE makes a subnetwork of the range that the code gives the control plane.",
		Paths: []string{"private_cluster_config.private_endpoint_subnetwork"},
		Hides: func(d normalize.Difference) bool {
			return normalize.Added(d) && !d.Resource.Want.At(controlPlaneRange).IsEmpty()
		},
		Examples: []normalize.Example{{
			State:       `""`,
			Hidden:      `"gke-web-pe-subnet"`,
			Around:      normalize.Settings{controlPlaneRange: `"10.0.0.0/28"`},
			DriftAround: normalize.Settings{controlPlaneRange: `""`},
		}},
	},
	{
		Name:  "encryption-state-synonym",
		Why:   "The API has two names for encryption that is on.",
		Paths: []string{"database_encryption.state"},
		Hides: normalize.Synonyms("ENCRYPTED", "ALL_OBJECTS_ENCRYPTION_ENABLED"),
		Examples: []normalize.Example{
			{State: `"ENCRYPTED"`, Hidden: `"ALL_OBJECTS_ENCRYPTION_ENABLED"`, Drift: `"DECRYPTED"`},
		},
	},
	{
		Name:  "leading-zero",
		Why:   "The API writes an hour with two digits.",
		Paths: []string{"maintenance_policy.daily_maintenance_window.start_time"},
		Hides: func(d normalize.Difference) bool {
			return d.Either(func(short, long value.Value) bool {
				return len(short.Text()) == len("3:00") && "0"+short.Text() == long.Text()
			})
		},
		Examples: []normalize.Example{{State: `"3:00"`, Hidden: `"03:00"`, Drift: `"13:00"`}},
	},
	{
		Name:  "every-day-of-the-week",
		Why:   "The API writes a daily window as a weekly one on all seven days.",
		Paths: []string{"maintenance_policy.recurring_window.recurrence", newerWindow + ".recurrence"},
		Hides: normalize.Synonyms("FREQ=DAILY", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU"),
		Examples: []normalize.Example{{
			State:  `"FREQ=DAILY"`,
			Hidden: `"FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU"`,
			Drift:  `"FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA"`,
		}},
	},
	{
		Name:  "end-time-worked-out-by-gke",
		Why:   "GKE works out the end of an exclusion that lasts until the end of support.",
		Paths: []string{exclusion + ".end_time"},
		Hides: func(d normalize.Difference) bool {
			return normalize.Added(d) && !d.Parent.Got.At("exclusion_options.end_time_behavior").IsEmpty()
		},
		Examples: []normalize.Example{{
			State:       `""`,
			Hidden:      `"2027-03-01T00:00:00Z"`,
			Around:      normalize.Settings{endOfExclusion: `"UNTIL_END_OF_SUPPORT"`},
			DriftAround: normalize.Settings{endOfExclusion: `""`},
		}},
	},
	defaultConfidentialType("confidential_nodes"),
	normalize.DefaultRule("ip_allocation_policy.stack_type", "IPV4"),
	normalize.DefaultRule("node_pool_defaults.node_config_defaults.logging_variant", "DEFAULT"),
	normalize.RangeRule(authorizedNetworks + ".cidr_blocks.cidr_block"),
	normalize.TimeRule(
		"maintenance_policy.recurring_window.start_time", "maintenance_policy.recurring_window.end_time",
		exclusion+".start_time", exclusion+".end_time",
	),
	normalize.DurationRule(
		newerWindow+".window_duration", "maintenance_policy.disruption_budget",
		"secret_manager_config.rotation_config", "secret_sync_config.rotation_config",
	),
	{
		Name:  "default-allowlist",
		Why:   "No list of privileged workloads is the same as that of GKE's partners.",
		Paths: []string{"autopilot_privileged_admission"},
		Hides: func(d normalize.Difference) bool {
			return d.Either(func(a, b value.Value) bool {
				return len(a.Items()) == 0 && slices.Equal(b.Texts(), []string{partnersOfGKE})
			})
		},
		Examples: []normalize.Example{{State: `["gke://*"]`, Hidden: `[]`, Drift: `["gs://mine/*"]`}},
	},
	{
		Name:  "relay-said-twice",
		Why:   "Provider 5 reads the relay's mode only while `enable_relay` is off, and takes no mode for `DISABLED`.",
		Paths: []string{relayMode},
		Hides: func(d normalize.Difference) bool {
			isOff := func(mode value.Value) bool { return !strings.HasSuffix(mode.Text(), "_LB") }
			usesFlag := d.Parent.Want.Get("enable_relay").Exists() && d.Parent.Got.Get("enable_relay").True()
			bothAreOff := isOff(d.Want) && isOff(d.Got)
			return usesFlag || bothAreOff
		},
		Examples: []normalize.Example{{State: `"DISABLED"`, Hidden: `null`, Drift: `"EXTERNAL_LB"`}},
	},
	{
		Name:  "fleet-registered-elsewhere",
		Why:   "A cluster may be registered through the fleet's own API, which the cluster's code leaves alone.",
		Paths: []string{"fleet"},
		Hides: func(d normalize.Difference) bool {
			return d.Parent.Got.Get("pre_registered").True() ||
				d.Parent.Either(func(a, b value.Value) bool { return !a.Exists() && b.Get("project").IsEmpty() })
		},
		Examples: []normalize.Example{
			{State: `[]`, Hidden: `[{"project": "q", "pre_registered": true}]`, Drift: `[{"project": "q"}]`},
		},
	},
}

var withAutoProvisioning = normalize.Settings{"cluster_autoscaling.enabled": `true`}

var privateSettings = []string{
	"enable_private_nodes", "enable_private_endpoint", "private_endpoint_subnetwork", "master_global_access_config",
}

func publicOrAbsent(d normalize.Difference) bool {
	return d.Resource.At("private_cluster_config").Either(func(a, b value.Value) bool {
		isSet := func(setting string) bool { return !b.At(setting).IsEmpty() }
		return len(a.Items()) == 0 && !slices.ContainsFunc(privateSettings, isSet)
	})
}
