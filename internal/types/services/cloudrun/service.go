package cloudrun

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/owners"
)

var serviceMarks = []string{"client", "client_version", "template.revision"}

const sandboxes = "template.sandboxes.templates"

// Service is a Cloud Run service.
var Service = catalog.Definition{
	Name:     "google_cloud_run_v2_service",
	Identity: catalog.Path("projects/{project}/locations/{location}/services/{name}"),
	Source:   sourceOf("services", "Service"),
	Policy: &catalog.Policy{
		Attribute:    "name",
		Permission:   "run.services.getIamPolicy",
		Gcloud:       "run services VERB {name} --region={location} --project={project}",
		OwnerMayOpen: true,
		Aliases:      map[string]string{"google_cloud_run_service": "service"},
	},
	Attributes: commonAttributes.With(
		runtimeAttributes.Under("template"),
		probeHeaders.Under("template.containers.liveness_probe"),
		catalog.Attributes{
			"custom_audiences":                   catalog.Unordered,
			"multi_region_settings.regions":      catalog.Unordered,
			"traffic":                            catalog.Unordered,
			"build_config.environment_variables": {Masked: true, MayHoldSecret: true},

			"template.containers.liveness_probe.http_get":  probe,
			"template.containers.liveness_probe.grpc":      probe,
			"template.containers.readiness_probe.http_get": probe,
			"template.containers.readiness_probe.grpc":     probe,

			sandboxes:                    {Key: "name", Unordered: true},
			sandboxes + ".args":          {Ordered: true, MayHoldSecret: true},
			sandboxes + ".command":       {Ordered: true, MayHoldSecret: true},
			sandboxes + ".env":           {Key: "name"},
			sandboxes + ".env.value":     {Masked: true, MayHoldSecret: true},
			sandboxes + ".volume_mounts": {Key: "mount_path", Unordered: true},
		},
	),
	Labels:        "labels",
	DefaultLabels: true,
	Status:        status,
	Updated:       "updateTime",
	Rules:         slices.Concat(commonRules("template", serviceMarks), serviceRules),
	Risks: []catalog.Risk{
		catalog.Protection("ingress is open to the internet", limitsIngress, "ingress"),
		catalog.Setting("IAP is off", "iap_enabled"),
		binaryAuthorization,
	},
	Claimants: []catalog.Claimant{
		{Name: "google_cloud_run_service", Path: "projects/{project}/locations/{location}/services/{name}"},
	},
	Owner: serviceOwner,
	Audit: catalog.Audit{
		LoggedAs:   []string{"cloud_run_revision", "audited_resource"},
		NameLabel:  "service_name",
		Unchanging: []string{".deleterevision"},
	},
	Code: catalog.Code{File: "cloud_run", Tidy: tidyService},
}

func limitsIngress(service value.Value) bool {
	return slices.Contains(
		[]string{"INGRESS_TRAFFIC_INTERNAL_ONLY", "INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER", "INGRESS_TRAFFIC_NONE"},
		service.Get("ingress").Text(),
	)
}

// serviceOwner also reads the labels of an export's form.
func serviceOwner(o catalog.Object) string {
	if o.Unreadable != "" {
		o.Data = o.Data.Get("metadata")
	}
	return owners.ByLabels(o)
}

var allToLatest = value.MustParse(`[{"type": "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST", "percent": 100}]`)

func tidyService(d *catalog.Draft) {
	ignoreMarks(d, serviceMarks)
	d.DropIf("launch_stage", "GA")
	d.DropIf("template.timeout", "300s")
	if value.Equal(d.At("traffic"), allToLatest) { // what a new service gets
		d.Drop("traffic")
	}
}
