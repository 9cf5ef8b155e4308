package normalize

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	specs[resource.NodePool] = &Spec{
		Prepare: oldNodeConfig,
		Rules: append([]Rule{
			{Name: "automatic-upgrade", Paths: []string{"version"}, Hides: upgradedByGKE, Note: upgradeNote},
			{Name: "autoscaled-size", Paths: []string{"node_count"}, Hides: func(d Difference) bool {
				// Either side: a pool that has just left autoscaling keeps whatever size it had.
				return d.Resource.either(func(pool, _ value.Value) bool { return !pool.Get("autoscaling").IsEmpty() })
			}},
			{Name: "rewritten-by-a-resize", Paths: []string{"initial_node_count"}, Hides: always, Note: func(d Difference) string {
				return fmt.Sprintf("initial_node_count moved from %.0f to %.0f, as a resize can make it: if the code sets it, a plan would replace the pool",
					d.State.Float(), d.Live.Float())
			}},
			{Name: "range-by-size", Paths: []string{"network_config.pod_ipv4_cidr_block"}, Hides: sameRangeSize},
		}, nodeConfigRules...),
		Keys:        nodeConfigKeys,
		Ordered:     orderedInPools,
		Credentials: []string{"node_config.metadata"},
		Secrets:     []string{"node_config.containerd_config.registry_hosts.hosts.header.value"},
	}
}

// Mirrors are tried in order, and network interfaces are numbered in it.
var orderedInPools = []string{
	"node_config.containerd_config.registry_hosts.hosts", "node_config.containerd_config.registry_hosts.hosts.header.value",
	"network_config.additional_node_network_configs", "network_config.additional_pod_network_configs",
}

var nodeConfigKeys = map[string]string{
	"node_config.taint":                                         "key",
	"node_config.guest_accelerator":                             "type",
	"node_config.secondary_boot_disks":                          "disk_image",
	"node_config.sole_tenant_config.node_affinity":              "key",
	"node_config.containerd_config.registry_hosts":              "server",
	"node_config.containerd_config.registry_hosts.hosts":        "host",
	"node_config.containerd_config.registry_hosts.hosts.header": "key",
}

var nodeConfigRules = []Rule{
	{Name: "image-type-case", Paths: []string{"node_config.image_type"}, Hides: sameButForCase},
	{Name: "scope-alias", Paths: []string{"node_config.oauth_scopes"}, Hides: func(d Difference) bool {
		return slices.Equal(scopeURLs(d.State), scopeURLs(d.Live))
	}},
	{Name: "sandbox-label", Paths: []string{"node_config.labels"}, Hides: func(d Difference) bool {
		return strings.HasPrefix(d.Key, "sandbox.gke.io/") && added(d)
	}},
	{Name: "label-set-by-gke", Paths: []string{"node_config.resource_labels"}, Hides: func(d Difference) bool {
		return strings.HasPrefix(d.Key, "goog-gke")
	}},
	{Name: "no-accelerators", Paths: []string{"node_config.guest_accelerator"}, Hides: func(d Difference) bool {
		return d.Path == "node_config.guest_accelerator" && d.either(func(item, other value.Value) bool {
			return item.Kind() == value.Object && item.Get("count").IsEmpty() && !other.Exists()
		})
	}},
	{Name: "default-confidential-type", Paths: []string{"node_config.confidential_nodes.confidential_instance_type"}, Hides: defaultConfidentialType},
	{Name: "unspecified-is-empty", Hides: unspecifiedOrEmpty, Paths: []string{
		"node_config.linux_node_config.cgroup_mode", "node_config.linux_node_config.transparent_hugepage_enabled",
		"node_config.linux_node_config.transparent_hugepage_defrag", "node_config.linux_node_config.node_kernel_module_loading.policy",
		"node_config.windows_node_config.osversion",
	}},
	{Name: "foreign-taint", Paths: []string{"node_config.taint"}, Hides: foreignTaint, Note: func(d Difference) string {
		if slices.ContainsFunc(d.Parent.State.Get("effective_taints").Items(), func(known value.Value) bool { return value.Equal(known, d.Live) }) {
			return ""
		}
		return fmt.Sprintf("taint %q was set outside Terraform, which leaves it alone", d.Live.Get("key").Text())
	}},
}

// foreignTaint is for providers from 5 on, which own only the taints whose keys the configuration has.
func foreignTaint(d Difference) bool {
	config := d.Parent.State
	return d.Path == "node_config.taint" && !d.State.Exists() && config.Get("effective_taints").Exists() &&
		!slices.ContainsFunc(config.Get("taint").Items(), func(own value.Value) bool { return value.Equal(own.Get("key"), d.Live.Get("key")) })
}

func sameButForCase(d Difference) bool { return strings.EqualFold(d.State.Text(), d.Live.Text()) }

func unspecifiedOrEmpty(d Difference) bool {
	return d.either(func(a, b value.Value) bool { return a.IsEmpty() && strings.HasSuffix(b.Text(), "UNSPECIFIED") })
}

func defaultConfidentialType(d Difference) bool {
	return d.Parent.Live.Get("enabled").True() && synonyms("", "SEV")(d)
}

// sameRangeSize takes "/14" for any range of that size.
func sameRangeSize(d Difference) bool {
	return d.either(func(size, cidr value.Value) bool {
		return strings.HasPrefix(size.Text(), "/") && strings.HasSuffix(cidr.Text(), size.Text())
	})
}

func upgradedByGKE(d Difference) bool {
	management := d.Resource.Live.Get("management")
	if management.Kind() == value.Unknown {
		management = d.Resource.State.Get("management")
	}
	return management.At("auto_upgrade").True() && movedForward(d.Pair)
}

func upgradeNote(d Difference) string {
	if !movedForward(d.Pair) {
		return ""
	}
	return fmt.Sprintf("GKE upgraded %s from %s to %s", d.Path, d.State.Text(), d.Live.Text())
}

var digits = regexp.MustCompile(`\d{1,9}`)

// movedForward compares versions such as 1.33.5-gke.1080000 number by number.
func movedForward(p Pair) bool {
	numbers := func(version value.Value) []int {
		var parts []int
		for _, part := range digits.FindAllString(version.Text(), -1) {
			n, _ := strconv.Atoi(part)
			parts = append(parts, n)
		}
		return parts
	}
	return slices.Compare(numbers(p.State), numbers(p.Live)) < 0
}

// scopeAliases are gcloud's short names for OAuth scopes, where they are not the URL's last part.
var scopeAliases = map[string]string{
	"compute-ro": "compute.readonly", "compute-rw": "compute", "logging-write": "logging.write",
	"monitoring-read": "monitoring.read", "monitoring-write": "monitoring.write",
	"cloud-source-repos": "source.full_control", "cloud-source-repos-ro": "source.read_only",
	"service-control": "servicecontrol", "service-management": "service.management.readonly",
	"sql": "sqlservice", "sql-admin": "sqlservice.admin",
	"storage-full": "devstorage.full_control", "storage-ro": "devstorage.read_only", "storage-rw": "devstorage.read_write",
	"trace": "trace.append", "trace-append": "trace.append", "trace-ro": "trace.readonly",
	"useraccounts-ro": "cloud.useraccounts.readonly", "useraccounts-rw": "cloud.useraccounts", "userinfo-email": "userinfo.email",
}

const scopePrefix = "https://www.googleapis.com/auth/"

func scopeURLs(scopes value.Value, more ...string) []string {
	urls := append(scopes.Texts(), more...)
	for i, scope := range urls {
		if !strings.Contains(scope, "/") {
			urls[i] = scopePrefix + cmp.Or(scopeAliases[scope], scope)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(urls)))
}
