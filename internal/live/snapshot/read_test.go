package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/live/flatten"
	"driftscan/internal/readers"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
)

// The names, and the spellings of the type and the data, vary as they do among exports.
var (
	cluster = oneLine(`{"name": "//container.googleapis.com/v1/projects/p/zones/r-a1-b/clusters/c",
		"assetType": "container.googleapis.com/Cluster", "ancestors": ["projects/7"],
		"resource": {"data": {"name": "c"}}}`)
	pool = oneLine(`{"name": "//container.googleapis.com/projects/p/zones/r-a1-b/clusters/c/nodePools/n",
		"assetType": "container.googleapis.com/NodePool", "resource": {"data": "{\"name\": \"n\"}"}}`)
	attached = oneLine(`{"name": "//gkemulticloud.googleapis.com/projects/7/locations/r-a1/attachedClusters/a",
		"asset_type": "gkemulticloud.googleapis.com/AttachedCluster", "resource": {"data": {"name": "a"}}}`)
	function = oneLine(`{"name": "//cloudfunctions.googleapis.com/projects/p/locations/r-a1/functions/f",
		"asset_type": "cloudfunctions.googleapis.com/Function", "resource": {"data": {"environment": "GEN_1"}}}`)
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func inventoryOf(content string) (*Store, *readers.Inventory, error) {
	store := NewStore(servicestest.Catalog)
	err := store.Load("live", strings.NewReader(content))
	request := readers.Request{Project: "p", Types: servicestest.Catalog.Types()}
	return store, store.Read(context.Background(), request), err
}

func TestEveryShapeOfAnExportReadsTheSame(t *testing.T) {
	assets := []string{cluster, pool, attached, function}
	want := []string{
		"google_cloudfunctions_function projects/p/locations/r-a1/functions/f unreadable",
		"google_container_cluster projects/p/locations/r-a1-b/clusters/c",
		"google_container_node_pool projects/p/locations/r-a1-b/clusters/c/nodePools/n",
		"google_container_attached_cluster projects/p/locations/r-a1/attachedClusters/a",
	}
	for name, content := range map[string]string{
		"lines":         strings.Join(assets, "\r\n\n"),
		"old Mac lines": strings.Join(assets, "\r"),
		"a list":        "[" + strings.Join(assets, ",") + "]",
		"a page":        `{"assets": [` + strings.Join(assets, ",") + "]}",
		"indented":      "{\n" + strings.Join(assets, "\n")[1:],
	} {
		store, inventory, err := inventoryOf(content)
		contents := unpack(inventory)
		objects, gaps := contents.Objects, contents.Failures
		var got []string
		for _, o := range objects {
			described := fmt.Sprint(o.ID.Type, " ", o.ID)
			if o.Unreadable != "" {
				described += " unreadable"
			}
			got = append(got, described)
		}
		if err != nil || len(gaps) > 0 || !slices.Equal(got, want) || !slices.Equal(store.Projects(), []string{"p"}) {
			t.Errorf("%s: got %q in %q, gaps %v, %v", name, got, store.Projects(), gaps, err)
		}
	}
}

func TestAProjectNamedOnlyByNumberMakesNothingMissing(t *testing.T) {
	_, inventory, err := inventoryOf(attached + "\n" + function)
	id := catalog.ID{Type: servicestest.AttachedCluster, Container: "p", Location: "r-a1", Name: "a"}
	if err != nil || inventory.GapAt(id) == nil {
		t.Errorf("the absence counts as proven; %v", err)
	}
}

func TestADamagedExportSaysWhatToDo(t *testing.T) {
	for content, cause := range map[string]string{
		"[" + cluster + ",]":           "not valid JSON",
		"[" + cluster[:len(cluster)/2]: "cut short",
	} {
		_, _, err := inventoryOf(content)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), exportAdvice) {
			t.Errorf("got %v, want %q and advice", err, cause)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(cluster + "\n" + pool + "\n" + attached)
	f.Add("[" + function + "]")
	f.Add(`{"driftscan_snapshot":{"format_version":1}}
		{"driftscan_coverage":{"project":"p","searched":{"google_compute_router":[]}}}
		{"driftscan_end":{"lines":2}}`)
	f.Fuzz(func(t *testing.T, content string) {
		if _, inventory, err := inventoryOf(content); err == nil {
			objects := unpack(inventory).Objects
			for _, o := range objects {
				flatten.Object(o, flatten.Newest)
				if o.ID.Name == "" {
					t.Errorf("%s has no name", o.ID)
				}
			}
		}
	})
}

func unpack(inventory *readers.Inventory) *readers.Contents {
	return readers.Unpack(servicestest.Catalog, inventory, readers.Request{Types: servicestest.Catalog.Types()})
}

func TestAnAssetInNoProjectCoversNone(t *testing.T) {
	const nowhere = `{"name": "//compute.googleapis.com/zones/r-a1-b/instanceGroupManagers/m",
		"asset_type": "compute.googleapis.com/InstanceGroupManager", "resource": {"data": {"name": "m"}}}`
	const deleted = `{"name": "x", "asset_type": "compute.googleapis.com/Router", "deleted": true}`
	store, _, err := inventoryOf(cluster + "\n" + oneLine(nowhere) + "\n" + deleted)
	if err != nil {
		t.Fatal(err)
	}
	other := store.Read(t.Context(), readers.Request{Project: "other", Types: servicestest.Catalog.Types()})
	id := catalog.ID{Type: servicestest.Cluster, Container: "other", Location: "r-a1", Name: "c"}
	if other.Exists || other.GapAt(id) == nil || !slices.Equal(store.Projects(), []string{"p"}) {
		t.Errorf("a cluster of another project is proven absent, or the store has the projects %q", store.Projects())
	}
}
