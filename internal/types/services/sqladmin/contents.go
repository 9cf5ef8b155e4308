package sqladmin

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// contents declares a list of what is in an instance. The inventory has none, so the asset type is our own.
func contents(name, kind string) *catalog.Collection {
	return &catalog.Collection{
		API:            instances.API,
		Name:           name,
		Layout:         catalog.ByParent,
		Permissions:    []string{"cloudsql." + name + ".list"},
		AssetType:      "sqladmin.googleapis.com/" + kind,
		NotInInventory: true,
		Items:          "items",
		WhyClosed:      whyClosed,
	}
}

func whyClosed(instance value.Value, refusal string) string {
	isStopped := instance.At("settings.activationPolicy").Text() == "NEVER"
	isDown := slices.Contains([]string{"SUSPENDED", "PENDING_CREATE", "FAILED"}, instance.Get("state").Text())
	switch {
	case isStopped, isDown, strings.Contains(refusal, "instance is not running"):
		return "the instance is not running"
	case instance.Get("instanceType").Text() == "ON_PREMISES_INSTANCE":
		return "the server is outside Cloud SQL"
	default:
		return ""
	}
}

const madeWithInstance = "Google, which made it with the instance"

// builtIn returns the owner of what comes with an instance. names has those by the start of the engine's version.
func builtIn(o catalog.Object, name string, names map[string][]string) string {
	version := instanceOf(o).Get("databaseVersion").Text()
	for engine, own := range names {
		mayBeEngine := version == "" || strings.HasPrefix(version, engine)
		if mayBeEngine && slices.Contains(own, name) {
			return madeWithInstance
		}
	}
	return ""
}

func instanceOf(o catalog.Object) value.Value {
	if o.Parent == nil {
		return value.Value{}
	}
	return o.Parent.Data
}

// isReplicated is true in a replica of another instance, which lists that one's databases and users.
func isReplicated(o catalog.Object) bool { return !instanceOf(o).Get("masterInstanceName").IsEmpty() }
