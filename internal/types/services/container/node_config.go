package container

import (
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

// What clusters and pools share: the node_config block.

var loggingVariant = catalog.Attribute{From: "loggingConfig.variantConfig.variant", Convert: convert.OrText("DEFAULT")}

var nodeConfigAttributes = catalog.Attributes{
	"host_maintenance_policy": catalog.NotReadBack,
	"gpudirect_strategy":      {From: "gpuDirectConfig.gpuDirectStrategy"},
	"logging_variant":         loggingVariant,
	"service_account":         catalog.Refers("google_service_account.email"),
	"metadata":                {MayHoldSecret: true},
	"tags":                    catalog.Unordered,
	"node_image_config":       catalog.Unordered,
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

var boolAsWord = wordFor("TRUE", "FALSE")

// wordFor turns a flag into one of two words.
func wordFor(on, off string) convert.Func {
	return func(flag, _ value.Value) value.Value {
		if flag.True() {
			return value.NewString(on)
		}
		return value.NewString(off)
	}
}
