package compute

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// Sources differ on which backend services have this asset type, so their names decide.
const regionBackendServiceAsset = "compute.googleapis.com/RegionBackendService"

// RegionBackendService is a regional backend service.
var RegionBackendService = catalog.Definition{
	Name:     "google_compute_region_backend_service",
	Default:  true,
	Identity: catalog.Path("projects/{project}/regions/{region}/backendServices/{name}"),
	Source: catalog.Source{
		Collection:      backendServices,
		AssetType:       regionBackendServiceAsset,
		OtherAssetTypes: []string{backendServices.AssetType},
		Object:          "BackendService",
	},
	Attributes: backendServiceAttributes.With(catalog.Attributes{
		"network":                catalog.Link(NetworkID),
		"ha_policy.fast_ip_move": {From: "fastIPMove"},
	}),
	Variants: backendServiceVariants,
	Prepare:  iapBeforeProvider6,
	Rules:    backendServiceRules,
	Risks:    []catalog.Risk{armor, iap},
	Owner:    loadBalancerOwner,
	Audit:    catalog.Audit{LoggedAs: []string{"gce_backend_service", "audited_resource"}},
	Code: catalog.Code{File: "backend_services", Tidy: func(d *catalog.Draft) {
		tidyBackendService(d)
		tidyRegionalBackends(d)
	}},
}

// tidyRegionalBackends follows the provider's checks of capacity against the scheme.
func tidyRegionalBackends(d *catalog.Draft) {
	scheme, backends := d.At("load_balancing_scheme"), d.At("backend").Items()
	hasCapacity := slices.ContainsFunc(backends, func(backend value.Value) bool {
		return slices.ContainsFunc(backend.Members(), func(m value.Member) bool {
			isCapacity := m.Name == "capacity_scaler" || strings.HasPrefix(m.Name, "max_")
			return isCapacity && !m.Value.IsEmpty()
		})
	})
	scales := slices.ContainsFunc(backends, func(backend value.Value) bool {
		return !backend.Get("capacity_scaler").IsEmpty()
	})
	passthrough := scheme.Text() == "INTERNAL" || scheme.Text() == "EXTERNAL"
	mustScale := !passthrough && scheme.Text() != "INTERNAL_MANAGED" && len(backends) > 0
	hasForbiddenCapacity := passthrough && hasCapacity
	lacksScaler := mustScale && !scales
	if hasForbiddenCapacity || lacksScaler {
		d.Unplannable = "it refuses the live backends' capacity settings under this load_balancing_scheme"
	}
}
