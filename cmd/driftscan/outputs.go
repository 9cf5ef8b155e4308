package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"driftscan/internal/base/terminal"
	"driftscan/internal/base/textio"
	"driftscan/internal/command/overwrite"
	"driftscan/internal/report"
	"driftscan/internal/review/findings"
)

type outputFlags struct {
	format, nextSteps string
	files             []string
}

func (f *outputFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.format, "format", "table",
		"`format` of the report: "+strings.Join(report.FormatNames(), ", "))
	command.Flags().StringArrayVarP(&f.files, "output", "o", nil,
		"write the report to `FILE` instead of the screen, or with FORMAT=FILE write one more; repeats")
	command.Flags().StringVar(&f.nextSteps, "next-steps", "auto",
		"`when` to say what to do about findings: always, never, or auto (in the table, only for a few)")
	complete(command, "next-steps", nextStepChoices)
	complete(command, "format", report.FormatNames())
}

var nextStepChoices = []string{"auto", "always", "never"}

// output is one rendering of the report. Its path is "-" for standard output.
type output struct {
	name     string
	format   report.Format
	path     string
	allSteps bool
}

func (o output) showsPatch() bool { return o.name == "markdown" || o.name == "html" }

// parse refuses to write over any of the run's inputs.
func (f *outputFlags) parse(inputs overwrite.Inputs) ([]output, error) {
	var problems []error
	if !slices.Contains(nextStepChoices, f.nextSteps) {
		problems = append(problems,
			fmt.Errorf("--next-steps: %q is not one of %s", f.nextSteps, strings.Join(nextStepChoices, ", ")))
	}
	outputs := f.named()
	for i := range outputs {
		o := &outputs[i]
		o.allSteps = f.nextSteps == "always"
		var err error
		o.format, err = report.FormatNamed(o.name)
		if err == nil && o.path != "-" {
			err = overwrite.Check(o.path, o.name, inputs)
		}
		isSameFile := func(earlier output) bool { return filepath.Clean(earlier.path) == filepath.Clean(o.path) }
		if slices.ContainsFunc(outputs[:i], isSameFile) {
			err = fmt.Errorf("--output names %s twice", o.path)
		}
		problems = append(problems, err)
	}
	return outputs, errors.Join(problems...)
}

// named returns the outputs that the flags ask for. --format goes to the screen, unless one of them takes its place.
func (f *outputFlags) named() []output {
	var outputs []output
	isOnScreen := true
	for _, file := range f.files {
		// A name like "date=2026/report.json" is a file, but "jsno=report" is a slip.
		name, path, hasSign := strings.Cut(file, "=")
		meansFormat := slices.Contains(report.FormatNames(), name) || !strings.ContainsAny(file, `/\`)
		if !hasSign || !meansFormat {
			name, path, isOnScreen = f.format, file, false
		}
		if path == "-" {
			isOnScreen = false
		}
		outputs = append(outputs, output{name: name, path: path})
	}
	if isOnScreen {
		outputs = append(outputs, output{name: f.format, path: "-"})
	}
	return outputs
}

func (a *app) writeOutputs(outputs []output, result *findings.Report) error {
	var problems []error
	errorsShown := false
	for _, o := range outputs {
		options := report.Options{Version: version(), AllSteps: o.allSteps}
		if o.path != "-" {
			problems = append(problems, textio.WriteFile(o.path, 0o644, func(file io.Writer) error {
				return o.format.Write(file, result, options)
			}))
			continue
		}
		options.Screen = terminal.ScreenOf(a.stdout, a.getenv)
		errorsShown = o.name == "table" && options.Screen.Width > 0
		problems = append(problems, o.format.Write(a.stdout, result, options))
	}
	if !errorsShown {
		a.printErrors(result.Errors)
	}
	return errors.Join(problems...)
}

// writeFailedMetrics is for a run that has no report, so that the last one's metrics do not stand for it.
func (a *app) writeFailedMetrics(outputs []output) error {
	isOther := func(o output) bool { return o.name != "openmetrics" || o.path == "-" }
	return a.writeOutputs(slices.DeleteFunc(outputs, isOther), &findings.Report{ScannedAt: time.Now()})
}
