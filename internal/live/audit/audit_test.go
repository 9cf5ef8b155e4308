package audit

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
)

func TestAClusterUpdateThatNamesAPoolIsThatPoolsChange(t *testing.T) {
	cluster := catalog.ID{Type: servicestest.Cluster, Container: "p", Location: "europe-west1", Name: "main"}
	questions := []*question{
		{Subject: Subject{ID: cluster}},
		{Subject: Subject{ID: cluster.Child(servicestest.NodePool, "batch")}},
		{Subject: Subject{ID: cluster.Child(servicestest.NodePool, "web")}},
	}
	search := newSearch(questions)
	search.see(value.MustParse(`{"protoPayload": {
		"methodName": "google.container.v1.ClusterManager.UpdateCluster",
		"resourceName": "projects/p/zones/europe-west1/clusters/main",
		"authenticationInfo": {"principalEmail": "ada@example.com"},
		"request": {"update": {"desiredNodePoolId": "batch"}}}}`))
	for _, q := range questions {
		if (q.change != nil) != (q.ID.Name == "batch") {
			t.Errorf("%s has the latest change %v", q.ID, q.change)
		}
	}
	filter := filters("p", time.Unix(0, 0), search.logTypes(), nil, search.terms())[0]
	if !strings.Contains(filter, ` AND resource.type=("gke_cluster" OR "gke_nodepool") AND `) {
		t.Errorf("the filter is %s", filter)
	}
}

func TestManyNamesMakeFewFiltersOfAllowedLength(t *testing.T) {
	names := make([]string, 1000)
	for i := range names {
		names[i] = fmt.Sprintf(`resourceName:"/europe-west1/functions/function-%04d"`, i)
	}
	all := filters("p", time.Unix(0, 0), nil, nil, names)
	for _, filter := range all {
		if len(filter) > longestFilter || !strings.HasSuffix(filter, `")`) {
			t.Errorf("a filter of %d characters ends %q", len(filter), filter[len(filter)-9:])
		}
	}
	got := strings.Count(strings.Join(all, ""), "/functions/")
	if len(all) != 3 || got != len(names) {
		t.Errorf("%d filters with %d names", len(all), got)
	}
}
