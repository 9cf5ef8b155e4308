package textio

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path with what write produces, or leaves it as it was.
func WriteFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if err := writeFile(path, mode, write); err != nil {
		return fmt.Errorf("writing %s: %w", path, withoutPath(err))
	}
	return nil
}

func writeFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A pipe or a device, such as /dev/stdout, must not be renamed over.
		return fill(path, os.O_WRONLY, mode, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary := filepath.Join(filepath.Dir(path), ".driftscan-"+rand.Text())
	defer os.Remove(temporary)
	if err := fill(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, write); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func fill(path string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// File is a file to create.
type File struct {
	Name    string
	Content []byte
	Mode    fs.FileMode
}

// CreateAll creates all of the files in folder, or none. It never overwrites.
func CreateAll(folder string, files []File) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for i, file := range files {
		path := filepath.Join(folder, file.Name)
		err := fill(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, file.Mode, func(w io.Writer) error {
			_, err := w.Write(file.Content)
			return err
		})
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
