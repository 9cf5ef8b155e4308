package compute

import (
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

var (
	instances = collection("instances", "Instance", catalog.AggregatedOnly, "compute.instances.list")
	disks     = collection("disks", "Disk", catalog.AggregatedOnly, "compute.disks.list")
)

const (
	instancePath = "projects/{project}/zones/{zone}/instances/{name}"

	bootParams    = "boot_disk.initialize_params"
	startupScript = "metadata_startup_script"
	startupKey    = "startup-script"
	// bootDiskField is where a machine's object gets that of its boot disk.
	bootDiskField = "@bootDisk"
)

// Instance is a virtual machine.
var Instance = catalog.Definition{
	Name:     "google_compute_instance",
	Optional: true,
	Identity: catalog.Path(instancePath),
	Source:   catalog.Listed(instances, "Instance"),
	Needs:    &catalog.Dependency{Collection: disks, Join: withBootDisk},
	Attributes: catalog.Attributes{
		"allow_stopping_for_update": catalog.ProviderOnly,
		"params":                    catalog.SentOnCreation,
		"workload_identity_config":  catalog.NotReadBack,

		"machine_type":      {Convert: ownName},
		"desired_status":    {From: "status"},
		"current_status":    {From: "status"},
		"instance_id":       {From: "id"},
		"enable_display":    {From: "displayDevice.enableDisplay"},
		"tags":              {From: "tags.items", KeptWithout: "tags"},
		"resource_policies": {Unordered: true, ShortLink: true},
		"metadata":          {Convert: metadataEntries, MayHoldSecret: true},
		startupScript:       {From: "metadata", Convert: scriptIn, MayHoldSecret: true},

		"service_account":       {From: "serviceAccounts"},
		"service_account.email": catalog.Refers("google_service_account.email"),

		"guest_accelerator":       {From: "guestAccelerators", Unordered: true},
		"guest_accelerator.count": {From: "acceleratorCount"},
		"guest_accelerator.type":  {From: "acceleratorType"},

		"advanced_machine_features":                 {OffIsAbsent: true},
		"confidential_instance_config":              {OffIsAbsent: true},
		"instance_encryption_key.kms_key_self_link": {From: "kmsKeyName"},

		"reservation_affinity":                             {Convert: withSpecificReservation},
		"reservation_affinity.type":                        {From: "consumeReservationType"},
		"reservation_affinity.specific_reservation.values": catalog.Unordered,

		"boot_disk":                   {From: "disks", Convert: disksWhere(isBoot)},
		"boot_disk.guest_os_features": {Convert: convert.Pluck("type"), Unordered: true},
		bootParams:                    {From: "/" + bootDiskField, KeptWithout: "/" + bootDiskField},
		"scratch_disk":                {From: "disks", Convert: disksWhere(isScratch), Ordered: true},
		"scratch_disk.size":           {From: "diskSizeGb"},
		"attached_disk": {
			From: "disks", Convert: disksWhere(isAttached),
			Key: "source", KeyForm: resource.LastSegment, Unordered: true,
		},
		// Network interfaces are numbered in this order.
		"network_interface": {From: "networkInterfaces", Ordered: true},
	}.With(
		persistentDisk.Under("boot_disk", "attached_disk"),
		bootDiskParams.Under(bootParams),
		networkInterface.Under("network_interface"),
	),
	KeepsEmptyBlocks: true,
	Labels:           "labels",
	DefaultLabels:    true,
	Status:           catalog.Status{Field: "status", Steady: []string{"RUNNING"}},
	Prepare:          asTheStateAsks,
	Rules:            instanceRules,
	Risks: []catalog.Risk{
		{Phrase: "a new SSH key can sign in", Paths: []string{"metadata"}, When: gainsSSHKey},
		catalog.Setting("deletion protection is off", "deletion_protection"),
	},
	Claimants: []catalog.Claimant{
		{Name: "google_compute_instance_from_template", Path: instancePath},
		{Name: "google_compute_instance_from_machine_image", Path: instancePath},
		{
			Name:  "google_compute_attached_disk",
			Path:  "projects/{project}/zones/{zone}/instances/{instance}",
			Claim: claimDisk,
		},
	},
	Owner: instanceOwner,
	Audit: catalog.Audit{LoggedAs: []string{"gce_instance"}, Unchanging: []string{
		"compute.instances.automaticrestart", "compute.instances.migrateonhostmaintenance",
	}},
	Code: catalog.Code{File: "machines", Tidy: tidyInstance},
}

var persistentDisk = catalog.Attributes{
	"source":                          catalog.Link(),
	"kms_key_self_link":               {From: "diskEncryptionKey.kmsKeyName", Convert: withoutKeyVersion},
	"disk_encryption_key_sha256":      {From: "diskEncryptionKey.sha256"},
	"disk_encryption_key_raw":         catalog.WriteOnly,
	"disk_encryption_key_rsa":         catalog.WriteOnly,
	"disk_encryption_service_account": catalog.NotReadBack,
	"force_attach":                    catalog.NotReadBack,
}

var bootDiskParams = catalog.Attributes{
	"image":                          {From: "sourceImage", ShortLink: true},
	"size":                           {From: "sizeGb"},
	"type":                           {Convert: ownName},
	"storage_pool":                   {Convert: ownName},
	"replica_zones":                  {Convert: ownName, Unordered: true},
	"resource_policies":              {Unordered: true, ShortLink: true},
	"snapshot":                       catalog.NotReadBack,
	"resource_manager_tags":          catalog.SentOnCreation,
	"source_image_encryption_key":    catalog.SentOnCreation,
	"source_snapshot_encryption_key": catalog.SentOnCreation,
}

var networkInterface = catalog.Attributes{
	"network":            catalog.Link(NetworkID),
	"subnetwork":         catalog.Link(SubnetworkID),
	"subnetwork_project": {From: "subnetwork", Convert: projectOfLink},
	"network_attachment": {Convert: relativeLink},
	"network_ip":         {From: "networkIP"},
	"alias_ip_range":     {From: "aliasIpRanges", Unordered: true},
	"ipv6_access_config": {From: "ipv6AccessConfigs", Ordered: true},

	"access_config":        {From: "accessConfigs", Convert: withPublishedNames, Ordered: true, Switch: true},
	"access_config.nat_ip": {From: "natIP"},
}

func isBoot(disk value.Value) bool     { return disk.Get("boot").True() }
func isScratch(disk value.Value) bool  { return !isBoot(disk) && disk.Get("type").Text() == "SCRATCH" }
func isAttached(disk value.Value) bool { return !isBoot(disk) && !isScratch(disk) }

func disksWhere(isWanted func(disk value.Value) bool) convert.Func {
	return func(all, _ value.Value) value.Value { return all.Filter(isWanted) }
}

// withBootDisk leaves a machine as it is if its disk is not found, or the source has no disks.
func withBootDisk(machine value.Value, find func(link string) value.Value) (_ value.Value, incomplete bool) {
	link := machine.Get("disks").Filter(isBoot).First().Get("source").Text()
	if link == "" {
		return machine, false
	}
	disk := find(link)
	hasFailed := disk.Kind() == value.Unknown && disk.Doubt() == value.Failed
	if disk.Kind() == value.Object || hasFailed {
		machine = machine.With(bootDiskField, disk)
	}
	return machine, hasFailed
}

var (
	ownName           = convert.EachText(resource.LastSegment)
	relativeLink      = convert.EachText(resource.Relative)
	projectOfLink     = convert.EachText(func(link string) string { return resource.Project(resource.Relative(link)) })
	withoutKeyVersion = convert.EachText(keyOfVersion)
)

func keyOfVersion(name string) string {
	key, _, _ := strings.Cut(name, "/cryptoKeyVersions")
	return key
}

func metadataEntries(metadata, _ value.Value) value.Value {
	var entries []value.Member
	for _, item := range metadata.Get("items").Items() {
		text := value.NewString(item.Get("value").Text())
		entries = append(entries, value.Member{Name: item.Get("key").Text(), Value: text})
	}
	return value.NewObject(entries...)
}

func scriptIn(metadata, machine value.Value) value.Value {
	return metadataEntries(metadata, machine).Get(startupKey)
}

func withSpecificReservation(affinity, _ value.Value) value.Value {
	if affinity.Get("consumeReservationType").Text() != "SPECIFIC_RESERVATION" {
		return affinity
	}
	return affinity.With("specificReservation", affinity)
}

// withPublishedNames drops a reverse name that is switched off.
func withPublishedNames(configs, _ value.Value) value.Value {
	return configs.Map(func(config value.Value) value.Value {
		if config.Get("setPublicPtr").True() {
			return config
		}
		return config.Without("publicPtrDomainName")
	})
}

// asTheStateAsks does what the provider does by the state: it has the startup script in one of two places,
// and reads two attributes only if they are set.
func asTheStateAsks(p normalize.Pair) normalize.Pair {
	if p.Want.Get(startupScript).IsEmpty() {
		p.Got = p.Got.Without(startupScript)
	} else {
		p.Want, p.Got = withoutStartupKey(p.Want), withoutStartupKey(p.Got)
	}
	for _, path := range []string{"desired_status", "boot_disk.interface"} {
		if p.Want.At(path).IsEmpty() {
			p.Got = p.Got.Without(path)
		}
	}
	return p
}

func withoutStartupKey(machine value.Value) value.Value {
	return machine.With("metadata", machine.Get("metadata").Without(startupKey))
}

func claimDisk(attachment catalog.ManagedResource) catalog.Claim {
	name := resource.LastSegment(attachment.State.Get("disk").Text())
	isIt := func(disk value.Value) bool { return resource.LastSegment(disk.Get("source").Text()) == name }
	return catalog.Claim{Object: attachment.ID, Attributes: []string{"attached_disk"}, Items: isIt}
}
