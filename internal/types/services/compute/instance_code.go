package compute

import (
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

func tidyInstance(d *catalog.Draft) {
	d.Drop(startupScript, "desired_status") // an import leaves them empty
	d.DropIf("scheduling.on_host_maintenance", "MIGRATE")
	d.DropIf("scheduling.provisioning_model", "STANDARD")
	if d.At("reservation_affinity.type").Text() == "ANY_RESERVATION" {
		d.Drop("reservation_affinity")
	}
	tidyDisks(d)
	d.EachItem("network_interface", func(nic value.Value) value.Value { return tidyInterface(d, nic) })
	for _, key := range signInKeys {
		if d.At("metadata").Get(key).Exists() {
			d.DropKeys("metadata", func(other string) bool { return other == key })
			d.IgnoreKey("metadata", key, "gcloud and the console add keys here as people sign in.")
		}
	}
}

// tidyDisks says either what the boot disk is made from, or which disk it is.
func tidyDisks(d *catalog.Draft) {
	d.Drop("boot_disk.interface", "boot_disk.guest_os_features", bootParams+".architecture")
	d.DropIf("boot_disk.device_name", "persistent-disk-0")
	params := d.At(bootParams).First()
	// These are not computed, so code must have them although the disk exists.
	mustBeSaid := params.Get("enable_confidential_compute").True() ||
		!params.Get("storage_pool").IsEmpty() || !params.Get("replica_zones").IsEmpty()
	if params.Get("image").IsEmpty() && !mustBeSaid {
		d.Drop(bootParams)
	} else {
		d.Drop("boot_disk.source")
	}
	if len(d.At(bootParams+".resource_policies").Items()) > 1 {
		d.Drop(bootParams + ".resource_policies")
	}
	d.EachItem("scratch_disk", func(disk value.Value) value.Value {
		if strings.HasPrefix(disk.Get("device_name").Text(), "local-ssd-") {
			return disk.Without("device_name")
		}
		return disk
	})
}

// tidyInterface leaves the addresses to Google, since a machine does not say which of them are reserved.
func tidyInterface(d *catalog.Draft, nic value.Value) value.Value {
	nic = nic.Without("network_ip", "ipv6_address", "internal_ipv6_prefix_length", "subnetwork_project")
	if nic.Get("stack_type").Text() == "IPV4_ONLY" {
		nic = nic.Without("stack_type")
	}
	if !nic.At("access_config.nat_ip").IsEmpty() {
		const text = "If its external address is a reserved one, give that as nat_ip."
		d.Remark("network_interface.access_config", text)
	}
	nic = nic.Without("access_config.nat_ip", "ipv6_access_config.external_ipv6",
		"ipv6_access_config.external_ipv6_prefix_length")
	if nic.At("access_config.network_tier").Text() == "PREMIUM" {
		nic = nic.Without("access_config.network_tier")
	}
	return nic
}
