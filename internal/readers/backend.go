package readers

import (
	"regexp"
	"strings"

	"driftscan/internal/gcp"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	// One aggregated list has both types.
	list := &listing{
		assetType: "compute.googleapis.com/BackendService", service: gcp.Compute, collection: "backendServices",
		permission: "compute.backendServices.list and compute.regionBackendServices.list", layout: aggregated,
	}
	writeOnly := field{never: "the API does not return the secret"}
	fields := table{
		"region":                          identity,
		"params":                          sentOnCreation,
		"backend":                         {from: "backends"},
		"backend.group":                   link,
		"health_checks":                   link,
		"network":                         link,
		"enable_cdn":                      {from: "enableCDN"},
		"ha_policy.fast_ip_move":          {from: "fastIPMove"},
		"connection_draining_timeout_sec": {from: "connectionDraining.drainingTimeoutSec", keptWithout: "connectionDraining.drainingTimeoutSec"},
		"consistent_hash":                 {convert: onlyIfHashing},

		"iap.oauth2_client_secret":                           writeOnly,
		"security_settings.aws_v4_authentication.access_key": writeOnly,
	}
	for _, t := range []resource.Type{resource.Backend, resource.RegionBackend} {
		registered[t] = &reader{
			list: list, fields: fields, owner: backendOwner,
			variants: []variant{{before: "strong_session_affinity_cookie", fields: table{"consistent_hash": {}}}},
		}
	}
}

const regionBackendAssetType = "compute.googleapis.com/RegionBackendService"

func onlyIfHashing(hash, service value.Value) value.Value {
	if policy := service.Get("localityLbPolicy"); policy.IsSet() && policy.Text() != "MAGLEV" && policy.Text() != "RING_HASH" {
		return value.Value{}
	}
	return hash
}

// Backend services have no labels, so GKE's are known by name or by the JSON in their description.
var (
	ingressName = regexp.MustCompile(`^(k8s-be-\d+--[0-9a-f]+$|k8s1-[0-9a-z]{8}-|mci-[0-9a-z]{6}-\d+-)`)
	serviceName = regexp.MustCompile(`^(k8s2-[0-9a-z]{8}-|a[0-9a-f]{31}$|k8s-[0-9a-f]{16}-)`)
	gatewayName = regexp.MustCompile(`^(gkegw|gkemcg)\d+-`)
)

func backendOwner(o Object) string {
	description := o.Data.Get("description").Text()
	marked := func(key string) bool {
		return strings.HasPrefix(description, "{") && strings.Contains(description, `"`+key+`"`)
	}
	switch name := o.ID.Name; {
	case gatewayName.MatchString(name) || marked("k8sResource"):
		return "GKE Gateway"
	case ingressName.MatchString(name) || marked("kubernetes.io/service-port"):
		return "GKE Ingress"
	case serviceName.MatchString(name) || marked("networking.gke.io/service-name") || marked("kubernetes.io/service-name"):
		return "a GKE Service"
	default:
		return ""
	}
}
