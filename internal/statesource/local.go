package statesource

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/textio"
	"driftscan/internal/tfstate"
)

func (l *Loader) standardInput() place {
	return place{
		name: "standard input", key: "-", unmoved: func() bool { return true },
		read: func(_ context.Context, use func(io.Reader) error) error { return use(l.Stdin) },
	}
}

func (l *Loader) findLocal(path string) ([]place, error) {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return l.searchFolder(path)
	case err == nil:
		return []place{localFile(path, false)}, nil
	case !isGlob(path) && errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file or folder")
	case !isGlob(path):
		return nil, err
	}
	// A folder that cannot be listed may hold a state, whose resources would look unmanaged.
	matches, err := doublestar.FilepathGlob(path, doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow())
	slices.Sort(matches)
	var places []place
	for _, match := range matches {
		if info, statErr := os.Stat(match); statErr == nil && info.IsDir() {
			inside, searchErr := l.searchFolder(match)
			places, err = append(places, inside...), errors.Join(err, searchErr)
		} else if l.wanted(filepath.ToSlash(match), path) {
			places = append(places, localFile(match, true))
		}
	}
	return places, err
}

func (l *Loader) searchFolder(folder string) ([]place, error) {
	var places []place
	// With the separator, a link to a folder is walked too.
	err := filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".terraform" || entry.Name() == ".git"):
			return fs.SkipDir
		case !entry.IsDir() && l.wanted(filepath.ToSlash(path), ""):
			places = append(places, localFile(path, true))
		}
		return nil
	})
	return places, err
}

func localFile(path string, searched bool) place {
	p := place{name: filepath.ToSlash(filepath.Clean(path)), key: path, searched: searched}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		p.key, _ = filepath.Abs(target)
	}
	before, err := os.Stat(path)
	p.unmoved = func() bool {
		now, nowErr := os.Stat(path)
		return err == nil && (!before.Mode().IsRegular() || nowErr == nil && now.ModTime().Equal(before.ModTime()) && now.Size() == before.Size())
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
		info, err := textio.ReadFile(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock.info"), tfstate.MaxLockSize)
		if err != nil {
			return nil
		}
		return tfstate.ParseLock(info)
	}
	return p
}
