package compute

import (
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

// One aggregated list has the global and the regional ones.
var addresses = collection("addresses", "Address", catalog.Aggregated,
	"compute.addresses.list", "compute.globalAddresses.list")

const globalAddressAsset = "compute.googleapis.com/GlobalAddress"

// Address is a reserved IP address in a region.
var Address = catalog.Definition{
	Name:     "google_compute_address",
	Identity: catalog.Path("projects/{project}/regions/{region}/addresses/{name}"),
	Source:   catalog.Listed(addresses, "Address"),
	Attributes: catalog.Attributes{
		"address_type": {Convert: convert.OrText("EXTERNAL")},
		"network":      catalog.Link(NetworkID),
		"subnetwork":   catalog.Link(SubnetworkID),
	},
	Labels:        "labels",
	DefaultLabels: true,
	Rules:         append([]normalize.Rule{ipCollectionRule}, addressRules...),
	Owner:         addressOwner,
	Code:          catalog.Code{File: "network", Tidy: tidyAddress},
}

// GlobalAddress is a reserved global IP address, or a range for private services.
var GlobalAddress = catalog.Definition{
	Name:     "google_compute_global_address",
	Identity: catalog.Path("projects/{project}/global/addresses/{name}"),
	Source: catalog.Source{
		Collection:      addresses,
		AssetType:       globalAddressAsset,
		OtherAssetTypes: []string{addresses.AssetType},
		Object:          "Address",
	},
	Attributes:    catalog.Attributes{"network": catalog.Link(NetworkID)},
	Labels:        "labels",
	DefaultLabels: true,
	Rules:         addressRules,
	Owner:         addressOwner,
	Code:          catalog.Code{File: "network", Tidy: tidyAddress},
}

var addressRules = []normalize.Rule{
	normalize.DefaultRule("ip_version", "IPV4"),
	normalize.DefaultRule("address_type", "EXTERNAL"),
	normalize.RangeRule("address"),
}

var ipCollectionRule = normalize.Rule{
	Name:  "collection-without-project",
	Why:   "A collection of addresses may be named from its region on.",
	Paths: []string{"ip_collection"},
	Hides: normalize.EachString(func(a, b string) bool {
		_, first, firstOK := strings.Cut(a, "regions/")
		_, second, secondOK := strings.Cut(b, "regions/")
		return firstOK && secondOK && first == second
	}),
	Examples: []normalize.Example{{
		State:  `"regions/us-east1/publicDelegatedPrefixes/a"`,
		Hidden: `"projects/p/regions/us-east1/publicDelegatedPrefixes/a"`,
		Drift:  `"projects/p/regions/us-east1/publicDelegatedPrefixes/b"`,
	}},
}

// ownersByPurpose has the purposes that only a service reserves addresses for.
var ownersByPurpose = map[string]string{
	"NAT_AUTO":     "Cloud NAT",
	"SERVERLESS":   "Cloud Run",
	"DNS_RESOLVER": "Cloud DNS",
}

func addressOwner(o catalog.Object) string {
	owner := ownersByPurpose[o.Data.Get("purpose").Text()]
	if owner != "" {
		return owner
	}
	return loadBalancerOwner(o)
}

func tidyAddress(d *catalog.Draft) {
	d.DropIf("network_tier", "PREMIUM")
	d.DropIf("ip_version", "IPV4")
	// Google picks an external address, and one that is released cannot be asked for again.
	if d.At("address_type").Text() != "INTERNAL" && d.At("ip_collection").IsEmpty() {
		d.Drop("address")
	}
}
