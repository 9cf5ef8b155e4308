package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

// readAssets reads an export of the project p, whose number is 7, with the zone z, whose number is 8.
// Each asset is a type, a name after the host, and a body.
func readAssets(t *testing.T, assets ...[3]string) *readers.Contents {
	t.Helper()
	var export strings.Builder
	zone := [3]string{"dns/ManagedZone", "projects/p/managedZones/8", `{"name": "z", "id": "8"}`}
	for _, asset := range append(assets, zone) {
		service, kind, _ := strings.Cut(asset[0], "/")
		const line = `{"name": "//%[1]s.googleapis.com/%[3]s", "assetType": "%[1]s.googleapis.com/%[2]s", ` +
			`"ancestors": ["projects/7"], "resource": {"data": %[4]s}}` + "\n"
		fmt.Fprintf(&export, line, service, kind, asset[1], asset[2])
	}
	store := NewStore(services.All())
	if err := store.Load("export", strings.NewReader(export.String())); err != nil {
		t.Fatal(err)
	}
	request := readers.Request{Project: "p", Types: services.All().Types()}
	contents := readers.Unpack(services.All(), store.Read(context.Background(), request), request)
	if len(contents.Failures) > 0 {
		t.Errorf("%s: %s", assets, contents.Failures[0].Cause)
	}
	return contents
}

func TestTheInventorysOwnFormsOfNamesAreRead(t *testing.T) {
	const named, record = `{"name": "x"}`, `{"name": "a.example.", "type": "A"}`
	const records = "projects/7/locations/global/managedZones/8/rrsets/"
	for asset, want := range map[[3]string]string{
		{"dns/ResourceRecordSet", records + "a.example./A", record}: "managedZones/z/rrsets/a.example./A",
		{"dns/ResourceRecordSet", records + "123", record}:          "managedZones/z/rrsets/a.example./A",

		{"container/Cluster", "projects/p/zones/r-a1-b/clusters/x", named}:       "locations/r-a1-b/clusters/x",
		{"iam/ServiceAccount", "projects/p/serviceAccounts/9", `{"email": "x"}`}: "serviceAccounts/x",
		{"logging/LogMetric", "projects/7/metrics/a%2Fb", `{"name": "a/b"}`}:     "metrics/a/b",
		{"monitoring/AlertPolicy", "projects/7/alertPolicies/x", named}:          "alertPolicies/x",
		{"secretmanager/Secret", "projects/7/secrets/x", named}:                  "secrets/x",
		{"storage/Bucket", "x", named}:                                           "buckets/x",
	} {
		isWanted := func(o catalog.Object) bool { return o.ID.Path() == "projects/p/"+want }
		if !slices.ContainsFunc(readAssets(t, asset).Objects, isWanted) {
			t.Errorf("%s is not read as %s", asset[1], want)
		}
	}
}

func TestWhatSharesAnAssetTypeWithOursIsPassedOver(t *testing.T) {
	const body = `{"name": "x"}`
	for _, asset := range [][3]string{
		{"iam/Role", "organizations/1/roles/x", body},
		{"pubsub/Topic", "_deleted-topic_", body},
		{"compute/SecurityPolicy", "locations/global/securityPolicies/1", body},
		{"compute/SecurityPolicy", "projects/p/regions/r-a1/securityPolicies/x", body},
		{"compute/BackendBucket", "projects/p/regions/r-a1/backendBuckets/x", body},
		{"compute/NetworkEndpointGroup", "projects/p/zones/r-a1-b/networkEndpointGroups/x", body},
		{"compute/SslCertificate", "projects/p/regions/r-a1/sslCertificates/x", body},
		{"compute/TargetHttpProxy", "projects/p/regions/r-a1/targetHttpProxies/x", body},
		{"compute/UrlMap", "projects/p/regions/r-a1/urlMaps/x", body},
		{"secretmanager/Secret", "projects/7/locations/r-a1/secrets/x", body},
	} {
		if objects := readAssets(t, asset).Objects; len(objects) != 1 {
			t.Errorf("%s: got %d objects, want only the zone", asset[1], len(objects))
		}
	}
}
