package catalog_test

import (
	"cmp"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/types/services"
)

func TestEveryFormOfAResourceGivesOneID(t *testing.T) {
	for _, test := range []struct {
		typeName string
		// shown is the id in reports and import blocks, where that is not the path.
		path, shown string
		// states are attributes, as providers old and new leave them in a state or a plan.
		states []string
	}{
		{
			typeName: "google_storage_bucket",
			path:     "projects/p/buckets/logs.example.com",
			shown:    "p/logs.example.com",
			states: []string{
				`{"id": "logs.example.com", "name": "logs.example.com", "project": "p", "location": "EU"}`,
				`{"id": "logs.example.com", "project": "p"}`,
			},
		},
		{
			typeName: "google_dns_record_set",
			path:     "projects/p/managedZones/z/rrsets/*.example.com./A",
			states: []string{
				`{"id": "projects/p/managedZones/z/rrsets/*.example.com./A"}`,
				`{"project": "p", "managed_zone": "z", "name": "*.example.com.", "type": "A"}`,
				`{"project": "p", "managed_zone": "projects/p/managedZones/z", "name": "*.example.com.", "type": "A"}`,
				`{"id": "z/*.example.com./A", "project": "p"}`,
			},
		},
		{
			typeName: "google_dns_record_set",
			path:     "projects/p/managedZones/z/rrsets/0/25.2.0.192.in-addr.arpa./NS",
			states: []string{
				`{"id": "projects/p/managedZones/z/rrsets/0/25.2.0.192.in-addr.arpa./NS"}`,
				`{"project": "p", "managed_zone": "z", "name": "0/25.2.0.192.in-addr.arpa.", "type": "NS"}`,
			},
		},
		{
			typeName: "google_service_account",
			path:     "projects/p/serviceAccounts/ci@p.iam.gserviceaccount.com",
			states: []string{
				`{"project": "p", "email": "ci@p.iam.gserviceaccount.com"}`,
				`{"id": "projects/p/serviceAccounts/ci@p.iam.gserviceaccount.com"}`,
				`{"id": "projects/-/serviceAccounts/ci@p.iam.gserviceaccount.com"}`,
			},
		},
		{
			typeName: "google_service_account",
			path:     "projects/example.com:p/serviceAccounts/ci@p.example.com.iam.gserviceaccount.com",
			states: []string{
				`{"project": "example.com:p", "account_id": "ci"}`,
				`{"id": "projects/-/serviceAccounts/ci@p.example.com.iam.gserviceaccount.com"}`,
			},
		},
		{
			typeName: "google_service_account_key",
			path:     "projects/p/serviceAccounts/ci@p.iam.gserviceaccount.com/keys/0a1b",
			states: []string{
				`{"service_account_id": "ci",
					"name": "projects/p/serviceAccounts/ci@p.iam.gserviceaccount.com/keys/0a1b"}`,
				`{"id": "projects/-/serviceAccounts/ci@p.iam.gserviceaccount.com/keys/0a1b"}`,
			},
		},
		{
			typeName: "google_compute_router_nat",
			path:     "projects/p/regions/us-east1/routers/edge/out",
			states: []string{
				`{"project": "p", "region": "us-east1", "router": "edge", "name": "out"}`,
				`{"router": "https://compute.example.com/v1/projects/p/regions/us-east1/routers/edge", "name": "out"}`,
				`{"id": "p/us-east1/edge/out"}`,
				`{"id": "us-east1/edge/out", "project": "p"}`, // provider 2
			},
		},
		{
			typeName: "google_container_node_pool",
			path:     "projects/p/locations/us-east1-b/clusters/c/nodePools/n",
			states: []string{
				`{"id": "projects/p/locations/us-east1-b/clusters/c/nodePools/n"}`,
				`{"project": "other", "cluster": "projects/p/locations/us-east1-b/clusters/c", "name": "n"}`,
				`{"project": "p", "cluster": "projects/123/locations/us-east1-b/clusters/c", "name": "n"}`,
				`{"id": "us-east1-b/c/n", "project": "p"}`,                            // provider 2
				`{"project": "p", "zone": "us-east1-b", "cluster": "c", "name": "n"}`, // provider 2
			},
		},
		{
			typeName: "google_compute_router",
			path:     "projects/p/regions/us-east1/routers/edge",
			states: []string{ // provider 2
				`{"id": "us-east1/edge", "project": "p"}`,
				`{"id": "edge", "self_link": "https://example.com/v1/projects/p/regions/us-east1/routers/edge"}`,
			},
		},
	} {
		resourceType := services.All().Find(test.typeName)
		parsed, ok := resourceType.ParseID("//service.googleapis.com/" + test.path)
		if !ok || parsed.Path() != test.path {
			t.Errorf("%s was parsed as %#v", test.path, parsed)
			continue
		}
		shown := cmp.Or(test.shown, test.path)
		if parsed.String() != shown || parsed.ImportID() != shown {
			t.Errorf("%s is shown as %s, and imported as %s", shown, parsed, parsed.ImportID())
		}
		for _, state := range test.states {
			id := resourceType.Identify(value.MustParse(state))
			if id != parsed {
				t.Errorf("%s is %s, want %s", state, id.Path(), test.path)
			}
		}
	}
}

func TestAGrantsIDIsItsResourceRoleAndMember(t *testing.T) {
	const grant = `{"role": "roles/viewer", "member": "user:ada@example.com"}`
	const account = "serviceAccounts/ci@p.iam.gserviceaccount.com"
	for _, test := range []struct{ typeName, attribute, holder, want string }{
		{"google_project_iam_member", "project", "p", "p"},
		{"google_project_iam_member", "project", "projects/p", "p"},
		{"google_storage_bucket_iam_member", "bucket", "logs", "b/logs"},
		{"google_storage_bucket_iam_member", "bucket", "b/logs", "b/logs"},
		{"google_service_account_iam_member", "service_account_id", "projects/-/" + account, "projects/p/" + account},
	} {
		attributes := value.MustParse(grant).With(test.attribute, value.NewString(test.holder))
		id := services.All().Find(test.typeName).Identify(attributes)
		want := test.want + " roles/viewer user:ada@example.com"
		if id.String() != want || id.ImportID() != want {
			t.Errorf("%s is shown as %q and imported as %q, want %q", attributes, id, id.ImportID(), want)
		}
	}
}

func TestGrantsThatDifferOnlyInTheirConditionHaveDifferentIDs(t *testing.T) {
	member := services.All().Find("google_project_iam_member")
	grant := value.MustParse(`{"project": "p", "role": "roles/viewer", "member": "user:ada@example.com"}`)
	never := member.Identify(grant.With("condition", value.MustParse(`[{"title": "t", "expression": "false"}]`)))
	always := member.Identify(grant.With("condition", value.MustParse(`[{"title": "t", "expression": "true"}]`)))
	if never == always || always == member.Identify(grant) {
		t.Errorf("two of the grants are %#v", always)
	}
	if always.ImportID() != "p roles/viewer user:ada@example.com t" {
		t.Errorf("got %q", always.ImportID())
	}
}

func TestParseIDRefusesOtherNames(t *testing.T) {
	for typeName, names := range map[string][]string{
		"google_container_cluster": {
			"", "c", "projects/p/locations/l/clusters/", "projects//locations/l/clusters/c",
			"projects/p/locations/l/clusters/c/nodePools/n", "projects/p/locations/l/functions/c",
		},
		"google_compute_router_nat":      {"projects/p/regions/r/routers/edge"},
		"google_compute_backend_service": {"projects/p/regions/r/backendServices/b"},
		"google_dns_record_set":          {"projects/p/managedZones/z", "projects/p/managedZones/z/rrsets/a."},
	} {
		for _, name := range names {
			if id, ok := services.All().Find(typeName).ParseID(name); ok {
				t.Errorf("%q was taken for the %s %s", name, typeName, id)
			}
		}
	}
}
