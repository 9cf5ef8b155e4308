// Package sqladmin defines Cloud SQL's instances, with their databases and users.
package sqladmin

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/services/compute"
)

var instances = &catalog.Collection{
	API: &catalog.API{
		Name:             "sqladmin.googleapis.com",
		EndpointVariable: "GOOGLE_SQL_CUSTOM_ENDPOINT",
		Endpoint:         "https://sqladmin.googleapis.com/sql/v1beta4/",
		Discovery:        "sqladmin/v1beta4",
	},
	Name:        "instances",
	Permissions: []string{"cloudsql.instances.list"},
	AssetType:   "sqladmin.googleapis.com/Instance",
	Query:       url.Values{"maxResults": {"1000"}},
	Items:       "items",
	Unreached:   unreachedRegions,
}

const (
	backups  = "settings.backup_configuration"
	network  = "settings.ip_configuration"
	readPool = "settings.read_pool_auto_scale_config"
	zones    = "settings.location_preference"

	newNetwork    = "enforce_new_sql_network_architecture"
	writeEndpoint = "replication_cluster.psa_write_endpoint"
)

// Instance is a Cloud SQL instance.
var Instance = catalog.Definition{
	Name:     "google_sql_database_instance",
	Identity: catalog.Path("projects/{project}/instances/{name}"),
	Source:   catalog.Listed(instances, "DatabaseInstance"),
	Attributes: catalog.Attributes{
		"deletion_protection":      catalog.ProviderOnly,
		"final_backup_description": catalog.ProviderOnly,
		"root_password_wo_version": catalog.ProviderOnly,

		"include_replicas_for_major_version_upgrade":       catalog.ProviderOnly,
		"switch_transaction_logs_to_cloud_storage_enabled": catalog.NotReadBack,
		newNetwork: {From: "sqlNetworkArchitecture", Convert: convert.Equals("NEW_NETWORK_ARCHITECTURE")},

		"backupdr_backup":               catalog.SentOnCreation,
		"clone":                         catalog.SentOnCreation,
		"restore_backup_context":        catalog.SentOnCreation,
		"point_in_time_restore_context": catalog.SentOnCreation,
		"root_password":                 catalog.WriteOnly,
		"root_password_wo":              catalog.WriteOnly,

		"encryption_key_name": {
			From:        "diskEncryptionConfiguration.kmsKeyName",
			KeptWithout: "diskEncryptionConfiguration",
		},
		"master_instance_name": {
			Convert:  withoutOwnProject,
			Replaces: unlessSwitchover,
			RefersTo: []string{"google_sql_database_instance.name"},
		},
		"replica_names":       catalog.Unordered,
		"replication_cluster": {Convert: convert.Always, OffIsAbsent: true},

		"replica_configuration.cascadable_replica": {Replaces: unlessSwitchover},
	}.With(replicaSource.Under("replica_configuration"), settings.Under("settings"), connectivity.Under(network)),
	KeepsEmptyBlocks: true,
	Labels:           "settings.user_labels",
	Status:           catalog.Status{Field: "state", Steady: []string{"RUNNABLE"}},
	Prepare:          withoutWhatIsNotRead,
	Rules:            rules,
	Risks: []catalog.Risk{
		catalog.OpenToTheWorld("the database is open to the whole internet", network+".authorized_networks"),
		catalog.Setting("backups are off", backups+".enabled"),
		catalog.Setting("deletion protection is off", "settings.deletion_protection_enabled"),
	},
	Share: withoutManagedReplicas,
	Audit: audit,
	Code:  catalog.Code{File: "databases", Tidy: tidyInstance},
}

// replicaSource says how a replica reaches a server outside Cloud SQL.
var replicaSource = catalog.Attributes{
	"ca_certificate":            catalog.SentOnCreation,
	"client_certificate":        catalog.SentOnCreation,
	"client_key":                catalog.WriteOnly,
	"connect_retry_interval":    catalog.SentOnCreation,
	"dump_file_path":            catalog.SentOnCreation,
	"master_heartbeat_period":   catalog.SentOnCreation,
	"password":                  catalog.WriteOnly,
	"ssl_cipher":                catalog.SentOnCreation,
	"username":                  catalog.SentOnCreation,
	"verify_server_certificate": catalog.SentOnCreation,
}

var settings = catalog.Attributes{
	"disk_type":             {From: "dataDiskType"},
	"disk_size":             {From: "dataDiskSizeGb", Replaces: undoingShrinks},
	"disk_autoresize":       {From: "storageAutoResize"},
	"disk_autoresize_limit": {From: "storageAutoResizeLimit"},
	"auto_upgrade_enabled":  {Replaces: catalog.CannotBeTurnedOff},

	"active_directory_config.dns_servers": catalog.Unordered,

	"database_flags":               {Key: "name"},
	"connection_pool_config.flags": {Key: "name"},
	"deny_maintenance_period":      {From: "denyMaintenancePeriods"},
	"data_cache_config":            {Convert: convert.Always, OffIsAbsent: true},

	"read_pool_auto_scale_config":                {Convert: convert.Always, OffIsAbsent: true},
	"read_pool_auto_scale_config.target_metrics": {Key: "metric"},
}

var connectivity = catalog.Attributes{
	"require_ssl":         {Retired: "5.42.0"},
	"authorized_networks": {Key: "value", KeyForm: normalize.RangeKey},
	"private_network": {
		Replaces:  func(c catalog.Change) bool { return c.Want.IsEmpty() },
		RefersTo:  []string{compute.NetworkID},
		ShortLink: true,
	},
	"allocated_ip_range": catalog.Refers("google_compute_global_address.name"),

	"psc_config.psc_auto_connections":                             {Key: "consumer_network", Unordered: true},
	"psc_config.psc_auto_connections.consumer_service_project_id": {From: "consumerProject"},
}

func unreachedRegions(page value.Value) []string {
	var regions []string
	for _, warning := range page.Get("warnings").Items() {
		if warning.Get("code").Text() == "REGION_UNREACHABLE" {
			regions = append(regions, cmp.Or(warning.Get("region").Text(), "a region"))
		}
	}
	return regions
}

func withoutOwnProject(name, instance value.Value) value.Value {
	if !name.IsSet() {
		return name
	}
	return value.NewString(strings.TrimPrefix(name.Text(), instance.Get("project").Text()+":"))
}

// unlessSwitchover knows the one way in which a primary becomes a replica in place.
func unlessSwitchover(c catalog.Change) bool {
	primary := c.Resource.Want.Get("master_instance_name").Text()
	return !slices.Contains(c.Resource.Got.Get("replica_names").Texts(), primary)
}

// withoutManagedReplicas is for the replicas that Terraform made or destroyed after it last read their primary.
// Only a new one that no state has is the primary's drift.
func withoutManagedReplicas(managed catalog.ManagedResource, p normalize.Pair) normalize.Pair {
	const path = "replica_names"
	known := p.Want.Get(path).Texts()
	isUnmanaged := func(name string) bool {
		replica := managed.ID
		replica.Name = name
		return !slices.Contains(known, name) && !managed.Manages(replica)
	}
	if !slices.ContainsFunc(p.Got.Get(path).Texts(), isUnmanaged) {
		p.Want, p.Got = p.Want.Without(path), p.Got.Without(path)
	}
	return p
}

func undoingShrinks(c catalog.Change) bool { return c.Want.Float() < c.Got.Float() }

// withoutWhatIsNotRead is for older providers. Those with require_ssl read ssl_mode only if the code sets it.
func withoutWhatIsNotRead(p normalize.Pair) normalize.Pair {
	const mode = network + ".ssl_mode"
	if p.Want.At(network+".require_ssl").Exists() && p.Want.At(mode).IsEmpty() {
		p.Want = p.Want.With(mode, p.Got.At(mode))
	}
	if !p.Want.Get(newNetwork).Exists() { // every new instance has it, so it is worth no note
		p.Got = p.Got.Without(newNetwork)
	}
	return p
}

func tidyInstance(d *catalog.Draft) {
	// Google moves these, or fills them in from other instances.
	d.Drop("maintenance_version", "replica_names", writeEndpoint, newNetwork)
	if d.At("settings.disk_autoresize").True() {
		d.Drop("settings.disk_size")
	}
	if d.At(readPool + ".enabled").True() {
		d.Drop("node_count")
	}
	if d.Schema.Has(network + ".require_ssl") {
		useRequireSSL(d)
	}
	if !d.At(backups+".enabled").True() && !d.At(backups+".binary_log_enabled").True() {
		d.Drop(backups) // its schedule means nothing
	}
	if d.At("settings.availability_type").Text() == "REGIONAL" {
		d.Drop(zones) // a failover moves it
	}
	d.DropIf("instance_type", "READ_REPLICA_INSTANCE")
	d.DropIf("settings.disk_type", "PD_SSD")
	d.DropIf("instance_type", "CLOUD_SQL_INSTANCE")
	d.DropIf("settings.connector_enforcement", "NOT_REQUIRED")
	d.DropIf(network+".server_ca_mode", "GOOGLE_MANAGED_INTERNAL_CA")
	d.DropIf(network+".server_certificate_rotation_mode", "SERVER_CERTIFICATE_ROTATION_MODE_UNSPECIFIED")
}

// useRequireSSL is for provider 5, whose import reads only the older of the two settings.
func useRequireSSL(d *catalog.Draft) {
	mode := d.At(network + ".ssl_mode").Text()
	d.Drop(network + ".ssl_mode")
	if mode == "ENCRYPTED_ONLY" && !d.At(network+".require_ssl").True() {
		d.Remark(network, `ssl_mode is "ENCRYPTED_ONLY" live, but this provider's import does not read it. `+
			"Add it with the next change.")
	}
}
