package sqladmin

import (
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

// Database is a database in an instance.
var Database = catalog.Definition{
	Name:     "google_sql_database",
	Optional: true,
	Identity: catalog.Path("projects/{project}/instances/{instance}/databases/{name}"),
	Source:   catalog.Source{Collection: contents("databases", "Database"), Parent: Instance.Name, Object: "Database"},
	Prepare:  withoutUnread,
	Rules:    []normalize.Rule{normalize.CaseRule("charset")},
	Owner: func(o catalog.Object) string {
		return builtIn(o, o.ID.Name, map[string][]string{
			"POSTGRES":  {"postgres", "cloudsqladmin", "template0", "template1"},
			"MYSQL":     {"mysql", "sys", "information_schema", "performance_schema"},
			"SQLSERVER": {"master", "model", "msdb", "tempdb"},
		})
	},
	Implicit:     isReplicated,
	PartOfParent: true,
	Audit:        auditOfContents(databaseMethods),
	Code:         catalog.Code{File: "databases"},
}

// withoutUnread is for a state that was written while the instance was stopped, when the provider reads nothing.
func withoutUnread(p normalize.Pair) normalize.Pair {
	for _, name := range []string{"charset", "collation"} {
		if !p.Want.Get(name).IsSet() {
			p.Want = p.Want.With(name, p.Got.Get(name))
		}
	}
	return p
}
