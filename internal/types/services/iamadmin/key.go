package iamadmin

import (
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

var keys = &catalog.Collection{
	API:           api,
	Name:          "keys",
	Layout:        catalog.ByParent,
	Permissions:   []string{"iam.serviceAccountKeys.list"},
	AssetType:     "iam.googleapis.com/ServiceAccountKey",
	FromAssetName: keyName,
}

// keyName prefers the key's own name, which has the account's address where the inventory's has its number.
func keyName(assetName string, key value.Value) string {
	own := key.Get("name").Text()
	if strings.Contains(own, "@") && resource.Project(own) != "-" {
		return own
	}
	return assetName
}

// Key is a credential of a service account. The list has no key's private part.
var Key = catalog.Definition{
	Name:     "google_service_account_key",
	Optional: true,
	Identity: catalog.Identity{
		Path:    "projects/{project}/serviceAccounts/{service_account_id}/keys/{name}",
		Resolve: byKeyName,
	},
	Source: catalog.Source{Collection: keys, Parent: ServiceAccount.Name, Object: "ServiceAccountKey"},
	Attributes: catalog.Attributes{
		"keepers":          catalog.ProviderOnly,
		"public_key_type":  catalog.ProviderOnly,
		"private_key_type": catalog.SentOnCreation,
		"public_key_data":  catalog.SentOnCreation,
		"private_key":      catalog.WriteOnly,
		"key_algorithm":    {KeptWithout: "keyAlgorithm"},
	},
	Removal: func(key catalog.Object) []string {
		return []string{"iam", "service-accounts", "keys", "delete", key.ID.Name, "--iam-account=" + key.ID.Parent}
	},
	Risks: []catalog.Risk{{
		Phrase: "whoever has the key can act as the account",
		Paths:  []string{"key_algorithm"},
		When:   func(change catalog.Change) bool { return !change.Resource.Want.Exists() },
	}},
	Owner:         keyOwner,
	AddedByPeople: true,
	Audit:         catalog.Audit{LoggedAs: []string{"service_account"}, Changes: changesKey},
	Code:          catalog.Code{File: "service_accounts", NoImport: "the provider cannot import a key"},
}

// byKeyName goes by the name that Google gave the key, since code may name the account in several ways.
func byKeyName(id catalog.ID, attributes value.Value) catalog.ID {
	for _, attribute := range []string{"name", "id"} {
		if named, ok := id.Type.ParseID(attributes.Get(attribute).Text()); ok {
			id = named
			break
		}
	}
	return projectFromEmail(id.ParentID(), attributes).Child(id.Type, id.Name)
}

func keyOwner(o catalog.Object) string {
	if o.Data.Get("keyType").Text() == "SYSTEM_MANAGED" {
		return "Google, which keeps and rotates it"
	}
	return ""
}

func changesKey(id catalog.ID, call value.Value) bool {
	namesIt := func(v value.Value) bool { return strings.HasSuffix(v.Text(), "/keys/"+id.Name) }
	return strings.HasSuffix(call.Get("methodName").Text(), "ServiceAccountKey") && call.Contains(namesIt)
}
