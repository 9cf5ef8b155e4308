//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
)

// discoverFlag runs only the row of --discover.
const discoverFlag = "-discover"

const (
	listedDisk = `{"name": "//compute.googleapis.com/projects/big/zones/europe-west1-b/disks/disk-%[1]d",
		"assetType": "compute.googleapis.com/Disk", "ancestors": ["projects/1234", "organizations/1"],
		"updateTime": "2026-01-05T09:00:00Z", "resource": {"version": "v1",
		"data": {"name": "disk-%[1]d", "id": "%[1]d",
		"selfLink": "https://www.googleapis.com/compute/v1/projects/big/zones/europe-west1-b/disks/disk-%[1]d",
		"type": "https://www.googleapis.com/compute/v1/projects/big/zones/europe-west1-b/diskTypes/pd-balanced",
		"sizeGb": "100", "status": "READY", "creationTimestamp": "2026-01-05T01:00:00.000-08:00",
		"labels": {"team": "data", "env": "prod"}, "labelFingerprint": "42WmSpB8rSM="}}}`
	storedDisk = `{"index_key": %[1]d, "schema_version": 0, "attributes": {"project": "big", "name": "disk-%[1]d",
		"id": "projects/big/zones/europe-west1-b/disks/disk-%[1]d", "zone": "europe-west1-b", "size": 100}}`
	disksState = `{"version": 4, "serial": 1, "lineage": "bench", "resources": [
		{"mode": "managed", "type": "google_compute_disk", "name": "all", "instances": [%s]}]}`
)

// discoverRow has a state manage half of the assets, so that the other half are findings.
// The inventory has a server of its own, since the stand-in would build all assets again for each page.
func (b *bench) discoverRow() {
	const assets, pageSize = 100_000, 1000
	several := func(format string, from, count int) string {
		items := make([]string, count)
		for i := range items {
			items[i] = fmt.Sprintf(format, from+i)
		}
		return strings.Join(items, ",")
	}
	inventory := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if query.Get("contentType") != "RESOURCE" || !strings.Contains(query.Get("assetTypes"), "|Disk|") {
			fmt.Fprint(w, `{"readTime": "2026-01-05T09:00:00Z"}`)
			return
		}
		from, _ := strconv.Atoi(query.Get("pageToken")) // the first page has none
		next := ""
		if from+pageSize < assets {
			next = strconv.Itoa(from + pageSize)
		}
		fmt.Fprintf(w, `{"assets": [%s], "nextPageToken": %q}`, several(listedDisk, from, pageSize), next)
	}))
	defer inventory.Close()
	own := b.in("discover")
	own.showsProcessorTime = true
	own.env = []string{"GOOGLE_CLOUD_ASSET_CUSTOM_ENDPOINT=" + inventory.URL + "/v1/"}
	own.write("terraform.tfstate", fmt.Sprintf(disksState, several(storedDisk, 0, assets/2)))
	b.serve()
	own.row("`report --discover`, 100,000 assets (processor time)", 3, b.driftscan,
		"report", "--discover", "--project=big", "--state=terraform.tfstate", "--format=json", "--fail-on=changed")
}
