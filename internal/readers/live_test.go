package readers_test

import (
	"regexp"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/live/gcp"
	"driftscan/internal/readers"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

var (
	topics = services.All().Find("google_pubsub_topic")
	topic  = fakegcp.Asset{
		Type: "pubsub.googleapis.com/Topic", Name: "projects/shop/topics/mail",
		Data:   value.MustParse(`{"name": "projects/shop/topics/mail"}`),
		Policy: value.MustParse(`{"bindings": [{"role": "roles/viewer", "members": ["allUsers"]}]}`),
	}
	notFound = fakegcp.Error(404, "notFound", "Requested entity was not found.")
)

func fault(match string, status int, body string, times int) *fakegcp.Fault {
	return &fakegcp.Fault{Match: regexp.MustCompile(match), Status: status, Body: body, Times: times}
}

func read(t *testing.T, cloud fakegcp.Cloud, request readers.Request) *readers.Contents {
	server := fakegcp.Start(cloud)
	defer server.Close()
	env := server.Env()
	getenv := func(name string) string { return env[name] }
	client := gcp.NewClient(gcp.Config{Env: getenv, Transport: gcp.NewTransport(4)})
	request.Project = "shop"
	inventory := readers.Live{Client: client, Catalog: services.All()}.Read(t.Context(), request)
	return readers.Unpack(services.All(), inventory, request)
}

func TestOnlyGooglesWordProvesAbsence(t *testing.T) {
	id, _ := topics.ParseID(topic.Name)
	grants := id.Child(topics.Grants(), "")
	const list, policy = `/topics\?`, ":getIamPolicy"
	listedOnce := fault(list, 200, `{"topics": [{"name": "projects/shop/topics/mail"}]}`, 1)
	there := []fakegcp.Asset{topic}
	for name, test := range map[string]struct {
		assets       []fakegcp.Asset
		faults       []*fakegcp.Fault
		onlyExpected bool
		objects      int
		hidden       catalog.ID
	}{
		"all is read":                {assets: there, objects: 2},
		"nothing is there":           {},
		"a gateway's list":           {faults: []*fakegcp.Fault{fault(list, 200, `{"message": "no"}`, 0)}, hidden: id},
		"a proxy's 404":              {there, []*fakegcp.Fault{fault(policy, 404, "<html>", 0)}, false, 1, grants},
		"a 404 below a parent":       {there, []*fakegcp.Fault{fault(policy, 404, notFound, 0)}, false, 1, grants},
		"the same, if expected":      {there, []*fakegcp.Fault{fault(policy, 404, notFound, 0)}, true, 1, grants},
		"a parent that just went":    {faults: []*fakegcp.Fault{listedOnce}, objects: 1},
		"a parent that is long gone": {onlyExpected: true},
	} {
		got := read(t, fakegcp.Cloud{Assets: test.assets, Faults: test.faults}, readers.Request{
			Types: []*catalog.Type{topics, topics.Grants()}, Expected: []catalog.ID{id, grants},
			OnlyExpected: test.onlyExpected,
		})
		isHidden := test.hidden.Type != nil
		if len(got.Objects) != test.objects || isHidden != (len(got.Failures) > 0) {
			t.Errorf("%s: %d objects, and the failures %v", name, len(got.Objects), got.Failures)
		}
		if isHidden && got.GapAt(test.hidden) == nil {
			t.Errorf("%s: no gap hides %s", name, test.hidden)
		}
	}
}

func TestWhatWasNotSearchedIsAGap(t *testing.T) {
	routers := services.All().Find("google_compute_router")
	request := readers.Request{Types: []*catalog.Type{routers}, Regions: []string{"europe-west1"}}
	got := read(t, fakegcp.Cloud{Assets: []fakegcp.Asset{topic}}, request)
	inside, _ := routers.ParseID("projects/shop/regions/europe-west1/routers/r")
	outside, _ := routers.ParseID("projects/shop/regions/us-east1/routers/r")
	ofOtherType, _ := topics.ParseID(topic.Name)
	for id, want := range map[catalog.ID]bool{inside: false, outside: true, ofOtherType: true} {
		if gap := got.GapAt(id); (gap != nil) != want {
			t.Errorf("%s has the gap %v", id, gap)
		}
	}
}

func TestAListedItemIsGoneOnlyIfASecondListLacksIt(t *testing.T) {
	request := readers.Request{Types: []*catalog.Type{services.All().Find("google_bigquery_dataset")}}
	const list = `{"datasets": [{"datasetReference": {"projectId": "shop", "datasetId": "sales"}}]}`
	for timesListed, wantFailures := range map[int]int{1: 0, 2: 1} {
		faults := []*fakegcp.Fault{fault(`/datasets\?`, 200, list, timesListed), fault("/sales", 404, notFound, 0)}
		got := read(t, fakegcp.Cloud{Assets: []fakegcp.Asset{topic}, Faults: faults}, request)
		if len(got.Failures) != wantFailures {
			t.Errorf("listed %d times: the failures are %v", timesListed, got.Failures)
		}
	}
}
