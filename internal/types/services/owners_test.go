package services_test

import (
	"fmt"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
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
		{"compute_network", "default", `{"autoCreateSubnetworks": false}`, ""},
		{"compute_firewall", "default-allow-ssh", rule(65534, "0.0.0.0/0", "22", ""), catalog.Google},
		{"compute_firewall", "default-allow-ssh", rule(65534, "0.0.0.0/0", "22-80", ""), ""},
		{"compute_firewall", "default-allow-ssh", rule(65534, "10.0.0.0/8", "22", ""), ""},
		{"compute_firewall", "default-allow-ssh", rule(1, "0.0.0.0/0", "22", ""), ""},
		{"compute_firewall", "default-allow-ssh", rule(65534, "0.0.0.0/0", "22", `, "disabled": true`), ""},
		{"compute_firewall", "default-allow-ssh", rule(65534, "0.0.0.0/0", "22", `, "targetTags": ["a"]`), ""},
		{"compute_firewall", "gke-web-0a1b2c3d-ssh", rule(1000, "0.0.0.0/0", "22", ""), ""},
		{"compute_firewall", "k8s-fw-l7--0a1b2c3d", rule(1000, "::/0", "80", ""), ""},
		{"compute_firewall", "k8s2-abcd1234-ns-svc-hash", rule(1000, "0.0.0.0/0", "80", ""), "a GKE Service"},
		{"compute_firewall", "k8s2-abcd1234-l4-shared-hc-fw", rule(1000, "0.0.0.0/0", "80", ""), ""},
		{"bigquery_dataset", "analytics_123456", `{}`, "Google Analytics"},
		{"bigquery_dataset", "analytics_123456", `{"access": [{"iamMember": "allUsers"}]}`, ""},
		{"service_account", "firebase-adminsdk-ab1cd@p.iam.gserviceaccount.com", `{}`, "Firebase"},
		{"service_account", "firebase-adminsdk-by-hand@p.iam.gserviceaccount.com", `{}`, ""},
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
		id := catalog.ID{Type: named(test.resourceType), Container: "p", Name: test.name}
		got := catalog.Object{ID: id, Data: value.MustParse(test.api)}.Owner()
		if got != test.owner {
			t.Errorf("%s %s is owned by %q, want %q", test.name, test.api, got, test.owner)
		}
	}
}

// rule is a firewall rule on the default network that allows one port.
func rule(priority int, source, port, more string) string {
	const form = `{"network": "projects/p/global/networks/default", "priority": %d, "sourceRanges": [%q],
		"allowed": [{"IPProtocol": "tcp", "ports": [%q]}] %s}`
	return fmt.Sprintf(form, priority, source, port, more)
}

func TestWhichGrantsAreGooglesOwn(t *testing.T) {
	const onProject, onResource, onBoth, onNeither = "project", "bucket", "project bucket", ""
	for _, test := range []struct{ account, role, ignored string }{
		{"service-1@gcp-sa-pubsub.iam", "pubsub.serviceAgent", onBoth},
		{"service-1@gcp-sa-pubsub.iam", "storage.admin", onResource},
		{"service-1@gcp-sa-pubsub.iam", "container.serviceAgent", onResource},
		{"service-1@gcp-sa-pubsub.iam", "owner", onNeither},
		{"service-11@gcp-sa-pubsub.iam", "pubsub.serviceAgent", onNeither},
		{"service-1@gcp-sa-gkenode.iam", "container.nodeServiceAgent", onBoth},
		{"service-1@gcp-sa-apphub.iam", "apphub.serviceAgent", onBoth},
		{"1@cloudservices", "editor", onBoth},
		{"9@cloudservices", "editor", onNeither},
		{"1@cloudbuild", "storage.admin", onNeither},

		{"service-1@cloud-ml.google.com.iam", "ml.serviceAgent", onBoth},
		{"service-1@cloud-ml.iam", "ml.serviceAgent", onNeither},
		{"service-1@gae-api-prod.iam", "appengineflex.serviceAgent", onNeither},
		{"service-1@gcp-sa-cloudiot.iam", "cloudiot.serviceAgent", onBoth},
		{"service-1@gcp-sa-made-up.iam", "made-up.serviceAgent", onNeither},
		{"service-1@shop.iam", "pubsub.serviceAgent", onNeither},
		{"gcp-sa-pubsub@shop.iam", "pubsub.serviceAgent", onNeither},

		{"project-1@storage-transfer-service.iam", "storagetransfer.serviceAgent", onBoth},
		{"project-1@storage-transfer-service.iam", "storage.objectViewer", onResource},
		{"p1-ab12cd@gcp-sa-cloud-sql.iam", "storage.objectAdmin", onResource},
		{"bqcx-1-ab12@gcp-sa-bigquery-condel.iam", "storage.objectViewer", onResource},
		{"service-org-42@security-center-api.iam", "securitycenter.serviceAgent", onBoth},
		{"service-org-1@security-center-api.iam", "securitycenter.serviceAgent", onNeither},
		{"service-folder-42@gcp-sa-logging.iam", "logging.serviceAgent", onNeither},
		{"firebase-service-account@firebase-sa-management.iam", "firebase.managementServiceAgent", onBoth},
		{"firebase-service-account@firebase-sa-management.iam", "storage.admin", onNeither},
	} {
		data := value.NewObject().
			With("member", value.NewString("serviceAccount:"+test.account+".gserviceaccount.com")).
			With("role", value.NewString("roles/"+test.role))
		holder := &catalog.Object{Containers: []string{"projects/1", "organizations/42"}}
		for place, grants := range map[string]string{onProject: "project", onResource: "storage_bucket"} {
			id := catalog.ID{Type: named(grants + "_iam_member")}
			owner := catalog.Object{ID: id, Data: data, Parent: holder}.Owner()
			if (owner != "") != strings.Contains(test.ignored, place) {
				t.Errorf("%s for %s on a %s is owned by %q", test.role, test.account, place, owner)
			}
		}
	}
}
