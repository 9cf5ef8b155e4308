package sqladmin

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// The starts of the methods that are logged under an instance, but change what is in it.
const (
	databaseMethods = "cloudsql.databases."
	userMethods     = "cloudsql.users."
)

// upkeep is clients, backups and restarts, which are all logged as admin activity on the instance.
var upkeep = []string{
	"cloudsql.backup", "cloudsql.sslcerts.",
	"cloudsql.instances.automatedbackup", "cloudsql.instances.connect", "cloudsql.instances.export",
	"cloudsql.instances.import", "cloudsql.instances.login", "cloudsql.instances.restart",
	"cloudsql.instances.truncatelog",
}

var audit = catalog.Audit{Unchanging: upkeep, Changes: func(_ catalog.ID, call value.Value) bool {
	isOfContents := calls(call, databaseMethods) || calls(call, userMethods)
	return call.Get("serviceName").Text() == "cloudsql.googleapis.com" && !isOfContents
}}

func calls(call value.Value, methods string) bool {
	return strings.HasPrefix(call.Get("methodName").Text(), methods)
}

// auditOfContents takes the calls of some methods that name the database or the user.
func auditOfContents(methods string) catalog.Audit {
	return catalog.Audit{Unchanging: upkeep, Changes: func(id catalog.ID, call value.Value) bool {
		name, _ := nameAndHost(id)
		isNamedAt := func(path string) bool { return call.At(path).Text() == name }
		isNamed := slices.ContainsFunc([]string{"request.name", "request.database", "request.body.name"}, isNamedAt)
		ending := id.Parent + "/" + id.Type.Source.Collection.Name + "/" + name
		isAboutIt := isNamed || strings.HasSuffix(call.Get("resourceName").Text(), ending)
		return isAboutIt && calls(call, methods)
	}}
}
