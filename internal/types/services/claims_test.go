package services_test

import (
	"slices"
	"strconv"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

func TestAClaimantOwnsItsItemAndNoOther(t *testing.T) {
	const policy = `{"bindings": [{"role": "roles/bigquery.dataViewer", "members": ["group:A@b"]}]}`
	for _, test := range []struct{ claimant, state, own, other string }{
		{
			"google_compute_attached_disk", `{"disk": "data"}`,
			`{"source": "projects/p/zones/z/disks/data"}`, `{"source": "projects/p/zones/z/disks/more-data"}`,
		},
		{"google_compute_security_policy_rule", `{"priority": 100}`, `{"priority": 100}`, `{"priority": 1000}`},
		{
			"google_bigquery_dataset_iam_policy",
			`{"policy_data": ` + strconv.Quote(policy) + `}`,
			`{"role": "READER", "group_by_email": "a@b"}`,
			`{"role": "READER", "group_by_email": "a@b", "condition": [{"expression": "true"}]}`,
		},
	} {
		managed := catalog.ManagedResource{State: value.MustParse(test.state)}
		owns := services.All().Claimant(test.claimant).Claims(managed)[0].Items
		if !owns(value.MustParse(test.own)) || owns(value.MustParse(test.other)) {
			t.Errorf("%s must own %s, and not %s", test.claimant, test.own, test.other)
		}
	}
}

// statesWith stands for states that have the resources of these names.
type statesWith struct {
	catalog.Surroundings
	names []string
}

func (s statesWith) Manages(id catalog.ID) bool { return slices.Contains(s.names, id.Name) }

func TestOnlyAReplicaThatNoStateHasIsItsPrimarysDrift(t *testing.T) {
	primary := catalog.ManagedResource{Surroundings: statesWith{names: []string{"managed"}}}
	state := build("replica_names", `["old"]`, nil)
	for live, isCompared := range map[string]bool{`[]`: false, `["old", "managed"]`: false, `["old", "stray"]`: true} {
		values := normalize.Pair{Want: state, Got: build("replica_names", live, nil)}
		shared := named("sql_database_instance").Share(primary, values)
		if shared.Want.Get("replica_names").Exists() != isCompared {
			t.Errorf("with %s live, the state is left as %s", live, shared.Want)
		}
	}
}
