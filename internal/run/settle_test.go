package run

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"driftscan/internal/services/servicestest"
	"driftscan/internal/snapshot"
	"driftscan/internal/terraform/tfstate"
)

// applying is a watcher for which every state has moved on to next.
type applying struct {
	next  *tfstate.State
	asked int
}

func (a *applying) Newer(context.Context, *tfstate.State) (*tfstate.State, error) {
	a.asked++
	return a.next, nil
}

func (*applying) Lock(context.Context, *tfstate.State) *tfstate.Lock { return nil }

func TestAStateThatMovedDuringTheScanIsReadAgain(t *testing.T) {
	stateWith := func(description string) *tfstate.State {
		const form = `{"version": 4, "resources": [{"type": "google_compute_router", "instances": [
			{"attributes": {"id": "projects/p/regions/r/routers/n", "description": %q}}]}]}`
		state, err := tfstate.Parse(servicestest.Catalog, "s", strings.NewReader(fmt.Sprintf(form, description)))
		if err != nil {
			t.Fatal(err)
		}
		return state
	}
	store := snapshot.NewStore(servicestest.Catalog)
	if err := store.Load("live", strings.NewReader(`{"name": "//compute.googleapis.com/projects/p/regions/r/routers/n",
		"asset_type": "compute.googleapis.com/Router", "resource": {"data": {"description": "new"}}}`)); err != nil {
		t.Fatal(err)
	}
	for first, wantAsked := range map[string]int{"old": 1, "new": 0} {
		r := newReporting(Sealed(), ReportOptions{Scope: Scope{Concurrency: 1}})
		r.states = []*tfstate.State{stateWith(first)}
		r.useSnapshot("live", store)
		watcher := &applying{next: stateWith("new")}
		report, err := r.run(t.Context(), watcher)
		if err != nil || report.Summary.InSync != 1 || watcher.asked != wantAsked {
			t.Errorf("from %s: %+v, asked %d times, %v", first, report, watcher.asked, err)
		}
	}
}
