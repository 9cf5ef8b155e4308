// Package backend finds and fetches states, wherever they live. It never locks and never writes.
package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/base/parallel"
	"driftscan/internal/live/gcp"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// Loader reads states.
type Loader struct {
	// Catalog has the types whose resources are kept.
	Catalog *catalog.Catalog
	// KeepsAll also keeps the resources of other types and the data sources, in State.Objects.
	KeepsAll bool
	Env      gcp.Env
	Stdin    io.Reader
	Log      *slog.Logger
	Google   *gcp.Client
	// Exclude has globs for the states to leave out of a search.
	Exclude []string
	Warn    func(message string)

	places map[string]place // by name
}

// place is where one state is.
type place struct {
	// name is shown to users, and has no credentials in it.
	name string
	// key is the same for every name of one state.
	key string
	// searched marks one that was found in a folder or by a glob, and not named.
	searched bool
	// read gives the content to use, perhaps more than once if a connection fails.
	read func(ctx context.Context, use func(io.Reader) error) error
	// lock returns the lock that someone holds. It is nil where no lock can be seen without taking it.
	lock func(ctx context.Context) *tfstate.Lock
	// unmoved spares reading it again, where that is cheap to know or cannot be done.
	unmoved func() bool
}

// search is the outcome of looking for states. One that failed may still have found some.
type search struct {
	places []place
	err    error
}

const fetchesAtOnce = 32

// Loaded is the outcome of reading several states.
type Loaded struct {
	States []*tfstate.State
	// Unreadable has an error for each state or source that could not be read. Each names its state.
	Unreadable []error
}

// Load reads every state that the sources name, each once.
// It fails only if no state could be read, a flag is wrong, or ctx ends.
func (l *Loader) Load(ctx context.Context, sources []string) (Loaded, error) {
	for _, pattern := range l.Exclude {
		if !doublestar.ValidatePattern(pattern) {
			return Loaded{}, fmt.Errorf("--exclude-state %s is not a valid glob", shown(pattern))
		}
	}
	searches := parallel.Map(sources, fetchesAtOnce, func(source string) search {
		// A search may be stuck on a file system, or on a setting's file that is a pipe.
		places, err := parallel.Await(ctx, func() ([]place, error) { return l.find(ctx, source) })
		return search{places, err}
	})
	var places []place
	var notFound []error
	for _, found := range searches {
		places = append(places, found.places...)
		if found.err != nil {
			notFound = append(notFound, found.err)
		}
	}
	loaded := l.fetchAll(ctx, places)
	loaded.Unreadable = append(notFound, loaded.Unreadable...)
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = shown(source)
	}
	all := strings.Join(names, ", ")
	switch {
	case ctx.Err() != nil:
		return Loaded{}, fmt.Errorf("state %s: %w", all, context.Cause(ctx))
	case len(loaded.States) > 0:
		return loaded, nil
	case len(loaded.Unreadable) > 0:
		return Loaded{}, errors.Join(loaded.Unreadable...)
	default:
		return Loaded{}, fmt.Errorf("%s holds no state, only empty files or backend pointers", all)
	}
}

func (l *Loader) fetchAll(ctx context.Context, places []place) Loaded {
	places = distinct(places)
	var loaded Loaded
	for i, result := range l.fetchEach(ctx, places) {
		p := places[i]
		switch {
		case p.searched && errors.Is(result.err, tfstate.ErrBackendPointer):
		case p.searched && errors.Is(result.err, tfstate.ErrEmpty):
			l.Warn("skipped " + p.name + ", which is empty")
		case result.err != nil:
			loaded.Unreadable = append(loaded.Unreadable, result.err)
		default:
			loaded.States = append(loaded.States, result.state)
		}
	}
	return loaded
}

// fetchEach remembers the places, for Newer and Lock.
func (l *Loader) fetchEach(ctx context.Context, places []place) []fetched {
	if l.places == nil {
		l.places = map[string]place{}
	}
	for _, p := range places {
		l.places[p.name] = p
	}
	return parallel.Map(places, fetchesAtOnce, func(p place) fetched { return l.fetch(ctx, p) })
}

// distinct returns each state's place once, under a name of its own.
func distinct(places []place) []place {
	var kept []place
	indexByKey, timesNamed := map[string]int{}, map[string]int{}
	for _, p := range places {
		if i, ok := indexByKey[p.key]; ok {
			kept[i].searched = kept[i].searched && p.searched
			continue
		}
		// Addresses that differ only in what is not shown must still be told apart.
		timesNamed[p.name]++
		if timesNamed[p.name] > 1 {
			p.name = fmt.Sprintf("%s (%d)", p.name, timesNamed[p.name])
		}
		indexByKey[p.key] = len(kept)
		kept = append(kept, p)
	}
	return kept
}

// Newer returns a loaded state as it is now, or nil if it has not moved.
func (l *Loader) Newer(ctx context.Context, state *tfstate.State) (*tfstate.State, error) {
	p := l.places[state.Source]
	if p.unmoved != nil && p.unmoved() {
		return nil, nil
	}
	again := l.fetch(ctx, p)
	if again.err != nil {
		return nil, again.err
	}
	if state.Serial != "" && again.state.Serial == state.Serial && again.state.Lineage == state.Lineage {
		return nil, nil
	}
	return again.state, nil
}

// Lock returns the lock that someone holds on a loaded state, if its backend shows one.
func (l *Loader) Lock(ctx context.Context, state *tfstate.State) *tfstate.Lock {
	p := l.places[state.Source]
	if p.lock == nil {
		return nil
	}
	// A lock that cannot be read in time goes unseen.
	lock, _ := parallel.Await(ctx, func() (*tfstate.Lock, error) { return p.lock(ctx), nil })
	return lock
}

type fetched struct {
	state *tfstate.State
	err   error
}

func (l *Loader) fetch(ctx context.Context, p place) fetched {
	parse := tfstate.Parse
	if l.KeepsAll {
		parse = tfstate.ParseAll
	}
	state, err := parallel.Await(ctx, func() (state *tfstate.State, err error) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		err = p.read(ctx, func(content io.Reader) (err error) {
			state, err = parse(l.Catalog, p.name, content)
			return err
		})
		return state, err
	})
	if err != nil {
		return fetched{err: fmt.Errorf("state %s: %w", p.name, err)}
	}
	return fetched{state: state}
}

func (l *Loader) find(ctx context.Context, source string) (places []place, err error) {
	// driftctl's spellings
	address := strings.TrimPrefix(strings.TrimPrefix(source, "tfstate://"), "tfstate+")
	switch {
	case address == "-":
		return []place{l.standardInput()}, nil
	case !strings.Contains(address, "://"):
		places, err = l.findLocal(ctx, address)
	default:
		places, err = l.findRemote(ctx, address)
	}
	if err == nil && len(places) == 0 {
		err = errors.New("no *.tfstate matches it: check the path, and --exclude-state")
	}
	if err != nil {
		return places, fmt.Errorf("state %s: %w", shown(source), err)
	}
	return places, nil
}
