package scan

import (
	"context"
	"strings"
	"testing"

	"driftscan/internal/ignore"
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
		state, _ := tfstate.Parse("s", strings.NewReader(`{"version": 4, "resources": [{"type": "google_compute_router", "instances": [
			{"attributes": {"id": "projects/p/regions/r/routers/n", "description": "`+description+`"}}]}]}`))
		return state
	}
	store := snapshot.NewStore()
	if err := store.Load("live", strings.NewReader(`{"name": "//compute.googleapis.com/projects/p/regions/r/routers/n",
		"asset_type": "compute.googleapis.com/Router", "resource": {"data": {"description": "new"}}}`)); err != nil {
		t.Fatal(err)
	}
	for first, wantAsked := range map[string]int{"old": 1, "new": 0} {
		s := Scan{Source: store, States: []*tfstate.State{stateWith(first)}, Ignore: new(ignore.Rules), Progress: func(int, int) {}}
		watcher := &applying{next: stateWith("new")}
		if report, err := s.SettledReport(t.Context(), watcher); err != nil || report.Summary.InSync != 1 || watcher.asked != wantAsked {
			t.Errorf("from %s: %+v, asked %d times, %v", first, report, watcher.asked, err)
		}
	}
}
