package readers

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"driftscan/internal/live/gcp"
	"driftscan/internal/types/catalog"
)

// opening is the first call to an API in a project. The others wait for it, so that an API that is off
// costs one request.
type opening struct {
	taken    atomic.Bool
	answer   sync.Once
	answered chan struct{}
	// collection and err are the first call's.
	collection *catalog.Collection
	err        error
}

// headStart is how long the others wait, so that a region that is down does not hold them up.
const headStart = 2 * time.Second

func newOpening() *opening { return &opening{answered: make(chan struct{})} }

// enter waits for a call's turn. It returns the first call's error, if that holds for this one too.
// Otherwise the caller must tell report how its first page went.
func (o *opening) enter(collection *catalog.Collection) (report func(error), err error) {
	if o.taken.CompareAndSwap(false, true) {
		return func(err error) {
			o.answer.Do(func() {
				o.collection, o.err = collection, err
				close(o.answered)
			})
		}, nil
	}
	select {
	case <-o.answered:
		if o.holdsFor(collection) {
			return nil, o.err
		}
	case <-time.After(headStart):
	}
	return func(error) {}, nil
}

func (o *opening) holdsFor(collection *catalog.Collection) bool {
	refusal, refused := errors.AsType[*gcp.Refusal](o.err)
	if !refused {
		return false
	}
	deniedEverywhere := collection == o.collection && collection.Layout == catalog.KnownRegions &&
		refusal.Denied() && !notOffered(o.err)
	return refusal.Disabled() || deniedEverywhere
}
