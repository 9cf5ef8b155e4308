package scan_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/code/stack"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

// stored is a router in a state, and live one in an export.
func stored(project, name, description string) string {
	const form = `{"type": "google_compute_router", "name": %[2]q, "instances": [
		{"attributes": {"id": "projects/%[1]s/regions/r/routers/%[2]s", "description": %[3]q}}]}`
	return fmt.Sprintf(form, project, name, description)
}

func live(project, name, description string) string {
	const form = `{"name": "//compute.googleapis.com/projects/%s/regions/r/routers/%s",
		"asset_type": "compute.googleapis.com/Router", "resource": {"data": {"description": %q}}}` + "\n"
	return fmt.Sprintf(form, project, name, description)
}

func stateOf(t *testing.T, resources ...string) *tfstate.State {
	t.Helper()
	text := `{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`
	state, err := tfstate.Parse(services.All(), "s", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func storeOf(t *testing.T, assets ...string) *snapshot.Store {
	t.Helper()
	store := snapshot.NewStore(services.All())
	if err := store.Load("live", strings.NewReader(strings.Join(assets, ""))); err != nil {
		t.Fatal(err)
	}
	return store
}

func newScan(state *tfstate.State, source *snapshot.Store) *scan.Scan {
	stacks := stack.WithoutCode(stack.States{Read: []*tfstate.State{state}}, func(string) string { return "" })
	routers := []*catalog.Type{services.All().Find(servicestest.Router.Name)}
	return &scan.Scan{
		Scope:  scan.Scope{Catalog: services.All(), Types: routers, Concurrency: 1},
		Stacks: stacks, Source: source, Ignore: new(ignore.Rules),
		Progress: func(string) {}, Warn: func(string) {},
	}
}

func run(t *testing.T, job *scan.Scan) (*scan.Outcome, map[string]drift.Status) {
	t.Helper()
	outcome, err := job.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	statuses := map[string]drift.Status{}
	for _, result := range outcome.Results {
		statuses[result.ID.Name] = result.Status
	}
	return outcome, statuses
}

func TestEachResourceGetsOneResult(t *testing.T) {
	job := newScan(
		stateOf(t, stored("p", "same", "a"), stored("p", "edited", "a"), stored("p", "gone", "a"),
			stored("q", "far", "")),
		storeOf(t, live("p", "same", "a"), live("p", "edited", "b"), live("p", "new", "")),
	)
	job.Projects, job.ProjectsAreGiven = []string{"p"}, true
	outcome, got := run(t, job)
	want := map[string]drift.Status{
		"same": drift.InSync, "edited": drift.Changed, "gone": drift.Missing,
		"new": drift.Unmanaged, "far": drift.Ignored,
	}
	if !maps.Equal(got, want) || len(outcome.Results) != len(want) || !outcome.IsComplete() {
		t.Errorf("got %v with errors %v, want %v", got, outcome.Errors, want)
	}
}

func TestOnlyWhatDiffersOrIsAskedForKeepsItsValues(t *testing.T) {
	job := newScan(
		stateOf(t, stored("p", "asked", "a"), stored("p", "edited", "a"), stored("p", "same", "a")),
		storeOf(t, live("p", "asked", "a"), live("p", "edited", "b"), live("p", "same", "a")),
	)
	job.KeepsValues = func(result *drift.Result) bool { return result.ID.Name == "asked" }
	outcome, _ := run(t, job)
	for _, result := range outcome.Results {
		if want := result.ID.Name != "same"; result.Values.Got.Exists() != want {
			t.Errorf("%s has its values: %t, want %t", result.ID.Name, !want, want)
		}
	}
}

func TestNothingIsUnmanagedWhileAStateIsUnread(t *testing.T) {
	job := newScan(stateOf(t, stored("p", "own", "")), storeOf(t, live("p", "own", ""), live("p", "theirs", "")))
	job.Stacks.Unread = []stack.Unread{{Err: errors.New("state other: denied")}}
	outcome, got := run(t, job)
	if len(got) != 1 || outcome.IsComplete() || outcome.Projects[0].SawAll {
		t.Errorf("got %v, complete: %t, in %+v", got, outcome.IsComplete(), outcome.Projects)
	}
}

func TestWhatALaggingSourceShowsIsConfirmed(t *testing.T) {
	job := newScan(stateOf(t, stored("p", "n", "new")), storeOf(t, live("p", "n", "old"), live("p", "deleted", "")))
	job.Confirmer = storeOf(t, live("p", "n", "new"))
	if _, got := run(t, job); !maps.Equal(got, map[string]drift.Status{"n": drift.InSync}) {
		t.Errorf("got %v", got)
	}
}

// applying is a watcher for which every state has moved on to next, and is locked.
type applying struct {
	next  *tfstate.State
	asked int
}

func (a *applying) Newer(context.Context, *tfstate.State) (*tfstate.State, error) {
	a.asked++
	return a.next, nil
}

func (*applying) Lock(context.Context, *tfstate.State) *tfstate.Lock { return new(tfstate.Lock) }

func TestAStateThatMovedDuringTheScanIsReadAgain(t *testing.T) {
	for first, wantAsked := range map[string]int{"old": 1, "new": 0} {
		job := newScan(stateOf(t, stored("p", "n", first)), storeOf(t, live("p", "n", "new")))
		watcher := &applying{next: stateOf(t, stored("p", "n", "new"))}
		job.Watcher = watcher
		outcome, got := run(t, job)
		if got["n"] != drift.InSync || watcher.asked != wantAsked || len(outcome.Locks) > 0 {
			t.Errorf("from %s: %v, asked %d times, locks %v", first, got, watcher.asked, outcome.Locks)
		}
	}
}

func TestALockNamesTheProjectsThatItsApplyMayAddTo(t *testing.T) {
	store := storeOf(t, live("p", "n", ""), live("p", "a", ""), live("q", "b", ""))
	job := newScan(stateOf(t, stored("p", "n", "")), store)
	job.SourceProjects, job.Watcher = []string{"p", "q"}, new(applying)
	outcome, _ := run(t, job)
	if len(outcome.Locks) != 1 || !slices.Equal(outcome.Locks[0].Gains, []string{"p"}) {
		t.Errorf("got the locks %+v", outcome.Locks)
	}
}
