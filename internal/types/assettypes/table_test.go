package assettypes_test

import (
	"regexp"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/types/assettypes"
	"driftscan/internal/types/services"
)

func TestEachRowIsWellFormedAndFindsItself(t *testing.T) {
	form := regexp.MustCompile(`^projects/\*(/(\w+|\*))+$`)
	for _, row := range assettypes.Rows() {
		if !row.Role.IsValid() || row.Role.CanBeUnmanaged() && row.Type() == "" {
			t.Errorf("%s has no role, or no type", row)
		}
		if row.Type() == "" {
			continue
		}
		name := strings.ReplaceAll(row.Form, "*", "x")
		if !form.MatchString(row.Form) || assettypes.Find(row.AssetType, name) != row {
			t.Errorf("%s does not find %s", row, name)
		}
		if id := row.ImportID(name); (id == "") != (row.Import == assettypes.NoImport) || strings.Contains(id, "$") {
			t.Errorf("%s has the import id %q", row, id)
		}
	}
}

// The definitions were written apart from the table, so each checks the other's names.
func TestTheTableAgreesWithTheDefinitions(t *testing.T) {
	agreed := 0
	for _, row := range assettypes.Rows() {
		defined := services.All().Find(row.Type())
		if defined == nil || row.Type() == "google_dns_record_set" { // the inventory has those by an id of their own
			continue
		}
		if _, fits := defined.ParseID(strings.ReplaceAll(row.Form, "*", "x")); !fits {
			t.Errorf("%s is not of the form %s", row.Form, defined.Identity.Path)
		}
		agreed++
	}
	if agreed < 30 {
		t.Errorf("only %d rows have a definition", agreed)
	}
}

func TestOwners(t *testing.T) {
	const zone = "projects/p/zones/z/"
	for _, c := range []struct{ kind, name, data, want string }{
		{"Route", "projects/p/global/routes/default-route-0123456789abcdef", `{}`,
			"Google, which made it with the network"},
		{"Route", "projects/p/global/routes/default-route-to-office", `{}`, ""},
		{"Disk", zone + "disks/d", `{"labels": {"goog-gke-volume": ""}}`, "GKE"},
		{"Disk", zone + "disks/gke-notes", `{}`, ""},
		{"InstanceTemplate", "projects/p/global/instanceTemplates/t",
			`{"properties": {"labels": {"goog-dataproc-cluster-name": "c"}}}`, "Dataproc"},
		{"InstanceGroupManager", zone + "instanceGroupManagers/gke-main-pool-0123abcd-grp", `{}`, "GKE"},
		{"Snapshot", "projects/p/global/snapshots/s", `{"autoCreated": true}`, "a snapshot schedule"},
		{"Snapshot", "projects/p/global/snapshots/s", `{"autoCreated": false}`, ""},
		{"Route", "projects/p/global/routes/gke-a-1", `{"description": "k8s-node-route"}`, "GKE"},
		{"Route", "projects/p/global/routes/gke-to-office", `{}`, ""},
		{"UrlMap", "projects/p/global/urlMaps/k8s-rm-shop-web--0123456789abcdef", `{}`, "GKE"},
		{"UrlMap", "projects/p/global/urlMaps/k8s2-um-0a1b2c3d-shop-web-9z8y7x6w", `{}`, "GKE"},
		{"UrlMap", "projects/p/global/urlMaps/k8s-dashboard", `{}`, ""},
		{"NetworkEndpointGroup", zone + "networkEndpointGroups/gk3-mt1-t-shop-web-80-0a1b2c3d", `{}`, "GKE"},
		{"NetworkEndpointGroup", zone + "networkEndpointGroups/web",
			`{"description": "{\"backend-ref\":\"a\"}"}`, "GKE"},
		{"ServiceAttachment", "projects/p/regions/r/serviceAttachments/web",
			`{"description": "{\"k8sResource\":\"/namespaces/shop/serviceattachments/web\"}"}`, "GKE"},
		{"InstanceGroupManager", zone + "instanceGroupManagers/aef-web-20300102t030405-00", `{}`, "App Engine"},
		{"InstanceGroupManager", zone + "instanceGroupManagers/dataflow-load-01020304-a1b2-harness", `{}`, "Dataflow"},
		{"Disk", zone + "disks/d", `{"labels": {"goog-caip-managed-notebook": ""}}`, "Vertex AI Workbench"},
		{"Disk", zone + "disks/d", `{"labels": {"workstation_id": "mine"}}`, ""},
	} {
		row := assettypes.Find("compute.googleapis.com/"+c.kind, c.name)
		if got := row.Owner(c.name, value.MustParse(c.data)); got != c.want {
			t.Errorf("%s %s is owned by %q, want %q", c.name, c.data, got, c.want)
		}
	}
}

func TestOwnersOutsideCompute(t *testing.T) {
	const place = "projects/p/locations/l/"
	for _, c := range []struct {
		assetType, name, data string
		isOwned               bool
	}{
		{"osconfig.googleapis.com/OSPolicyAssignment", "osPolicyAssignments/goog-ops-agent-v2-l", `{}`, true},
		{"osconfig.googleapis.com/OSPolicyAssignment", "osPolicyAssignments/ops-agent", `{}`, false},
		{"servicedirectory.googleapis.com/Service", "namespaces/goog-psc-default/services/db",
			`{"name": "projects/p/locations/l/namespaces/goog-psc-default/services/db"}`, true},
		{"apikeys.googleapis.com/Key", "keys/k", `{"displayName": "iOS key (auto created by Firebase)"}`, true},
		{"apikeys.googleapis.com/Key", "keys/k", `{"displayName": "Maps"}`, false},
		// A person sets up Cloud Run's trigger, and teams keep it in code.
		{"cloudbuild.googleapis.com/BuildTrigger", "triggers/rmgpgab-web", `{}`, false},
		{"file.googleapis.com/Instance", "instances/a",
			`{"labels": {"goog-dataproc-x": ""}}`, false},
	} {
		name := place + c.name
		row := assettypes.Find(c.assetType, name)
		if row == nil || (row.Owner(name, value.MustParse(c.data)) != "") != c.isOwned {
			t.Errorf("%s %s: owned should be %v, by %v", c.name, c.data, c.isOwned, row)
		}
	}
}
