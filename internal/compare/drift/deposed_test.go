package drift_test

import (
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/readers"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
)

func TestADeposedObjectIsNeitherUnmanagedNorMissing(t *testing.T) {
	const text = `{"version": 4, "resources": [{"mode": "managed", "type": "google_compute_router", "name": "r",
		"instances": [
			{"deposed": "01", "attributes": {"project": "p", "region": "us-east1", "name": "old"}},
			{"deposed": "02", "attributes": {"project": "p", "region": "us-east1", "name": "destroyed"}}]}]}`
	state, err := tfstate.Parse(servicestest.Catalog, "state", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	old := catalog.Object{ID: state.Instances[0].ID, Data: value.MustParse(`{"name": "old"}`)}
	contents := &readers.Contents{Inventory: &readers.Inventory{Project: "p"}, Objects: []catalog.Object{old}}
	pairing := drift.Pair(drift.Managed{Instances: state.Instances}, contents)
	options := drift.Options{Request: readers.Request{Project: "p", Types: []*catalog.Type{servicestest.Router}}}

	if ids := pairing.ManagedIDs(); len(ids) > 0 {
		t.Errorf("%v would be compared", ids)
	}
	if unmanaged := pairing.JudgeUnclaimed(options); len(unmanaged) > 0 {
		t.Errorf("%s is %s", unmanaged[0].ID, unmanaged[0].Status)
	}
	got := pairing.JudgeDeposed(options)
	if len(got) != 1 || got[0].ID != old.ID || got[0].Status != drift.Ignored {
		t.Errorf("got %v, want only the live one, ignored", got)
	}
}
