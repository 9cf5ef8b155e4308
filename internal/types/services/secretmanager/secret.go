// Package secretmanager defines Secret Manager's secrets. Their versions, which hold the payloads, are never read.
package secretmanager

import (
	"net/url"

	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/services/owners"
)

var secrets = &catalog.Collection{
	API: &catalog.API{
		Name:             "secretmanager.googleapis.com",
		EndpointVariable: "GOOGLE_SECRET_MANAGER_CUSTOM_ENDPOINT",
		Endpoint:         "https://secretmanager.googleapis.com/v1/",
		Discovery:        "secretmanager/v1",
	},
	Name:        "secrets",
	Permissions: []string{"secretmanager.secrets.list"},
	AssetType:   "secretmanager.googleapis.com/Secret",
	Query:       url.Values{"pageSize": {"1000"}},
}

// Secret is a secret's settings.
var Secret = catalog.Definition{
	Name:     "google_secret_manager_secret",
	Identity: catalog.Path("projects/{project}/secrets/{secret_id}"),
	Source:   catalog.Listed(secrets, "Secret"),
	Policy: &catalog.Policy{
		Attribute:  "secret_id",
		Permission: "secretmanager.secrets.getIamPolicy",
		Gcloud:     "secrets VERB {name} --project={project}",
	},
	Attributes: catalog.Attributes{
		"deletion_protection":   catalog.ProviderOnly,
		"tags":                  catalog.SentOnCreation,
		"ttl":                   {Never: "the API turns it into expire_time"},
		"annotations":           {Adopted: true},
		"effective_annotations": {From: "annotations"},
		"topics":                {Key: "name", Unordered: true},
		"topics.name":           catalog.Refers("google_pubsub_topic.id"),

		"replication.user_managed.replicas": {Key: "location", Unordered: true},
		"replication.automatic":             {Retired: "4.84.0", Convert: convert.IsPresent},
		"replication.auto":                  {From: "automatic", EvenEmpty: true, Switch: true, Replaces: cameOrWent},

		"replication.auto.customer_managed_encryption":              {Replaces: always},
		"replication.auto.customer_managed_encryption.kms_key_name": {Replaces: always},
	},
	Labels:        "labels",
	DefaultLabels: true,
	Prepare:       automaticBeforeProvider5,
	Rules:         rules,
	Audit:         catalog.Audit{Unchanging: []string{"secretversion"}},
	Owner: owners.ByName(owners.Name{
		Owner:   "Cloud Build",
		Pattern: `.+-(github-oauthtoken|(gitlab|bitbucket)[a-z-]*|webhook-secret|(read-)?api-access-token)-[0-9a-f]{6}`,
	}),
	Code: catalog.Code{File: "secret_manager"},
}

func always(catalog.Change) bool { return true }

func cameOrWent(c catalog.Change) bool { return c.Want.Exists() != c.Got.Exists() }

// automaticBeforeProvider5 is for the flag that provider 4 has beside the block. It reads only the one that is in use.
func automaticBeforeProvider5(p normalize.Pair) normalize.Pair {
	if p.Want.At("replication.automatic").True() && len(p.Want.At("replication.auto").Items()) == 0 {
		p.Got = p.Got.Without("replication.auto")
	} else {
		p.Got = p.Got.Without("replication.automatic")
	}
	return p
}
