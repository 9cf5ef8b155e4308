package container

import (
	"slices"
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/value"
)

var clusterRules = []normalize.Rule{
	// The pool itself is judged, by its own auto-upgrade setting.
	{Name: "copy-of-a-pools-version", Paths: []string{"node_version"}, Hides: normalize.Always, Note: upgradeNote},
	{Name: "run-by-autopilot", Hides: runByAutopilot, Paths: []string{
		"cluster_autoscaling.resource_limits", "cluster_autoscaling.autoscaling_profile",
		poolDefaults + ".disk_size", poolDefaults + ".disk_type", poolDefaults + ".image_type", "dns_config",
	}},
	{Name: "range-by-size", Hides: sameRangeSize, Paths: []string{
		"ip_allocation_policy.cluster_ipv4_cidr_block", "ip_allocation_policy.services_ipv4_cidr_block",
	}},
	{Name: "unspecified-is-empty", Hides: normalize.UnspecifiedOrEmpty, Paths: []string{
		"network_policy.provider", "datapath_provider", "security_posture_config", "enterprise_config.desired_tier",
		"dns_config.cluster_dns", "dns_config.cluster_dns_scope", "release_channel.channel", "node_pool_auto_config.linux_node_config",
	}},
	{Name: "automatic-cpu-platform", Paths: []string{poolDefaults + ".min_cpu_platform"}, Hides: normalize.Synonyms("", "automatic")},
	{Name: "monitoring-scope-added-by-gke", Paths: []string{poolDefaults + ".oauth_scopes"}, Hides: func(d normalize.Difference) bool {
		return slices.Equal(scopeURLs(d.State), scopeURLs(d.Live)) || slices.Equal(scopeURLs(d.State, "monitoring-write"), scopeURLs(d.Live))
	}},
	{Name: "disabled-is-absent", Paths: []string{"network_policy", "secret_manager_config", "secret_sync_config"}, Hides: disabledOrAbsent},
	{Name: "public-cluster", Paths: []string{"private_cluster_config"}, Hides: publicOrAbsent},
	{Name: "endpoint-subnetwork-made-by-gke", Paths: []string{"private_cluster_config.private_endpoint_subnetwork"}, Hides: func(d normalize.Difference) bool {
		return normalize.Added(d) && !d.Parent.State.Get("master_ipv4_cidr_block").IsEmpty()
	}},
	{Name: "encryption-state-synonym", Paths: []string{"database_encryption.state"}, Hides: normalize.Synonyms("ENCRYPTED", "ALL_OBJECTS_ENCRYPTION_ENABLED")},
	{Name: "leading-zero", Paths: []string{"maintenance_policy.daily_maintenance_window.start_time"}, Hides: func(d normalize.Difference) bool {
		return d.Either(func(short, long value.Value) bool {
			return len(short.Text()) == len("3:00") && "0"+short.Text() == long.Text()
		})
	}},
	{
		Name: "every-day-of-the-week", Paths: []string{"maintenance_policy.recurring_window.recurrence"},
		Hides: normalize.Synonyms("FREQ=DAILY", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU"),
	},
	{Name: "end-time-worked-out-by-gke", Paths: []string{"maintenance_policy.maintenance_exclusion.end_time"}, Hides: func(d normalize.Difference) bool {
		return normalize.Added(d) && !d.Parent.Live.At("exclusion_options.end_time_behavior").IsEmpty()
	}},
	{Name: "default-confidential-type", Paths: []string{"confidential_nodes.confidential_instance_type"}, Hides: defaultConfidentialType},
	{Name: "fleet-registered-elsewhere", Paths: []string{"fleet"}, Hides: func(d normalize.Difference) bool {
		return d.Parent.Live.Get("pre_registered").True() ||
			d.Parent.Either(func(a, b value.Value) bool { return !a.Exists() && b.Get("project").IsEmpty() })
	}},
}

func runByAutopilot(d normalize.Difference) bool {
	return d.Resource.Live.Get("enable_autopilot").True() && d.Field.Name != "additive_vpc_scope_dns_domain"
}

func disabledOrAbsent(d normalize.Difference) bool {
	block, _, _ := strings.Cut(d.Path, ".")
	return d.Resource.At(block).Either(func(a, b value.Value) bool { return len(a.Items()) == 0 && !b.At("enabled").True() })
}

func publicOrAbsent(d normalize.Difference) bool {
	return d.Resource.At("private_cluster_config").Either(func(a, b value.Value) bool {
		return len(a.Items()) == 0 && !slices.ContainsFunc(
			[]string{"enable_private_nodes", "enable_private_endpoint", "private_endpoint_subnetwork", "master_global_access_config"},
			func(setting string) bool { return !b.At(setting).IsEmpty() })
	})
}
