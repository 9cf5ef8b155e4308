// Package cloudrun defines Cloud Run's services and jobs.
package cloudrun

import (
	"net/url"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

var api = &catalog.API{
	Name:             "run.googleapis.com",
	EndpointVariable: "GOOGLE_CLOUD_RUN_V2_CUSTOM_ENDPOINT",
	Endpoint:         "https://run.googleapis.com/v2/",
	Discovery:        "run/v2",
}

// Only the first version of the API lists locations.
var locations = &catalog.Collection{
	API: &catalog.API{
		Name:             api.Name,
		EndpointVariable: "GOOGLE_CLOUD_RUN_CUSTOM_ENDPOINT",
		Endpoint:         "https://run.googleapis.com/",
	},
	Name:        "locations",
	Permissions: []string{"run.locations.list"},
	URL:         "v1/{path}/locations",
	Regions:     []string{"us-central1"},
}

func sourceOf(collection, object string) catalog.Source {
	return catalog.Source{
		Collection: &catalog.Collection{
			API:            api,
			Name:           collection,
			Layout:         catalog.EachLocation,
			Locations:      locations,
			Permissions:    []string{"run." + collection + ".list"},
			AssetType:      "run.googleapis.com/" + object,
			NotInInventory: true,
			Query:          url.Values{"pageSize": {"1000"}},
		},
		Unreadable: inKnativeForm,
		Object:     "GoogleCloudRunV2" + object,
	}
}

func inKnativeForm(asset catalog.Asset) string {
	if asset.Data.Get("metadata").Exists() || asset.Data.Get("spec").Exists() {
		return "the source has it only in the first Cloud Run API's form, as Cloud Asset Inventory does"
	}
	return ""
}

var status = catalog.Status{Field: "terminalCondition.state", Steady: []string{"CONDITION_SUCCEEDED"}}

// commonAttributes are at the top of both types.
var commonAttributes = catalog.Attributes{
	"deletion_protection":   catalog.ProviderOnly,
	"tags":                  catalog.SentOnCreation,
	"annotations":           {Adopted: true},
	"effective_annotations": {From: "annotations"},
}

var (
	secret = catalog.Refers(
		"google_secret_manager_secret.secret_id",
		"google_secret_manager_secret.id",
		"google_secret_manager_secret.name", // which has the project's number
	)
	image = catalog.Mentions(`^([\w-]+\.pkg\.dev/[^/]+/[^/]+)/`, "google_artifact_registry_repository.registry_uri")
	// probe is the entry for a block that chooses a kind of probe by being there.
	probe        = catalog.Attribute{EvenEmpty: true, Switch: true}
	probeHeaders = catalog.Attributes{
		"http_get.http_headers":       {Key: "name", Unordered: true},
		"http_get.http_headers.value": {MayHoldSecret: true},
	}
)

// runtimeAttributes are in the template that has the containers.
var runtimeAttributes = catalog.Attributes{
	"service_account": catalog.Refers("google_service_account.email"),

	"containers":               catalog.Unordered,
	"containers.args":          {Ordered: true, MayHoldSecret: true},
	"containers.command":       {Ordered: true, MayHoldSecret: true},
	"containers.depends_on":    catalog.Unordered,
	"containers.env":           {Key: "name"},
	"containers.env.value":     {Masked: true, MayHoldSecret: true},
	"containers.image":         image,
	"containers.volume_mounts": {Key: "mount_path", Unordered: true},

	"containers.resources.limits": {Planned: withLimitsOfGoogle},

	"containers.env.value_source.secret_key_ref.secret": secret,
	"containers.startup_probe.http_get":                 probe,
	"containers.startup_probe.tcp_socket":               probe,
	"containers.startup_probe.grpc":                     probe,

	"volumes":                   {Key: "name", Unordered: true},
	"volumes.gcs.bucket":        catalog.Refers("google_storage_bucket.name"),
	"volumes.gcs.mount_options": catalog.Unordered,
	"volumes.secret.secret":     secret,
	"volumes.secret.items":      {Key: "path", Unordered: true},

	"volumes.cloud_sql_instance.instances": {
		Unordered: true,
		RefersTo:  []string{"google_sql_database_instance.connection_name"},
	},

	"vpc_access.network_interfaces":      catalog.Ordered,
	"vpc_access.network_interfaces.tags": catalog.Unordered,
	"vpc_access.network_interfaces.network": catalog.Refers(
		"google_compute_network.name", "google_compute_network.id",
	),
	"vpc_access.network_interfaces.subnetwork": catalog.Refers(
		"google_compute_subnetwork.name", "google_compute_subnetwork.id",
	),
}.With(probeHeaders.Under("containers.startup_probe"))

var binaryAuthorization = catalog.Protection("Binary Authorization is off", func(resource value.Value) bool {
	settings := resource.Get("binary_authorization")
	return settings.At("use_default").True() || !settings.At("policy").IsEmpty()
}, "binary_authorization")

// ignoreMarks keeps what the next deploy will rewrite out of the code.
func ignoreMarks(d *catalog.Draft, marks []string) {
	for _, mark := range marks {
		if !d.At(mark).IsEmpty() {
			d.Drop(mark)
			d.Ignore(mark, "Each deploy outside Terraform rewrites it.")
		}
	}
}
