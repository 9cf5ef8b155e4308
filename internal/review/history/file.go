// Package history remembers findings from one scan to the next. Its file has names and times, and no values.
package history

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"driftscan/internal/base/textio"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

const (
	version     = 1
	maxFileSize = 256 << 20

	lockPatience, lockPoll = 30 * time.Second, 20 * time.Millisecond
)

var errNoHistory = errors.New("it is not a whole history of driftscan's, so it is left alone: " +
	"name another file, or delete it to start again")

// statuses are those that a report's entry can have. Any other would make its finding new again.
var statuses = []drift.Status{
	drift.Changed, drift.Missing, drift.Unmanaged, findings.Diverged, drift.InSync, drift.Unknown, drift.Ignored,
}

// Check returns why a history cannot be kept at path. It is meant for before the scan.
func Check(path string) error {
	_, err := load(path)
	return named(path, err)
}

// Update has change alter the history, and writes it. Runs that share a file take turns.
func Update(ctx context.Context, path string, change func(*History)) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// The history itself is replaced, so a lock on it would be lost. Removing this file would lose one too.
	lock := flock.New(path+".lock", flock.SetPermissions(0o644))
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(waiting, lockPoll); err != nil {
		return named(path, fmt.Errorf("it could not be locked: %w", err))
	}
	defer lock.Close()
	h, err := load(path)
	if err != nil {
		return named(path, err)
	}
	change(h)
	return textio.WriteFile(path, 0o644, h.write)
}

func named(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("history %s: %w", path, err)
}

func load(path string) (*History, error) {
	if textio.IsStream(path) {
		return nil, errors.New("it is not a plain file: name one")
	}
	content, err := textio.ReadFile(path, maxFileSize)
	if err == nil {
		return parse(content)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil, fmt.Errorf("there is no folder %s: create it first", filepath.Dir(path))
	}
	return &History{Version: version}, nil
}

func parse(content []byte) (*History, error) {
	h := new(History)
	err := json.Unmarshal(content, h)
	switch {
	case h.Version > version:
		return nil, fmt.Errorf("it has format %d: upgrade driftscan", h.Version)
	case err != nil || h.Version != version:
		return nil, errNoHistory
	}
	for _, entry := range h.Entries {
		if entry == nil || entry.FirstSeen.IsZero() || !slices.Contains(statuses, entry.Status) {
			return nil, errNoHistory
		}
	}
	for _, counts := range h.Trend {
		if _, err := time.Parse(time.DateOnly, counts.Date); err != nil {
			return nil, errNoHistory
		}
	}
	return h, nil
}

func (h *History) write(out io.Writer) error {
	err := json.MarshalWrite(out, h,
		jsontext.WithIndent("  "), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = io.WriteString(out, "\n")
	}
	return err
}
