// Package report renders a finished report. It compares nothing, and sees no secret.
package report

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/review/findings"
)

// Options are what a format may need besides the report.
type Options struct {
	Screen terminal.Screen
	// AllSteps has the table show what to do next, however much that is.
	AllSteps bool
	// Version is driftscan's.
	Version string
}

// Format writes a report in one format.
type Format func(out *bufio.Writer, report *findings.Report, options Options) error

var formats = map[string]Format{
	"table": writeTable, "json": writeJSON, "markdown": writeMarkdown, "sarif": writeSARIF, "junit": writeJUnit,
	"html": writeHTML, "slack": writeSlack, "openmetrics": writeOpenMetrics,
}

// FormatNames lists the formats.
func FormatNames() []string { return slices.Sorted(maps.Keys(formats)) }

// FormatNamed returns a format.
func FormatNamed(name string) (Format, error) {
	if format := formats[name]; format != nil {
		return format, nil
	}
	return nil, fmt.Errorf("%q is not a format: use one of %s", name, strings.Join(FormatNames(), ", "))
}

// Write renders the report to out.
func (f Format) Write(out io.Writer, report *findings.Report, options Options) error {
	buffered := bufio.NewWriterSize(out, 64<<10)
	if err := f(buffered, report, options); err != nil {
		return err
	}
	return buffered.Flush()
}

// inertLinesOf joins lines that each stay one line of text.
func inertLinesOf(lines []string) string {
	inert := make([]string, len(lines))
	for i, line := range lines {
		inert[i] = terminal.Inert(line)
	}
	return strings.Join(inert, "\n")
}

// clip cuts text to at most longest bytes and an ellipsis, and reports whether it had to.
func clip(text string, longest int) (string, bool) {
	if len(text) <= longest {
		return text, false
	}
	return strings.ToValidUTF8(text[:longest], "") + "…", true
}
