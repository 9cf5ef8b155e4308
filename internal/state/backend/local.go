package backend

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/base/textio"
	"driftscan/internal/state/tfstate"
)

func (l *Loader) standardInput() place {
	return place{
		name: "standard input", key: "-", unmoved: func() bool { return true },
		read: func(_ context.Context, use func(io.Reader) error) error { return use(l.Stdin) },
	}
}

func (l *Loader) findLocal(ctx context.Context, path string) ([]place, error) {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return l.searchFolder(ctx, path)
	case err == nil:
		return []place{localFile(path, false)}, nil
	case !isGlob(path) && errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file or folder")
	case !isGlob(path):
		return nil, errors.Unwrap(err) // without the path, which the caller shows
	}
	return l.searchGlob(ctx, filepath.ToSlash(filepath.Clean(path)))
}

func (l *Loader) searchGlob(ctx context.Context, glob string) ([]place, error) {
	if !doublestar.ValidatePattern(glob) {
		return nil, errBadGlob
	}
	// The part before any ** is bounded. Below it, walk keeps links from leading round in circles.
	bounded := glob
	if start, _, ok := strings.Cut(glob, "**"); ok {
		bounded = path.Dir(start + "x")
	}
	// A folder that cannot be listed may hold a state, whose resources would look unmanaged.
	roots, err := doublestar.FilepathGlob(bounded, doublestar.WithFailOnIOErrors())
	slices.Sort(roots)
	var places []place
	for _, root := range roots {
		err = errors.Join(err, walk(ctx, root, map[string]bool{}, func(file string) {
			name := filepath.ToSlash(file)
			if matches(glob, name) && l.wanted(name, glob) {
				places = append(places, localFile(file, true))
			}
		}))
	}
	return places, err
}

func (l *Loader) searchFolder(ctx context.Context, folder string) ([]place, error) {
	var places []place
	err := walk(ctx, folder, map[string]bool{}, func(file string) {
		if l.wanted(filepath.ToSlash(file), "") {
			places = append(places, localFile(file, true))
		}
	})
	return places, err
}

// walk visits the files at or below a path. It follows links to folders, each folder once.
func walk(ctx context.Context, path string, seen map[string]bool, visit func(file string)) error {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		visit(path) // if it is wanted, reading it shows what is wrong
		return nil  //nolint:nilerr // see above
	}
	folder := realPath(path)
	if seen[folder] {
		return nil
	}
	seen[folder] = true
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if entry.Name() != ".terraform" && entry.Name() != ".git" {
			err = errors.Join(err, walk(ctx, filepath.Join(path, entry.Name()), seen, visit))
		}
	}
	return err
}

func realPath(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		path = target
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}

func localFile(path string, searched bool) place {
	p := place{name: filepath.ToSlash(filepath.Clean(path)), key: realPath(path), searched: searched}
	before, err := os.Stat(path)
	p.unmoved = func() bool {
		if err != nil {
			return false
		}
		if !before.Mode().IsRegular() { // a pipe cannot be read again
			return true
		}
		now, err := os.Stat(path)
		return err == nil && now.ModTime().Equal(before.ModTime()) && now.Size() == before.Size()
	}
	p.read = func(_ context.Context, use func(io.Reader) error) error {
		file, err := textio.Open(path, tfstate.MaxSize)
		if err != nil {
			return err
		}
		defer file.Close()
		return use(file)
	}
	p.lock = func(context.Context) *tfstate.Lock {
		lockPath := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock.info")
		info, err := textio.ReadFile(lockPath, tfstate.MaxLockSize)
		if err != nil {
			return nil
		}
		return tfstate.ParseLock(info)
	}
	return p
}
