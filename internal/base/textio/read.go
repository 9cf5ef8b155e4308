// Package textio reads files however they were saved, and writes them whole or not at all.
package textio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns r as UTF-8 without a byte-order mark, and fails past limit bytes of r.
func Decode(r io.Reader, limit int64) *bufio.Reader {
	const bufferSize = 64 << 10
	buffered := bufio.NewReaderSize(Limit(r, limit), bufferSize)
	// Every format that we read starts in ASCII, so a zero byte shows UTF-16 that has no mark.
	var unmarked transform.Transformer = transform.Nop
	start, _ := buffered.Peek(2)
	switch {
	case len(start) < 2:
		return buffered
	case start[0] == 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case start[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case start[0] < utf8.RuneSelf: // no mark starts so
		return buffered
	}
	return bufio.NewReaderSize(transform.NewReader(buffered, unicode.BOMOverride(unmarked)), bufferSize)
}

// TooLarge is the error for input past its limit in bytes.
type TooLarge int64

func (limit TooLarge) Error() string {
	return fmt.Sprintf("it is larger than the limit of %d MiB", limit>>20)
}

// Limit is io.LimitReader, but too much input is an error and not an early end.
func Limit(r io.Reader, limit int64) io.Reader { return &limited{r, limit, limit} }

type limited struct {
	io.Reader
	left, limit int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	l.left -= int64(n)
	if l.left < 0 {
		return 0, TooLarge(l.limit)
	}
	return n, err
}

// Open opens a file, and refuses one of over limit bytes before reading any. The caller names the file in errors.
func Open(path string, limit int64) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("it is a folder, not a file")
	case info.Size() > limit:
		err = TooLarge(limit)
	default:
		return file, nil
	}
	_ = file.Close()
	return nil, err
}

// ReadFile returns a file's text as UTF-8. The caller names the file in errors.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(Decode(file, limit))
}

// ExpandHome puts the user's home folder in the place of a path's leading ~/.
func ExpandHome(path string) string {
	below, inHome := strings.CutPrefix(path, "~/")
	home, err := os.UserHomeDir()
	if !inHome || err != nil {
		return path
	}
	return filepath.Join(home, below)
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
