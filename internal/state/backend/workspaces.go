package backend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"driftscan/internal/base/parallel"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

// Held is what a home has. If its states could not be listed, Unreadable has that one error.
type Held struct {
	Loaded
	// Excluded counts the states that Loader.Exclude leaves out.
	Excluded int
}

// LoadHomes reads the state of every workspace of each home. A state that two homes have is read once.
func (l *Loader) LoadHomes(ctx context.Context, homes []Home) []Held {
	searches := parallel.Map(homes, fetchesAtOnce, func(home Home) search {
		places, err := parallel.Await(ctx, func() ([]place, error) { return l.placesIn(ctx, home) })
		return search{places, err}
	})
	held, byHome := make([]Held, len(homes)), make([][]place, len(homes))
	for i, found := range searches {
		if found.err != nil {
			err := fmt.Errorf("the states of %s: %w", homes[i].Folder, found.err)
			held[i].Unreadable = []error{homes[i].explain(err)}
		}
		byHome[i] = slices.DeleteFunc(found.places, func(p place) bool { return p.searched && l.Excludes(p.name) })
		held[i].Excluded = len(found.places) - len(byHome[i])
	}
	places := distinct(slices.Concat(byHome...))
	byKey := map[string]fetched{}
	for i, result := range l.fetchEach(ctx, places) {
		byKey[places[i].key] = result
	}
	for i, own := range byHome {
		for _, p := range own {
			result := byKey[p.key]
			switch {
			case result.err == nil:
				held[i].States = append(held[i].States, result.state)
			case !p.searched || !errors.Is(result.err, tfstate.ErrEmpty):
				held[i].Unreadable = append(held[i].Unreadable, homes[i].explain(result.err))
			}
		}
	}
	return held
}

// explain adds the settings that were not taken from the code, since the read may have failed for want of them.
func (h Home) explain(err error) error {
	withheld := h.in(tfconfig.DefaultWorkspace).arguments.withheld()
	if len(withheld) == 0 {
		return err
	}
	const advice = "%w. Of its backend, %s counts only once `terraform init` has run, " +
		"since a pull request can change it"
	return fmt.Errorf(advice, err, strings.Join(withheld, " and "))
}

func (l *Loader) placesIn(ctx context.Context, home Home) ([]place, error) {
	if home.Workspace != "" {
		only, err := l.currentPlace(ctx, home.in(home.Workspace))
		if errors.Is(err, errNoLocalState) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		return []place{only}, nil
	}
	backend := home.in(tfconfig.DefaultWorkspace)
	address, err := backend.address()
	scheme, _, _ := strings.Cut(address, "://")
	switch {
	case err != nil:
		return nil, err
	case home.IsLocal():
		return localPlaces(home)
	case home.isHosted() && home.arguments.At("workspaces.name").IsEmpty():
		return l.hostedPlaces(ctx, address, backend.arguments)
	case bucketSchemes[scheme] != nil:
		return l.bucketPlaces(ctx, home)
	}
	only, err := l.remotePlace(ctx, address, backend.arguments)
	if err != nil {
		return nil, err
	}
	return []place{only}, nil
}

func localPlaces(home Home) ([]place, error) {
	folder, _, _ := strings.Cut(home.nameOf(anyWorkspace), anyWorkspace)
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	workspaces := []string{tfconfig.DefaultWorkspace}
	for _, entry := range entries {
		workspaces = append(workspaces, entry.Name())
	}
	var places []place
	for _, workspace := range workspaces {
		if _, err := os.Stat(home.nameOf(workspace)); err == nil || errors.Is(err, os.ErrPermission) {
			places = append(places, localFile(home.nameOf(workspace), true))
		}
	}
	return places, nil
}

func (l *Loader) bucketPlaces(ctx context.Context, home Home) ([]place, error) {
	backend := home.in(tfconfig.DefaultWorkspace)
	store, ofDefault, err := l.openStore(ctx, home.nameOf(tfconfig.DefaultWorkspace), backend.arguments)
	if err != nil {
		return nil, err
	}
	ofOthers, _, _ := strings.Cut(strings.TrimPrefix(home.nameOf(anyWorkspace), store.root), anyWorkspace)
	prefixes := []string{ofOthers}
	if !strings.HasPrefix(ofDefault, ofOthers) {
		prefixes = append(prefixes, ofDefault)
	}
	var places []place
	for _, prefix := range prefixes {
		objects, err := store.list(ctx, prefix)
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", store.root+prefix, err)
		}
		for _, object := range objects {
			if home.WorkspaceOf(store.root+object) != "" {
				places = append(places, store.place(object, true))
			}
		}
	}
	return places, nil
}
