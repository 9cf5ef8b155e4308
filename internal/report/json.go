package report

import (
	"bufio"
	"bytes"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"driftscan/internal/base/terminal"
	"driftscan/internal/review/findings"
)

func writeJSON(out *bufio.Writer, report *findings.Report, _ Options) error {
	return encodeJSON(out, report)
}

// encodeJSON writes indented JSON that is also safe to print to a terminal or a CI log.
func encodeJSON[T any](out *bufio.Writer, document T) error {
	lines := &inertLines{out: out}
	err := json.MarshalWrite(lines, document, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true), json.Deterministic(true))
	_, _ = lines.Write([]byte("\n"))
	return err
}

// inertLines passes each line through terminal.Inert. Errors stick to out, and show when it is flushed.
type inertLines struct {
	out     *bufio.Writer
	pending []byte
}

func (w *inertLines) Write(p []byte) (int, error) {
	w.pending = append(w.pending, p...)
	end := bytes.LastIndexByte(w.pending, '\n') + 1
	for line := range strings.Lines(string(w.pending[:end])) {
		_, _ = w.out.WriteString(terminal.Inert(line[:len(line)-1]))
		_ = w.out.WriteByte('\n')
	}
	w.pending = append(w.pending[:0], w.pending[end:]...)
	return len(p), nil
}
