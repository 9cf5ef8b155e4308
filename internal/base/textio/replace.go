package textio

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Replacement is a file's content as it was read, and as it is to be.
type Replacement struct {
	// Name is how a patch names it.
	Path, Name    string
	Before, After []byte
	// IsNew marks a file that is to be made, and IsGone one that is to be removed.
	IsNew, IsGone bool
}

// ReplaceAll changes all of the files, or none. It refuses if one is read-only, or no longer as it was read.
// Each keeps its mode, its owner and its links.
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
		if err := file.commit(files[i]); err != nil {
			for j, touched := range staged[:i+1] {
				err = errors.Join(err, touched.undo(files[j]))
			}
			return fmt.Errorf("writing %s: %w", files[i].Path, err)
		}
	}
	return nil
}

// stagedFile has two copies beside a file, either of which can be put in its place.
type stagedFile struct {
	target, changed, original string
	// isRewritten is set where a rename would break a hard link, or change the owner.
	isRewritten bool
}

func (f stagedFile) commit(file Replacement) error {
	if file.IsGone {
		return os.Remove(f.target)
	}
	return f.put(f.changed, file.After)
}

func (f stagedFile) undo(file Replacement) error {
	switch {
	case file.IsNew:
		return os.Remove(f.target)
	case file.IsGone:
		return os.Rename(f.original, f.target)
	default:
		return f.put(f.original, file.Before)
	}
}

func stageNew(file Replacement) (stagedFile, error) {
	if _, err := os.Lstat(file.Path); err == nil {
		return stagedFile{}, errors.New("it has been made since the code was read: run the command again")
	}
	staged := stagedFile{target: file.Path, changed: filepath.Join(filepath.Dir(file.Path), ".driftscan-"+rand.Text())}
	return staged, create(staged.changed, 0o644, file.After)
}

func (f stagedFile) put(copyPath string, content []byte) error {
	if !f.isRewritten {
		return os.Rename(copyPath, f.target)
	}
	_ = os.Remove(copyPath) // which makes the room
	file, err := os.OpenFile(f.target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Truncate(int64(len(content))), file.Close())
}

func stage(file Replacement) (stagedFile, error) {
	if file.IsNew {
		return stageNew(file)
	}
	target, err := filepath.EvalSymlinks(file.Path)
	if err != nil {
		return stagedFile{}, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return stagedFile{}, err
	}
	if info.Mode().Perm()&ownerWrites == 0 || !isWritable(target) { // a rename would go round that
		return stagedFile{}, errors.New("it is read-only: make it writable, or apply the patch yourself")
	}
	stem := filepath.Join(filepath.Dir(target), ".driftscan-"+rand.Text())
	staged := stagedFile{target: target, changed: stem + ".new", original: stem + ".old"}
	for path, content := range map[string][]byte{staged.changed: file.After, staged.original: file.Before} {
		if err := create(path, info.Mode().Perm(), content); err != nil {
			return staged, err
		}
		staged.isRewritten = !standIn(path, info) || staged.isRewritten
		_ = os.Chmod(path, info.Mode().Perm()) // only undoes the umask
	}
	current, err := os.ReadFile(target)
	if err == nil && !bytes.Equal(current, file.Before) {
		err = errors.New("it has changed since it was read: run the command again")
	}
	return staged, err
}

const ownerWrites = 0o200

func isWritable(path string) bool {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	return err == nil && file.Close() == nil
}
