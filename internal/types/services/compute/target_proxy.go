package compute

import (
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

var (
	httpProxies = collection("targetHttpProxies", "TargetHttpProxy", catalog.Global,
		"compute.targetHttpProxies.list")
	httpsProxies = collection("targetHttpsProxies", "TargetHttpsProxy", catalog.Global,
		"compute.targetHttpsProxies.list")
)

// TargetHTTPProxy is a global proxy for HTTP.
var TargetHTTPProxy = catalog.Definition{
	Name:       "google_compute_target_http_proxy",
	Identity:   catalog.Path("projects/{project}/global/targetHttpProxies/{name}"),
	Source:     catalog.Listed(httpProxies, "TargetHttpProxy"),
	Attributes: catalog.Attributes{"url_map": catalog.Link(urlMapID)},
	Owner:      loadBalancerOwner,
	Code:       catalog.Code{File: "load_balancing"},
}

// TargetHTTPSProxy is a global proxy for HTTPS.
var TargetHTTPSProxy = catalog.Definition{
	Name:     "google_compute_target_https_proxy",
	Identity: catalog.Path("projects/{project}/global/targetHttpsProxies/{name}"),
	Source:   catalog.Listed(httpsProxies, "TargetHttpsProxy"),
	Attributes: catalog.Attributes{
		"url_map":           catalog.Link(urlMapID),
		"ssl_policy":        catalog.Link(),
		"server_tls_policy": catalog.Link(),
		"quic_override":     {Convert: convert.OrText("NONE")},

		// The first certificate serves the clients that name no host.
		"ssl_certificates": {
			Convert:   computeCertificates,
			Ordered:   true,
			RefersTo:  []string{"google_compute_managed_ssl_certificate.id"},
			ShortLink: true,
		},
		"certificate_manager_certificates": {From: "sslCertificates", Convert: managerCertificates, Ordered: true},
	},
	Rules: []normalize.Rule{{
		Name:  "certificate-by-name",
		Why:   "The provider compares Certificate Manager's certificates by their names alone.",
		Paths: []string{"certificate_manager_certificates"},
		Hides: normalize.EachString(func(a, b string) bool {
			return resource.LastSegment(a) == resource.LastSegment(b)
		}),
		Examples: []normalize.Example{{
			State:  `["projects/p/locations/global/certificates/a"]`,
			Hidden: `["//certificatemanager.googleapis.com/projects/1/locations/global/certificates/a"]`,
			Drift:  `["//certificatemanager.googleapis.com/projects/1/locations/global/certificates/b"]`,
		}},
	}},
	Owner: loadBalancerOwner,
	Code: catalog.Code{File: "load_balancing", Tidy: func(d *catalog.Draft) {
		d.DropIf("tls_early_data", "DISABLED")
	}},
}

// One field of the API has either kind of certificate.
func areManagers(certificates value.Value) bool {
	return strings.Contains(certificates.First().Text(), "//certificatemanager.googleapis.com/")
}

func computeCertificates(certificates, proxy value.Value) value.Value {
	if areManagers(certificates) {
		return value.Value{}
	}
	return convert.Link(certificates, proxy)
}

func managerCertificates(certificates, _ value.Value) value.Value {
	if !areManagers(certificates) {
		return value.Value{}
	}
	return certificates
}
