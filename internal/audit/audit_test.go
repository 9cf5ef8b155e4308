package audit

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"driftscan/internal/drift"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func TestAClusterUpdateThatNamesAPoolIsThatPoolsChange(t *testing.T) {
	cluster := resource.ID{Type: resource.Cluster, Project: "p", Location: "europe-west1", Name: "main"}
	findings := []*drift.Resource{
		{Type: resource.Cluster, Key: cluster},
		{Type: resource.NodePool, Key: cluster.Child(resource.NodePool, "batch")},
		{Type: resource.NodePool, Key: cluster.Child(resource.NodePool, "web")},
	}
	search := newSearch(findings)
	search.see(value.MustParse(`{"protoPayload": {
		"methodName": "google.container.v1.ClusterManager.UpdateCluster",
		"resourceName": "projects/p/zones/europe-west1/clusters/main",
		"authenticationInfo": {"principalEmail": "ada@example.com"},
		"request": {"update": {"desiredNodePoolId": "batch"}}}}`))
	for _, finding := range findings {
		if changed := finding.LatestChange != nil; changed != (finding.Key.Name == "batch") {
			t.Errorf("%s has the latest change %v", finding.Key, finding.LatestChange)
		}
	}
	filter := filters("p", time.Unix(0, 0), search.logTypes(), search.names())[0]
	if !strings.Contains(filter, ` AND resource.type=("gke_cluster" OR "gke_nodepool") AND `) {
		t.Errorf("the filter is %s", filter)
	}
}

func TestManyNamesMakeFewFiltersOfAllowedLength(t *testing.T) {
	names := make([]string, 1000)
	for i := range names {
		names[i] = fmt.Sprintf("/europe-west1/functions/function-%04d", i)
	}
	all := filters("p", time.Unix(0, 0), nil, names)
	for _, filter := range all {
		if len(filter) > longestFilter || !strings.HasSuffix(filter, `")`) {
			t.Errorf("a filter of %d characters ends %q", len(filter), filter[len(filter)-9:])
		}
	}
	if got := strings.Count(strings.Join(all, ""), "/functions/"); len(all) != 3 || got != len(names) {
		t.Errorf("%d filters with %d names", len(all), got)
	}
}
