package textio

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path with what write produces, or leaves it as it was.
// An existing file keeps its permissions, unless mode is for the owner alone.
func WriteFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if err := writeFile(path, mode, write); err != nil {
		return fmt.Errorf("writing %s: %w", path, withoutPath(err))
	}
	return nil
}

func writeFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	existing, err := os.Stat(path)
	if err != nil {
		return replace(path, mode, nil, write)
	}
	// What a shell has redirected a stream to holds other programs' output too.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, existing) {
			return buffer(stream, write)
		}
	}
	if IsStream(path) {
		return fill(path, os.O_WRONLY|os.O_APPEND, mode, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return replace(path, mode, existing, write)
}

// IsStream reports whether path is a pipe, a device or an open descriptor, which is written to and never replaced.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	folder := filepath.Dir(path)
	return !info.Mode().IsRegular() || folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd"
}

func replace(path string, mode fs.FileMode, existing fs.FileInfo, write func(io.Writer) error) error {
	const groupAndOthers = 0o077
	keepsMode := existing != nil && mode&groupAndOthers != 0
	if keepsMode {
		mode = existing.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(path), ".driftscan-"+rand.Text())
	defer os.Remove(temporary)
	if err := fill(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, write); err != nil {
		return err
	}
	if keepsMode {
		_ = os.Chmod(temporary, mode) // only undoes the umask, so a failure leaves the file narrower
	}
	return os.Rename(temporary, path)
}

func fill(path string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	return cmp.Or(buffer(file, write), file.Close())
}

// create fails if the file exists.
func create(path string, mode fs.FileMode, content []byte) error {
	return fill(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func buffer(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// File is a file to create.
type File struct {
	Name    string
	Content []byte
	Mode    fs.FileMode
}

// CreateAll creates all of the files in folder, or none. It never overwrites.
func CreateAll(folder string, files []File) error {
	for _, file := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(folder, file.Name)), 0o755); err != nil {
			return err
		}
	}
	for i, file := range files {
		path := filepath.Join(folder, file.Name)
		err := create(path, file.Mode, file.Content)
		if err == nil {
			continue
		}
		for _, written := range files[:i] {
			_ = os.Remove(filepath.Join(folder, written.Name))
		}
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s exists, and driftscan never overwrites: move it, or choose another folder", path)
		}
		_ = os.Remove(path)
		return fmt.Errorf("writing %s: %w", path, withoutPath(err))
	}
	return nil
}
