package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/gcp"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/textio"
)

// findRemote takes its settings from env, under the names that each backend's own variables have.
func (l *Loader) findRemote(ctx context.Context, address string, env gcp.Env) ([]place, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	var open func(ctx context.Context, name string, env gcp.Env) (bucket, error)
	switch strings.ToLower(scheme) {
	case "http", "https":
		return l.httpState(address, env)
	case "tfc", "tfcloud":
		return l.workspaceState(rest, env)
	case "gs":
		open = l.openCloudStorage
	case "s3":
		open = l.openS3
	case "azblob", "azurerm":
		open = l.openAzure
	default:
		return nil, fmt.Errorf("driftscan does not read %s:// addresses: %s", scheme, pipeAdvice)
	}
	name, path, _ := strings.Cut(rest, "/")
	if name == "" {
		return nil, fmt.Errorf("it names no bucket: write %s://BUCKET/PATH", scheme)
	}
	b, err := open(ctx, name, env)
	if err != nil {
		return nil, err
	}
	return l.findObjects(ctx, b, scheme+"://"+name+"/", path, env(exactly) != "")
}

const pipeAdvice = "pipe the state in with `terraform state pull | driftscan report --state -`"

// bucket is an object store that holds states.
type bucket interface {
	list(ctx context.Context, prefix string) ([]string, error)
	read(ctx context.Context, object string, use func(io.Reader) error) error
	// lock returns the lock on a state, or nil.
	lock(ctx context.Context, object string) *tfstate.Lock
}

// findObjects takes path for an object, a prefix or a glob.
func (l *Loader) findObjects(ctx context.Context, b bucket, root, path string, exact bool) ([]place, error) {
	at := func(object string, searched bool) place {
		return place{
			name: root + object, key: root + object, searched: searched,
			read: func(ctx context.Context, use func(io.Reader) error) error { return b.read(ctx, object, use) },
			lock: func(ctx context.Context) *tfstate.Lock { return b.lock(ctx, object) },
		}
	}
	named := []place{at(path, false)}
	if exact || !isGlob(path) && isStateName(path) { // reading one takes no right to list
		return named, nil
	}
	glob, prefix := "", path
	if isGlob(path) {
		if glob, prefix = path, path[:strings.IndexAny(path, globCharacters)]; !doublestar.ValidatePattern(glob) {
			return nil, errors.New("it is not a valid glob")
		}
	}
	objects, err := b.list(ctx, prefix)
	mayBeAnObject := glob == "" && path != "" && !strings.HasSuffix(path, "/")
	if err != nil && mayBeAnObject && b.read(ctx, path, func(io.Reader) error { return nil }) == nil || mayBeAnObject && slices.Contains(objects, path) {
		return named, nil
	}
	var places []place
	for _, object := range objects {
		inside := glob == "" && (!mayBeAnObject || strings.HasPrefix(object, path+"/")) ||
			glob != "" && matches(glob, object)
		if inside && l.wanted(root+object, glob) {
			places = append(places, at(object, true))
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

// overlay returns env with some variables replaced. An empty replacement leaves the variable as it is.
func overlay(env gcp.Env, replacements map[string]string) gcp.Env {
	return func(name string) string {
		if replacement := replacements[name]; replacement != "" {
			return replacement
		}
		return env(name)
	}
}
