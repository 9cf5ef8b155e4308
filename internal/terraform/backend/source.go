// Package backend finds and fetches states, wherever they live. It never locks and never writes.
package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/catalog"
	"driftscan/internal/gcp"
	"driftscan/internal/parallel"
	"driftscan/internal/terraform/tfstate"
)

// Loader reads states.
type Loader struct {
	// Catalog has the types whose resources are kept.
	Catalog *catalog.Catalog
	Env     gcp.Env
	Stdin   io.Reader
	Log     *slog.Logger
	Google  *gcp.Client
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

const fetchesAtOnce = 16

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
			return Loaded{}, fmt.Errorf("--exclude-state %s is not a valid glob", pattern)
		}
	}
	type found struct {
		places []place
		err    error
	}
	searches := parallel.Map(sources, fetchesAtOnce, func(source string) found {
		places, err := l.find(ctx, source)
		return found{places, err}
	})
	var places []place
	var notFound []error
	for _, search := range searches {
		places = append(places, search.places...)
		if search.err != nil {
			notFound = append(notFound, search.err)
		}
	}
	loaded := l.fetchAll(ctx, places)
	loaded.Unreadable = append(notFound, loaded.Unreadable...)
	switch {
	case ctx.Err() != nil:
		return Loaded{}, fmt.Errorf("reading state %s: %w", strings.Join(shown(sources), ", "), context.Cause(ctx))
	case len(loaded.States) > 0:
		return loaded, nil
	case len(loaded.Unreadable) > 0:
		return Loaded{}, errors.Join(loaded.Unreadable...)
	default:
		names := strings.Join(shown(sources), ", ")
		return Loaded{}, fmt.Errorf("%s holds no state, only empty files or backend pointers", names)
	}
}

func (l *Loader) fetchAll(ctx context.Context, places []place) Loaded {
	var distinct []place
	index, names := map[string]int{}, map[string]int{}
	for _, p := range places {
		if i, seen := index[p.key]; seen {
			distinct[i].searched = distinct[i].searched && p.searched
		} else {
			// Addresses that differ only in what is not shown must still be told apart.
			if names[p.name]++; names[p.name] > 1 {
				p.name = fmt.Sprintf("%s (%d)", p.name, names[p.name])
			}
			index[p.key], distinct = len(distinct), append(distinct, p)
		}
	}
	var states []*tfstate.State
	var problems []error
	l.places = map[string]place{}
	for i, result := range parallel.Map(distinct, fetchesAtOnce, func(p place) fetched { return l.fetch(ctx, p) }) {
		switch p := distinct[i]; {
		case p.searched && errors.Is(result.err, tfstate.ErrBackendPointer):
		case p.searched && errors.Is(result.err, tfstate.ErrEmpty):
			l.Warn("skipped " + p.name + ", which is empty")
		case result.err != nil:
			problems = append(problems, result.err)
		default:
			states, l.places[p.name] = append(states, result.state), p
		}
	}
	return Loaded{States: states, Unreadable: problems}
}

// Newer returns a loaded state as it is now, or nil if it has not moved.
func (l *Loader) Newer(ctx context.Context, state *tfstate.State) (*tfstate.State, error) {
	p := l.places[state.Source]
	if p.unmoved != nil && p.unmoved() {
		return nil, nil
	}
	again := l.fetch(ctx, p)
	if again.err != nil || again.state.Serial == state.Serial && again.state.Lineage == state.Lineage && state.Serial != "" {
		return nil, again.err
	}
	return again.state, nil
}

// Lock returns the lock that someone holds on a loaded state, if its backend shows one.
func (l *Loader) Lock(ctx context.Context, state *tfstate.State) *tfstate.Lock {
	if lock := l.places[state.Source].lock; lock != nil {
		return lock(ctx)
	}
	return nil
}

type fetched struct {
	state *tfstate.State
	err   error
}

func (l *Loader) fetch(ctx context.Context, p place) fetched {
	state, err := parallel.Await(ctx, func() (state *tfstate.State, err error) {
		err = p.read(ctx, func(content io.Reader) (err error) {
			state, err = tfstate.Parse(l.Catalog, p.name, content)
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
		places, err = l.findLocal(address)
	default:
		places, err = l.findRemote(ctx, address, l.Env)
	}
	if err == nil && len(places) == 0 {
		err = errors.New("no *.tfstate matches it: check the path, and --exclude-state")
	}
	if err != nil {
		return places, fmt.Errorf("state %s: %w", withoutCredentials(source), err)
	}
	return places, nil
}

// wanted reports whether a search takes a file. A glob may pick other names than *.tfstate by spelling its extension out.
func (l *Loader) wanted(name, glob string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	picked := glob != "" && !strings.HasSuffix(glob, "*") && !strings.HasSuffix(glob, "/")
	return (isStateName(base) || picked) && !strings.HasSuffix(base, ".backup") && !strings.HasSuffix(base, ".tflock") && !strings.Contains("/"+name, "/.terraform/") &&
		!slices.ContainsFunc(l.Exclude, func(pattern string) bool {
			pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
			// A pattern may name any tail of the path, or of a folder above it.
			return slices.ContainsFunc([]string{pattern, pattern + "/**", "**/" + pattern, "**/" + pattern + "/**"}, func(pattern string) bool {
				return doublestar.MatchUnvalidated(pattern, name)
			})
		})
}

// matches takes a glob for the states in the folders that it matches, too.
func matches(glob, name string) bool {
	return doublestar.MatchUnvalidated(glob, name) || isStateName(name) && doublestar.MatchUnvalidated(glob+"/**", name)
}

// isStateName also takes Azure's name for a workspace's state, KEYenv:WORKSPACE.
func isStateName(name string) bool {
	return strings.HasSuffix(name, ".tfstate") || strings.Contains(name, ".tfstateenv:")
}

const globCharacters = "*?[{"

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, globCharacters) }

func shown(sources []string) []string {
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = withoutCredentials(source)
	}
	return names
}

var credentialsInAddress = regexp.MustCompile(`(?is)^((?:tfstate\+)?https?://)(?:[^/:@]*:.*@|[^/]*@)?([^?#]*).*`)

// withoutCredentials drops an address's user, password and query.
func withoutCredentials(source string) string {
	return credentialsInAddress.ReplaceAllString(source, "$1$2")
}
