package compute

import (
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var certificates = collection("sslCertificates", "SslCertificate", catalog.Global, "compute.sslCertificates.list")

// ManagedCertificate is a certificate that Google issues and renews.
var ManagedCertificate = catalog.Definition{
	Name:     "google_compute_managed_ssl_certificate",
	Identity: catalog.Path("projects/{project}/global/sslCertificates/{name}"),
	Source: catalog.Source{
		Collection: certificates,
		Takes:      func(a catalog.Asset) bool { return a.Data.Get("type").Text() == "MANAGED" },
		Object:     "SslCertificate",
	},
	Attributes: catalog.Attributes{"managed.domains": catalog.Unordered},
	Status:     catalog.Status{Field: "managed.status", Steady: []string{"ACTIVE"}},
	Rules: []normalize.Rule{{
		Name:     "final-dot",
		Why:      "A domain is the same with or without a final dot.",
		Paths:    []string{"managed.domains"},
		Hides:    normalize.EachString(sameDomain),
		Examples: []normalize.Example{{State: `["example.com."]`, Hidden: `["example.com"]`, Drift: `["example.org"]`}},
	}},
	Owner: loadBalancerOwner,
	Code:  catalog.Code{File: "load_balancing"},
}

func sameDomain(a, b string) bool { return strings.TrimSuffix(a, ".") == strings.TrimSuffix(b, ".") }
