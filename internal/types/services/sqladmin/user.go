package sqladmin

import (
	"cmp"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

// User is an account in an instance.
var User = catalog.Definition{
	Name:     "google_sql_user",
	Optional: true,
	Identity: catalog.Identity{
		Path:     "projects/{project}/instances/{instance}/users/" + catalog.WholeName,
		ImportOf: userImport,
		Resolve:  withUserName,
		Reads:    []string{"name", "host"},
	},
	Source: catalog.Source{Collection: users(), Parent: Instance.Name, Object: "User"},
	Attributes: catalog.Attributes{
		"password":                catalog.WriteOnly,
		"password_wo":             catalog.WriteOnly,
		"password_wo_version":     catalog.ProviderOnly,
		"database_roles":          catalog.NotReadBack,
		"password_policy":         {Convert: keptIfEmpty},
		"sql_server_user_details": {From: "sqlserverUserDetails"},
	},
	Rules: []normalize.Rule{
		normalize.DefaultRule("type", "BUILT_IN"),
		normalize.DurationRule("password_policy.password_expiration_duration"),
		iamNameRule,
	},
	Owner:        userOwner,
	Implicit:     isReplicated,
	PartOfParent: true,
	Audit:        auditOfContents(userMethods),
	Code: catalog.Code{
		File:    "databases",
		NamedBy: "name",
		Label:   func(o catalog.Object) string { return o.Data.Get("name").Text() },
		Tidy:    func(d *catalog.Draft) { d.DropIf("type", "BUILT_IN") },
	},
}

func users() *catalog.Collection {
	list := contents("users", "User")
	list.ItemName = userName
	list.FromAssetName = func(name string, user value.Value) string {
		instance, _, _ := strings.Cut(name, "/users/")
		return instance + "/users/" + userName(user)
	}
	return list
}

// userName is NAME, or NAME/HOST in MySQL, where each host has users of its own.
func userName(user value.Value) string {
	const anonymous = "''"
	return strings.TrimSuffix(cmp.Or(user.Get("name").Text(), anonymous)+"/"+user.Get("host").Text(), "/")
}

func nameAndHost(id catalog.ID) (name, host string) {
	name, host, _ = strings.Cut(id.Name, "/")
	return name, host
}

func withUserName(id catalog.ID, attributes value.Value) catalog.ID {
	if attributes.Get("name").Text() != "" {
		id.Name = strings.Clone(userName(attributes))
	}
	return id
}

func userImport(id catalog.ID) string {
	name, host := nameAndHost(id)
	if host != "" {
		name = host + "/" + name
	}
	return id.Container + "/" + id.Parent + "/" + name
}

// keptIfEmpty leaves the state's policy where the API's has nothing, as the provider does.
func keptIfEmpty(policy, _ value.Value) value.Value {
	if policy.IsEmpty() {
		return value.NewUnknown(value.Omitted, "the API returns none, and the provider then keeps the state's")
	}
	return policy
}

var iamNameRule = normalize.Rule{
	Name:  "iam-user-name",
	Why:   "MySQL knows an IAM user by its address up to the `@`, and a group with its domain in lower case.",
	Paths: []string{"name"},
	Hides: func(d normalize.Difference) bool {
		local, _, _ := strings.Cut(d.Want.Text(), "@")
		isSame := local == d.Got.Text() || strings.EqualFold(d.Want.Text(), d.Got.Text())
		return isSame && strings.Contains(d.Resource.Got.Get("type").Text(), "IAM")
	},
	Examples: []normalize.Example{{
		State: `"ada@example.com"`, Hidden: `"ada"`, Drift: `"bob"`,
		Around:      normalize.Settings{"type": `"CLOUD_IAM_USER"`},
		DriftAround: normalize.Settings{"type": `"BUILT_IN"`},
	}},
}

func userOwner(o catalog.Object) string {
	if strings.HasPrefix(o.Data.Get("type").Text(), "CLOUD_IAM_GROUP_") {
		return "Cloud SQL, which adds a group's members as they sign in"
	}
	name, _ := nameAndHost(o.ID)
	return builtIn(o, name, map[string][]string{
		"POSTGRES":  {"postgres"},
		"MYSQL":     {"root", "mysql.sys", "mysql.session", "mysql.infoschema"},
		"SQLSERVER": {"sqlserver"},
		"": {
			"cloudsqladmin", "cloudsqlagent", "cloudsqlapplier", "cloudsqlexport", "cloudsqliamgroup",
			"cloudsqlimport", "cloudsqlimportexport", "cloudsqlobservabilityadmin", "cloudsqloneshot",
			"cloudsqlreplica", "cloudsqlsuperuser",
		},
	})
}
