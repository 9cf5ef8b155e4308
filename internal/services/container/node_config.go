package container

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/catalog"
	"driftscan/internal/convert"
	"driftscan/internal/normalize"
	"driftscan/internal/value"
)

// What clusters and pools share: the node_config block.

var loggingVariant = catalog.Attribute{From: "loggingConfig.variantConfig.variant", Convert: convert.OrText("DEFAULT")}

var nodeConfigAttributes = catalog.Attributes{
	"host_maintenance_policy": catalog.NotReadBack,
	"logging_variant":         loggingVariant,
	"service_account":         catalog.Refers("google_service_account.email"),
	"metadata":                {MayHoldSecret: true},
	"tags":                    catalog.Unordered,
	"storage_pools":           catalog.Unordered,
	"taint":                   {From: "taints", Key: "key", Unordered: true, Adopted: true},
	"effective_taints":        {From: "taints"},
	"resource_manager_tags":   {From: "resourceManagerTags.tags"},
	"sandbox_config":          {Convert: convert.DropIfEmpty},
	"secondary_boot_disks":    {Key: "disk_image", Unordered: true},
	"guest_accelerator":       {From: "accelerators", Key: "type", Unordered: true},
	"guest_accelerator.count": {From: "acceleratorCount"},
	"guest_accelerator.type":  {From: "acceleratorType"},

	"kubelet_config.allowed_unsafe_sysctls":                 catalog.Unordered,
	"kubelet_config.cpu_cfs_quota":                          {Explicit: true},
	"kubelet_config.insecure_kubelet_readonly_port_enabled": {Convert: boolAsWord},
	"linux_node_config.hugepages_config":                    {From: "hugepages"},
	"linux_node_config.transparent_hugepage_defrag":         {EmptyIsUnset: true},
	"linux_node_config.node_kernel_module_loading.policy":   {EmptyIsUnset: true},
	"sole_tenant_config.node_affinity":                      {From: "nodeAffinities", Key: "key"},
	"sole_tenant_config.node_affinity.values":               catalog.Unordered,
	"windows_node_config.osversion":                         {From: "osVersion"},
}.With(containerdAttributes).Under("node_config")

var containerdAttributes = catalog.Attributes{
	"private_registry_access_config.certificate_authority_domain_config":       catalog.Unordered,
	"private_registry_access_config.certificate_authority_domain_config.fqdns": catalog.Unordered,

	"registry_hosts":                    {Key: "server", Unordered: true},
	"registry_hosts.hosts":              {Key: "host", Ordered: true}, // mirrors are tried in turn
	"registry_hosts.hosts.ca":           catalog.Unordered,
	"registry_hosts.hosts.capabilities": catalog.Unordered,
	"registry_hosts.hosts.client":       catalog.Unordered,
	"registry_hosts.hosts.header":       {Key: "key", Unordered: true},
	"registry_hosts.hosts.header.value": {Ordered: true, Masked: true, MayHoldSecret: true},
}.Under("containerd_config")

func boolAsWord(flag, _ value.Value) value.Value {
	if flag.True() {
		return value.NewString("TRUE")
	}
	return value.NewString("FALSE")
}

var nodeConfigRules = []normalize.Rule{
	{Name: "image-type-case", Paths: []string{"node_config.image_type"}, Hides: normalize.SameButForCase},
	{Name: "scope-alias", Paths: []string{"node_config.oauth_scopes"}, Hides: func(d normalize.Difference) bool {
		return slices.Equal(scopeURLs(d.State), scopeURLs(d.Live))
	}},
	{Name: "sandbox-label", Paths: []string{"node_config.labels"}, Hides: func(d normalize.Difference) bool {
		return strings.HasPrefix(d.Key, "sandbox.gke.io/") && normalize.Added(d)
	}},
	{Name: "label-set-by-gke", Paths: []string{"node_config.resource_labels"}, Hides: func(d normalize.Difference) bool {
		return strings.HasPrefix(d.Key, "goog-gke")
	}},
	{Name: "no-accelerators", Paths: []string{"node_config.guest_accelerator"}, Hides: func(d normalize.Difference) bool {
		return d.Path == "node_config.guest_accelerator" && d.Either(func(item, other value.Value) bool {
			return item.Kind() == value.Object && item.Get("count").IsEmpty() && !other.Exists()
		})
	}},
	{Name: "default-confidential-type", Paths: []string{"node_config.confidential_nodes.confidential_instance_type"}, Hides: defaultConfidentialType},
	{Name: "unspecified-is-empty", Hides: normalize.UnspecifiedOrEmpty, Paths: []string{
		"node_config.linux_node_config.cgroup_mode", "node_config.linux_node_config.transparent_hugepage_enabled",
		"node_config.linux_node_config.transparent_hugepage_defrag", "node_config.linux_node_config.node_kernel_module_loading.policy",
		"node_config.windows_node_config.osversion",
	}},
	{Name: "foreign-taint", Paths: []string{"node_config.taint"}, Hides: foreignTaint, Note: func(d normalize.Difference) string {
		if slices.ContainsFunc(d.Parent.State.Get("effective_taints").Items(), func(known value.Value) bool { return value.Equal(known, d.Live) }) {
			return ""
		}
		return fmt.Sprintf("taint %q was set outside Terraform, which leaves it alone", d.Live.Get("key").Text())
	}},
}

// foreignTaint is for providers from 5 on, which own only the taints whose keys the configuration has.
func foreignTaint(d normalize.Difference) bool {
	config := d.Parent.State
	return d.Path == "node_config.taint" && !d.State.Exists() && config.Get("effective_taints").Exists() &&
		!slices.ContainsFunc(config.Get("taint").Items(), func(own value.Value) bool { return value.Equal(own.Get("key"), d.Live.Get("key")) })
}

func defaultConfidentialType(d normalize.Difference) bool {
	return d.Parent.Live.Get("enabled").True() && normalize.Synonyms("", "SEV")(d)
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
