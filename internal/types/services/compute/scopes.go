package compute

import (
	"cmp"
	"strings"
)

// ScopePrefix starts the address of every OAuth scope.
const ScopePrefix = "https://www.googleapis.com/auth/"

// scopeAliases are gcloud's short names for scopes, where they are not the end of the address.
var scopeAliases = map[string]string{
	"cloud-source-repos":    "source.full_control",
	"cloud-source-repos-ro": "source.read_only",
	"compute-ro":            "compute.readonly",
	"compute-rw":            "compute",
	"logging-write":         "logging.write",
	"monitoring-read":       "monitoring.read",
	"monitoring-write":      "monitoring.write",
	"service-control":       "servicecontrol",
	"service-management":    "service.management.readonly",
	"sql":                   "sqlservice",
	"sql-admin":             "sqlservice.admin",
	"storage-full":          "devstorage.full_control",
	"storage-ro":            "devstorage.read_only",
	"storage-rw":            "devstorage.read_write",
	"trace":                 "trace.append",
	"trace-append":          "trace.append",
	"trace-ro":              "trace.readonly",
	"useraccounts-ro":       "cloud.useraccounts.readonly",
	"useraccounts-rw":       "cloud.useraccounts",
	"userinfo-email":        "userinfo.email",
}

// ScopeURL returns the address of a scope that may be given by its short name.
func ScopeURL(scope string) string {
	if strings.Contains(scope, "/") {
		return scope
	}
	return ScopePrefix + cmp.Or(scopeAliases[scope], scope)
}
