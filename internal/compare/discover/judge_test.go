package discover_test

import (
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/discover"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/types/catalog"
)

func TestWhatTerraformMadeMayBeInAnotherState(t *testing.T) {
	for labels, want := range map[string]bool{`{"goog-terraform-provisioned": "true"}`: true, `{}`: false} {
		assets := discover.NewAssets(discover.Scope{Catalog: catalog.New(nil)})
		assets.Add(snapshot.Found{Project: "p", Asset: catalog.Asset{
			Type: "workflows.googleapis.com/Workflow", Name: "projects/p/locations/us-east1/workflows/nightly",
			Data: value.MustParse(`{"labels": ` + labels + `}`),
		}})
		found := assets.Judge(nil, []snapshot.Searched{{Project: "p"}}, new(ignore.Rules)).Unclaimed
		if len(found) != 1 || found[0].Status != drift.Unmanaged {
			t.Fatalf("with the labels %s, got %+v", labels, found)
		}
		if found[0].MayBeInAnotherState != want {
			t.Errorf("with the labels %s, it may be in another state: %t", labels, !want)
		}
	}
}
