package compute

import (
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

// One aggregated list has the global and the regional ones.
var healthChecks = collection("healthChecks", "HealthCheck", catalog.Aggregated,
	"compute.healthChecks.list", "compute.regionHealthChecks.list")

// HealthCheck is a global health check.
var HealthCheck = catalog.Definition{
	Name:       "google_compute_health_check",
	Identity:   catalog.Path("projects/{project}/global/healthChecks/{name}"),
	Source:     catalog.Listed(healthChecks, "HealthCheck"),
	Attributes: healthCheckAttributes.With(catalog.Attributes{"source_regions": catalog.Unordered}),
	Rules:      []normalize.Rule{usualPortRule},
	Owner:      loadBalancerOwner,
	Code:       catalog.Code{File: "load_balancing"},
}

// RegionHealthCheck is a regional health check.
var RegionHealthCheck = catalog.Definition{
	Name:       "google_compute_region_health_check",
	Identity:   catalog.Path("projects/{project}/regions/{region}/healthChecks/{name}"),
	Source:     catalog.Listed(healthChecks, "HealthCheck"),
	Attributes: healthCheckAttributes,
	Rules:      []normalize.Rule{usualPortRule},
	Owner:      loadBalancerOwner,
	Code:       catalog.Code{File: "load_balancing"},
}

var healthCheckAttributes = catalog.Attributes{"log_config": {Convert: convert.Always, OffIsAbsent: true}}

var usualPorts = map[string]string{
	"http_health_check":  "80",
	"https_health_check": "443",
	"http2_health_check": "443",
	"tcp_health_check":   "80",
	"ssl_health_check":   "443",
}

var usualPortRule = normalize.Rule{
	Name: "usual-port",
	Why:  "A check with a fixed port that names none gets its protocol's usual one.",
	Paths: []string{
		"http_health_check.port", "https_health_check.port", "http2_health_check.port",
		"tcp_health_check.port", "ssl_health_check.port",
	},
	Hides: func(d normalize.Difference) bool {
		block, _, _ := strings.Cut(d.Path, ".")
		how := d.Parent.Got.Get("port_specification").Text()
		isFixed := how == "" || how == "USE_FIXED_PORT"
		return normalize.Added(d) && d.Got.Text() == usualPorts[block] && isFixed
	},
	Examples: []normalize.Example{{
		State:       `0`,
		Hidden:      `80`,
		Drift:       `443`,
		DriftAround: normalize.Settings{"http_health_check.port_specification": `"USE_SERVING_PORT"`},
	}},
}
