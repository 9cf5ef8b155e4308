package textio

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Replacement is a file's content as it was read, and as it is to be.
type Replacement struct {
	Path          string
	Before, After []byte
}

// ReplaceAll changes all of the files, or none. It refuses if one is no longer as it was read.
//
// All new content is on the disk before the first file is replaced, so a full disk changes nothing.
func ReplaceAll(files []Replacement) error {
	var staged []stagedFile
	defer func() {
		for _, file := range staged {
			_ = os.Remove(file.changed)
			_ = os.Remove(file.original)
		}
	}()
	for _, file := range files {
		next, err := stage(file)
		staged = append(staged, next)
		if err != nil {
			return fmt.Errorf("nothing was written: %s: %w", file.Path, withoutPath(err))
		}
	}
	for i, file := range staged {
		if err := os.Rename(file.changed, file.target); err != nil {
			for _, done := range staged[:i] {
				err = errors.Join(err, os.Rename(done.original, done.target))
			}
			return fmt.Errorf("writing %s: %w", files[i].Path, err)
		}
	}
	return nil
}

// stagedFile has two copies beside a file, either of which a rename puts in its place.
type stagedFile struct{ target, changed, original string }

func stage(file Replacement) (stagedFile, error) {
	target, err := filepath.EvalSymlinks(file.Path)
	if err != nil {
		return stagedFile{}, err
	}
	stem := filepath.Join(filepath.Dir(target), ".driftscan-"+rand.Text())
	staged := stagedFile{target: target, changed: stem + ".new", original: stem + ".old"}
	info, err := os.Stat(target)
	if err != nil {
		return staged, err
	}
	for path, content := range map[string][]byte{staged.changed: file.After, staged.original: file.Before} {
		if err := create(path, info.Mode().Perm(), content); err != nil {
			return staged, err
		}
		_ = os.Chmod(path, info.Mode().Perm()) // only undoes the umask
	}
	current, err := os.ReadFile(target)
	if err == nil && !bytes.Equal(current, file.Before) {
		err = errors.New("it has changed since it was read: run the command again")
	}
	return staged, err
}
