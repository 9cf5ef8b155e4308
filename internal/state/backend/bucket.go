package backend

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/base/textio"
	"driftscan/internal/state/tfstate"
)

// bucket is an object store that holds states.
type bucket interface {
	list(ctx context.Context, prefix string) ([]string, error)
	read(ctx context.Context, object string, use func(io.Reader) error) error
	// lock returns the lock on a state, or nil.
	lock(ctx context.Context, object string) *tfstate.Lock
}

// store is a bucket with its address, which ends in a slash.
type store struct {
	bucket
	root string
}

func (s store) place(object string, searched bool) place {
	return place{
		name: s.root + object, key: s.root + object, searched: searched,
		read: func(ctx context.Context, use func(io.Reader) error) error { return s.read(ctx, object, use) },
		lock: func(ctx context.Context) *tfstate.Lock { return s.lock(ctx, object) },
	}
}

func (s store) canRead(ctx context.Context, object string) bool {
	return s.read(ctx, object, func(io.Reader) error { return nil }) == nil
}

// findObjects takes path for a glob, an object or a folder.
func (l *Loader) findObjects(ctx context.Context, s store, path string) ([]place, error) {
	if isGlob(path) {
		return l.globObjects(ctx, s, path)
	}
	named := []place{s.place(path, false)}
	if isStateName(path) { // reading one takes no right to list
		return named, nil
	}
	objects, err := s.list(ctx, path)
	folder := path
	if path != "" && !strings.HasSuffix(path, "/") {
		isUnlistedObject := err != nil && s.canRead(ctx, path)
		if slices.Contains(objects, path) || isUnlistedObject {
			return named, nil
		}
		folder += "/"
	}
	var places []place
	for _, object := range objects {
		if strings.HasPrefix(object, folder) && l.wanted(s.root+object, "") {
			places = append(places, s.place(object, true))
		}
	}
	return places, err
}

func (l *Loader) globObjects(ctx context.Context, s store, glob string) ([]place, error) {
	if !doublestar.ValidatePattern(glob) {
		return nil, errBadGlob
	}
	objects, err := s.list(ctx, glob[:strings.IndexAny(glob, globCharacters)])
	var places []place
	for _, object := range objects {
		if matches(glob, object) && l.wanted(s.root+object, glob) {
			places = append(places, s.place(object, true))
		}
	}
	return places, err
}

// lockFile reads a lock that is an object of its own. One that we may not read goes unseen.
func lockFile(read func(use func(io.Reader) error) error) (lock *tfstate.Lock) {
	_ = read(func(content io.Reader) error {
		record, err := io.ReadAll(textio.Limit(content, tfstate.MaxLockSize))
		lock = tfstate.ParseLock(record)
		return err
	})
	return lock
}
