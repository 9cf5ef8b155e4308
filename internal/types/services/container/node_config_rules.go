package container

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/services/compute"
)

const (
	unspecifiedIsEmpty = "An unspecified value is the same as none."
	linuxConfig        = "node_config.linux_node_config"
)

var nodeConfigRules = []normalize.Rule{
	{
		Name:  "image-type-case",
		Why:   "The API writes an image type in capitals.",
		Paths: []string{"node_config.image_type"},
		Hides: normalize.SameButForCase,
		Examples: []normalize.Example{
			{State: `"cos_containerd"`, Hidden: `"COS_CONTAINERD"`, Drift: `"UBUNTU_CONTAINERD"`},
		},
	},
	{
		Name:  "scope-alias",
		Why:   "The API spells out the short name of a scope.",
		Paths: []string{"node_config.oauth_scopes"},
		Hides: sameScopes,
		Examples: []normalize.Example{{
			State:  `["storage-ro"]`,
			Hidden: `["` + compute.ScopePrefix + `devstorage.read_only"]`,
			Drift:  `["` + compute.ScopePrefix + `devstorage.read_write"]`,
		}},
	},
	{
		Name:  "sandbox-label",
		Why:   "GKE labels the nodes of a sandbox.",
		Paths: []string{"node_config.labels"},
		Hides: func(d normalize.Difference) bool {
			return strings.HasPrefix(d.Key, sandboxPrefix) && normalize.Added(d)
		},
		Examples: []normalize.Example{
			{State: `{}`, Hidden: `{"sandbox.gke.io/runtime": "gvisor"}`, Drift: `{"runtime": "gvisor"}`},
		},
	},
	{
		Name:     "label-set-by-gke",
		Why:      "GKE sets the labels that start with goog-gke.",
		Paths:    []string{"node_config.resource_labels"},
		Hides:    func(d normalize.Difference) bool { return strings.HasPrefix(d.Key, "goog-gke") },
		Examples: []normalize.Example{{State: `{}`, Hidden: `{"goog-gke-node": "x"}`, Drift: `{"google": "x"}`}},
	},
	{
		Name:  "no-accelerators",
		Why:   "An accelerator with the count 0 is the same as none.",
		Paths: []string{"node_config.guest_accelerator"},
		Hides: func(d normalize.Difference) bool {
			return d.Path == "node_config.guest_accelerator" && d.Either(func(item, other value.Value) bool {
				return item.Kind() == value.Object && item.Get("count").IsEmpty() && !other.Exists()
			})
		},
		Examples: []normalize.Example{
			{State: `[{"type": "l4", "count": 0}]`, Hidden: `[]`, Drift: `[{"type": "l4", "count": 1}]`},
		},
	},
	defaultConfidentialType("node_config.confidential_nodes"),
	normalize.CaseRule("node_config.gpudirect_strategy"),
	normalize.DefaultRule("node_config.logging_variant", "DEFAULT"),
	normalize.DefaultRule("node_config.advanced_machine_features.performance_monitoring_unit", "STANDARD"),
	normalize.DurationRule(
		"node_config.max_run_duration", "node_config.containerd_config.registry_hosts.hosts.dial_timeout",
	),
	{
		Name: "unspecified-is-empty",
		Why:  unspecifiedIsEmpty,
		Paths: []string{
			linuxConfig + ".cgroup_mode", linuxConfig + ".node_kernel_module_loading.policy",
			linuxConfig + ".transparent_hugepage_enabled", linuxConfig + ".transparent_hugepage_defrag",
			"node_config.windows_node_config.osversion",
		},
		Hides:    normalize.UnspecifiedOrEmpty,
		Examples: []normalize.Example{{State: `"CGROUP_MODE_UNSPECIFIED"`, Hidden: `""`, Drift: `"CGROUP_MODE_V2"`}},
	},
	{
		Name:  "foreign-taint",
		Why:   "From provider 5 on, Terraform owns only the taints whose keys the code has.",
		Paths: []string{"node_config.taint"},
		Hides: isForeignTaint,
		Note:  noteForeignTaint,
		Examples: []normalize.Example{{
			State:  `[{"key": "a", "value": "1"}]`,
			Hidden: `[{"key": "b"}, {"key": "a", "value": "1"}]`,
			Drift:  `[{"key": "a", "value": "2"}]`,
			Around: normalize.Settings{"node_config.effective_taints": `[]`},
		}},
	},
}

func isForeignTaint(d normalize.Difference) bool {
	config := d.Parent.Want
	if d.Path != "node_config.taint" || d.Want.Exists() || !config.Get("effective_taints").Exists() {
		return false
	}
	hasItsKey := func(own value.Value) bool { return value.Equal(own.Get("key"), d.Got.Get("key")) }
	return !slices.ContainsFunc(config.Get("taint").Items(), hasItsKey)
}

func noteForeignTaint(d normalize.Difference) string {
	isIt := func(known value.Value) bool { return value.Equal(known, d.Got) }
	if slices.ContainsFunc(d.Parent.Want.Get("effective_taints").Items(), isIt) {
		return ""
	}
	return fmt.Sprintf("taint %q was set outside Terraform, which leaves it alone", d.Got.Get("key").Text())
}

func defaultConfidentialType(block string) normalize.Rule {
	return normalize.Rule{
		Name:  "default-confidential-type",
		Why:   "Confidential nodes that name no technology use SEV.",
		Paths: []string{block + ".confidential_instance_type"},
		Hides: func(d normalize.Difference) bool {
			return d.Parent.Got.Get("enabled").True() && normalize.Synonyms("", "SEV")(d)
		},
		Examples: []normalize.Example{{
			State:       `""`,
			Hidden:      `"SEV"`,
			Drift:       `"TDX"`,
			Around:      normalize.Settings{block + ".enabled": `true`},
			DriftAround: normalize.Settings{block + ".enabled": `false`},
		}},
	}
}

func sameScopes(d normalize.Difference) bool {
	return slices.Equal(scopeURLs(d.Want), scopeURLs(d.Got))
}

func scopeURLs(scopes value.Value, more ...string) []string {
	urls := append(scopes.Texts(), more...)
	for i, scope := range urls {
		urls[i] = compute.ScopeURL(scope)
	}
	return slices.Compact(slices.Sorted(slices.Values(urls)))
}
