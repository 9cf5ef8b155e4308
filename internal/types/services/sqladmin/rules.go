package sqladmin

import (
	"regexp"
	"strconv"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
)

const availability = "settings.availability_type"

var rules = []normalize.Rule{
	{
		Name:  "disk-grew",
		Why:   "Under automatic resizing the disk grows by itself.",
		Paths: []string{"settings.disk_size"},
		Hides: func(d normalize.Difference) bool {
			return d.Parent.Got.Get("disk_autoresize").True() && d.Got.Float() > d.Want.Float()
		},
		Note: func(d normalize.Difference) string {
			return "the disk grew from " + d.Want.Text() + " to " + d.Got.Text() + " GB"
		},
		Examples: []normalize.Example{{
			State:       `10`,
			Hidden:      `15`,
			Drift:       `5`,
			Around:      normalize.Settings{"settings.disk_autoresize": `true`},
			DriftAround: normalize.Settings{"settings.disk_autoresize": `false`},
		}},
	},
	{
		Name:  "maintenance",
		Why:   "Google moves an instance to newer maintenance versions of its major version.",
		Paths: []string{"maintenance_version"},
		Hides: isMaintenance,
		Note: func(d normalize.Difference) string {
			return "maintenance moved it from " + d.Want.Text() + " to " + d.Got.Text()
		},
		Examples: []normalize.Example{{
			State:  `"POSTGRES_16_9.R20250302.00_31"`,
			Hidden: `"POSTGRES_16_10.R20250727.00_14"`,
			Drift:  `"POSTGRES_16_8.R20241208.01_02"`,
		}},
	},
	{
		Name:   "minor-upgrade",
		Why:    "From 8.0.35 on, Google upgrades the minor version of MySQL 8.0.",
		Paths:  []string{"database_version"},
		Hides:  isMinorUpgrade,
		Google: normalize.Moves,
		Examples: []normalize.Example{
			{State: `"MYSQL_8_0"`, Hidden: `"MYSQL_8_0_40"`, Drift: `"MYSQL_8_4"`},
			{
				State:       `"MYSQL_8_0_36"`,
				Hidden:      `"MYSQL_8_0_40"`,
				Drift:       `"MYSQL_8_0_35"`,
				Around:      normalize.Settings{"settings.auto_upgrade_enabled": `true`},
				DriftAround: normalize.Settings{"settings.auto_upgrade_enabled": `false`},
			},
		},
	},
	{
		Name:   "failover",
		Why:    "A failover swaps the two zones of a regional instance, and Google picks a zone that is not given.",
		Paths:  []string{zones + ".zone", zones + ".secondary_zone"},
		Hides:  isZoneOfGoogle,
		Google: normalize.Moves,
		Examples: []normalize.Example{
			{
				State:       `"a"`,
				Hidden:      `"b"`,
				Drift:       `"c"`,
				Around:      normalize.Settings{availability: `"REGIONAL"`, zones + ".secondary_zone": `"b"`},
				DriftAround: normalize.Settings{availability: `"ZONAL"`},
			},
			{Path: zones + ".secondary_zone", State: `""`, Hidden: `"b"`},
		},
	},
	{
		Name:   "write-endpoint",
		Why:    "Google gives an instance its write endpoint, and takes it away. The name survives a switchover.",
		Paths:  []string{writeEndpoint},
		Hides:  func(d normalize.Difference) bool { return d.Want.IsEmpty() || d.Got.IsEmpty() },
		Google: normalize.Moves,
		Examples: []normalize.Example{
			{State: `""`, Hidden: `"primary.example."`},
			{State: `"primary.example."`, Hidden: `""`, Drift: `"other.example."`},
		},
	},
	{
		Name:     "new-network-architecture",
		Why:      "Google moves instances to its new network architecture, from which there is no way back.",
		Paths:    []string{newNetwork},
		Hides:    normalize.Added,
		Google:   normalize.Moves,
		Examples: []normalize.Example{{State: `false`, Hidden: `true`}},
	},
	{
		Name:  "edition-left-out",
		Why:   "The API leaves out an older instance's edition, or fills in `ENTERPRISE`.",
		Paths: []string{"settings.edition"},
		Hides: func(d normalize.Difference) bool { return d.Got.IsEmpty() || normalize.Synonyms("", "ENTERPRISE")(d) },
		Note: func(d normalize.Difference) string {
			if d.Want.IsEmpty() || d.Want.Text() == "ENTERPRISE" {
				return ""
			}
			return "settings.edition was not checked: the API does not return it"
		},
		Examples: []normalize.Example{
			{State: `""`, Hidden: `"ENTERPRISE"`, Drift: `"ENTERPRISE_PLUS"`},
			{State: `"ENTERPRISE_PLUS"`, Hidden: `null`, Drift: `"ENTERPRISE"`},
		},
	},
	normalize.RangeRule(network + ".authorized_networks.value"),
	normalize.TimeRule(network + ".authorized_networks.expiration_time"),
	normalize.DurationRule(
		"settings.password_validation_policy.password_change_interval",
		"settings.sql_server_audit_config.retention_interval", "settings.sql_server_audit_config.upload_interval",
	),
	{
		Name:  "disk-type-spelling",
		Why:   "A disk type may be in either case, with dashes or underscores.",
		Paths: []string{"settings.disk_type"},
		Hides: normalize.EachString(func(a, b string) bool {
			return strings.EqualFold(strings.ReplaceAll(a, "-", "_"), strings.ReplaceAll(b, "-", "_"))
		}),
		Examples: []normalize.Example{{State: `"pd-ssd"`, Hidden: `"PD_SSD"`, Drift: `"PD_HDD"`}},
	},
	{
		Name: "backups-by-backup-and-dr",
		Why:  "Under enhanced backups, the Backup and DR service decides the settings.",
		Paths: []string{
			backups + ".enabled", backups + ".binary_log_enabled", backups + ".start_time",
			backups + ".point_in_time_recovery_enabled", backups + ".transaction_log_retention_days",
			backups + ".backup_retention_settings",
		},
		Hides: func(d normalize.Difference) bool {
			return d.Resource.Got.At(backups+".backup_tier").Text() == "ENHANCED"
		},
		Examples: []normalize.Example{{
			State:       `true`,
			Hidden:      `false`,
			Around:      normalize.Settings{backups + ".backup_tier": `"ENHANCED"`},
			DriftAround: normalize.Settings{backups + ".backup_tier": `"STANDARD"`},
		}},
	},
	{
		Name:  "availability-of-a-read-pool",
		Why:   "A read pool's availability follows from its number of nodes.",
		Paths: []string{availability},
		Hides: func(d normalize.Difference) bool {
			return d.Resource.Got.Get("instance_type").Text() == "READ_POOL_INSTANCE"
		},
		Examples: []normalize.Example{{
			State:       `"ZONAL"`,
			Hidden:      `"REGIONAL"`,
			Around:      normalize.Settings{"instance_type": `"READ_POOL_INSTANCE"`},
			DriftAround: normalize.Settings{"instance_type": `"CLOUD_SQL_INSTANCE"`},
		}},
	},
	{
		Name:  "autoscaled-read-pool",
		Why:   "A read pool that scales by itself sets its own number of nodes.",
		Paths: []string{"node_count"},
		Hides: func(d normalize.Difference) bool { return d.Resource.Got.At(readPool + ".enabled").True() },
		Examples: []normalize.Example{{
			State:       `2`,
			Hidden:      `5`,
			Around:      normalize.Settings{readPool + ".enabled": `true`},
			DriftAround: normalize.Settings{readPool + ".enabled": `false`},
		}},
	},
	{
		Name:  "replica-with-project",
		Why:   "A replica's name is the same with or without its project.",
		Paths: []string{"replication_cluster.failover_dr_replica_name"},
		Hides: func(d normalize.Difference) bool {
			return d.Either(func(a, b value.Value) bool {
				return !a.IsEmpty() && strings.HasSuffix(b.Text(), ":"+a.Text())
			})
		},
		Examples: []normalize.Example{{State: `"standby"`, Hidden: `"p:standby"`, Drift: `"p:other"`}},
	},
	{
		Name:  "unspecified-rotation",
		Why:   "An unspecified rotation mode is the same as none.",
		Paths: []string{network + ".server_certificate_rotation_mode"},
		Hides: normalize.UnspecifiedOrEmpty,
		Examples: []normalize.Example{
			{State: `""`, Hidden: `"SERVER_CERTIFICATE_ROTATION_MODE_UNSPECIFIED"`, Drift: `"NO_AUTOMATIC_ROTATION"`},
		},
	},
}

// maintenanceVersion has the engine with its major version, and the date and build of the release.
var maintenanceVersion = regexp.MustCompile(`^([A-Z]+_\d+)_.*\.R(\d{8}\..+)$`)

func isMaintenance(d normalize.Difference) bool {
	from := maintenanceVersion.FindStringSubmatch(d.Want.Text())
	to := maintenanceVersion.FindStringSubmatch(d.Got.Text())
	return from != nil && to != nil && from[1] == to[1] && from[2] <= to[2]
}

func isMinorUpgrade(d normalize.Difference) bool {
	const firstUpgraded = 35
	minor, _ := strconv.Atoi(strings.TrimPrefix(d.Got.Text(), "MYSQL_8_0_"))
	before, err := strconv.Atoi(strings.TrimPrefix(d.Want.Text(), "MYSQL_8_0_"))
	if err == nil {
		return d.Resource.Got.At("settings.auto_upgrade_enabled").True() && minor > before
	}
	return d.Want.Text() == "MYSQL_8_0" && minor >= firstUpgraded
}

func isZoneOfGoogle(d normalize.Difference) bool {
	if normalize.Added(d) {
		return true
	}
	other := d.Parent.Want.Get("zone")
	if d.Field.Name == "zone" {
		other = d.Parent.Want.Get("secondary_zone")
	}
	isRegional := d.Resource.Got.At(availability).Text() == "REGIONAL"
	mayBeOtherZone := other.IsEmpty() || value.Equal(other, d.Got)
	return isRegional && mayBeOtherZone
}
