package sqladmin

import "driftscan/internal/types/catalog"

// audit leaves out clients, backups and upkeep, which are all logged as admin activity on the instance.
var audit = catalog.Audit{
	Changes: catalog.LoggedBy("cloudsql.googleapis.com").Changes,
	Unchanging: []string{
		"cloudsql.backup", "cloudsql.databases.", "cloudsql.sslcerts.", "cloudsql.users.",
		"cloudsql.instances.automatedbackup", "cloudsql.instances.connect", "cloudsql.instances.export",
		"cloudsql.instances.import", "cloudsql.instances.login", "cloudsql.instances.restart",
		"cloudsql.instances.truncatelog",
	},
}
