// Package iamadmin defines the types of the IAM API: service accounts, their keys, and custom roles.
package iamadmin

import (
	"net/url"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/owners"
)

var api = &catalog.API{
	Name:               "iam.googleapis.com",
	EndpointVariable:   "GOOGLE_IAM_BETA_CUSTOM_ENDPOINT",
	Endpoint:           "https://iam.googleapis.com/v1/",
	Discovery:          "iam/v1",
	ResourcesOutliveIt: true,
}

var accounts = &catalog.Collection{
	API:         api,
	Name:        "serviceAccounts",
	Permissions: []string{"iam.serviceAccounts.list"},
	AssetType:   "iam.googleapis.com/ServiceAccount",
	Query:       url.Values{"pageSize": {"100"}},
	Items:       "accounts",
	ItemName:    func(account value.Value) string { return account.Get("email").Text() },
	OtherName:   func(account value.Value) string { return account.Get("uniqueId").Text() },
}

// customDomain ends the address of every account that a person or a program made.
const customDomain = ".iam.gserviceaccount.com"

// ServiceAccount is an identity for a program.
var ServiceAccount = catalog.Definition{
	Name: "google_service_account",
	Identity: catalog.Identity{
		Path: "projects/{project}/serviceAccounts/{email}", Resolve: resolveAccount, Reads: []string{"account_id"},
	},
	Source: catalog.Listed(accounts, "ServiceAccount"),
	Policy: &catalog.Policy{
		Attribute:   "service_account_id",
		ByWholeName: true,
		Permission:  "iam.serviceAccounts.getIamPolicy",
		Gcloud:      "iam service-accounts VERB {email} --project={project}",
		ByPost:      true,
		// The method has no body.
		VersionParameter: catalog.PolicyVersionParameter,
	},
	InGrants: catalog.InGrants{Member: "member"},
	Attributes: catalog.Attributes{
		"create_ignore_already_exists": catalog.ProviderOnly,
		"account_id":                   {From: "email", Convert: localPart},
		"email":                        {From: "email"},
		"member":                       {From: "email", Convert: asMember},
	},
	Owner: accountOwner,
	Audit: catalog.Audit{LoggedAs: []string{"service_account"}, NameLabel: "email_id", Changes: changesAccount},
	Code: catalog.Code{
		File:    "service_accounts",
		Label:   func(o catalog.Object) string { return localPart(o.Data.Get("email"), o.Data).Text() },
		NamedBy: "account_id",
		Tidy:    tidyAccount,
	},
}

// resolveAccount works out the address of an account that only code has so far.
func resolveAccount(id catalog.ID, attributes value.Value) catalog.ID {
	name := attributes.Get("account_id").Text()
	if id.Name != "" || name == "" || id.Container == "" {
		return projectFromEmail(id, attributes)
	}
	host := id.Container
	if domain, project, isInDomain := strings.Cut(host, ":"); isInDomain {
		host = project + "." + domain
	}
	id.Name = name + "@" + host + customDomain
	return id
}

// projectFromEmail is for a name that has "-" in the place of the project.
func projectFromEmail(id catalog.ID, _ value.Value) catalog.ID {
	if id.Container != "-" {
		return id
	}
	name, domain, _ := strings.Cut(id.Name, "@")
	switch domain {
	case "appspot.gserviceaccount.com":
		id.Container = name
	case "developer.gserviceaccount.com":
		id.Container = strings.TrimSuffix(name, "-compute")
	default:
		host, isCustom := strings.CutSuffix(domain, customDomain)
		id.Container = host
		if project, scope, isScoped := strings.Cut(host, "."); isCustom && isScoped {
			id.Container = scope + ":" + project
		}
	}
	return id
}

func localPart(email, _ value.Value) value.Value {
	name, _, _ := strings.Cut(email.Text(), "@")
	return value.NewString(name)
}

func asMember(email, _ value.Value) value.Value {
	return value.NewString("serviceAccount:" + email.Text())
}

func accountOwner(o catalog.Object) string {
	switch {
	case !strings.HasSuffix(o.ID.Name, customDomain):
		return catalog.Google
	case owners.IsFirebaseAdmin(o.ID.Name),
		strings.HasPrefix(o.ID.Name, "firebase-app-hosting-compute@"):
		return "Firebase"
	default:
		return ""
	}
}

func tidyAccount(d *catalog.Draft) {
	if !strings.HasSuffix(d.ID.Name, customDomain) {
		d.Unplannable = "it manages only the accounts that it could create, and Google made this one"
	}
}

// changesAccount leaves out the calls that only use the account, or are about its keys.
func changesAccount(_ catalog.ID, call value.Value) bool {
	return strings.HasSuffix(call.Get("methodName").Text(), "ServiceAccount")
}
