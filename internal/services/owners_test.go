package services_test

import (
	"testing"

	"driftscan/internal/catalog"
	"driftscan/internal/services"
	"driftscan/internal/value"
)

func named(shortName string) *catalog.Type { return services.All().Find("google_" + shortName) }

func TestOwners(t *testing.T) {
	const (
		onDefault = `{"network": "projects/p/global/networks/default"}`
		onOwn     = `{"network": "projects/p/global/networks/shop"}`
		ofIngress = `{"description": "{\"kubernetes.io/service-name\":\"a/b\",\"kubernetes.io/service-port\":\"80\"}"}`
	)
	for _, test := range []struct{ resourceType, name, api, owner string }{
		{"compute_backend_service", "k8s-be-30080--0123abcd", `{}`, "GKE Ingress"},
		{"compute_backend_service", "web", ofIngress, "GKE Ingress"},
		{"compute_backend_service", "k8s-dashboard", `{"description": "replaces kubernetes.io/service-name"}`, ""},
		{"compute_region_backend_service", "a0123456789abcdef0123456789abcde", `{}`, "a GKE Service"},
		{"compute_region_backend_service", "k8s2-abcd1234-ns-svc-hash", `{}`, "a GKE Service"},
		{"compute_url_map", "k8s2-um-abcd1234-ns-web-hash", `{}`, "GKE Ingress"},
		{"compute_health_check", "gkegw1-abcd-ns-svc-80-hash", `{}`, "GKE Gateway"},
		{"compute_network", "default", `{}`, catalog.Google},
		{"compute_subnetwork", "default", onDefault, catalog.Google},
		{"compute_subnetwork", "default", onOwn, ""},
		{"compute_firewall", "default-allow-ssh", onDefault, catalog.Google},
		{"compute_firewall", "default-allow-ssh", onOwn, ""},
		{"compute_firewall", "default-allow-postgres", onDefault, ""},
		{"compute_firewall", "gke-web-0a1b2c3d-vms", onOwn, "GKE"},
		{"compute_firewall", "gke-allow-all", onOwn, ""},
		{"compute_address", "nat-auto-ip-1", `{"purpose": "NAT_AUTO"}`, "Cloud NAT"},
		{"storage_bucket", "p_cloudbuild", `{}`, "Cloud Build"},
		{"storage_bucket", "other_cloudbuild", `{}`, ""},
		{"cloud_run_v2_service", "f", `{"labels": {"goog-managed-by": "cloudfunctions"}}`, "Cloud Functions"},
		{"cloudfunctions2_function", "f", `{"labels": {"deployment-tool": "cli-firebase--hosting"}}`, "Firebase"},
		{"cloudfunctions_function", "f", `{"labels": {"deployment-tool": "cli-gcloud"}}`, ""},
		{"container_cluster", "c", `{"resourceLabels": {"goog-composer-environment": "e"}}`, "Cloud Composer"},
	} {
		id := catalog.ID{Type: named(test.resourceType), Project: "p", Name: test.name}
		got := catalog.Object{ID: id, Data: value.MustParse(test.api)}.Owner()
		if got != test.owner {
			t.Errorf("%s %s is owned by %q, want %q", test.name, test.api, got, test.owner)
		}
	}
}

func TestServiceAgentsAreKnownByDomainsThatNoCustomerCanHave(t *testing.T) {
	grants := named("storage_bucket_iam_member")
	for account, isAgent := range map[string]bool{
		"service-1@gcp-sa-pubsub.iam.gserviceaccount.com":          true,
		"service-1@container-engine-robot.iam.gserviceaccount.com": true,
		"1@cloudservices.gserviceaccount.com":                      true,
		"service-1@gcp-sa-made-up.iam.gserviceaccount.com":         false,
		"service-1@shop.iam.gserviceaccount.com":                   false,
		"gcp-sa-pubsub@shop.iam.gserviceaccount.com":               false,
		"1@cloudbuild.gserviceaccount.com":                         false,
	} {
		data := value.NewObject().With("member", value.NewString("serviceAccount:"+account))
		owner := catalog.Object{ID: catalog.ID{Type: grants}, Data: data, Parent: &catalog.Object{}}.Owner()
		if (owner != "") != isAgent {
			t.Errorf("a grant to %s is owned by %q", account, owner)
		}
	}
}
