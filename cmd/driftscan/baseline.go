package main

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"driftscan/internal/command/overwrite"
)

// writesTo reports whether an output goes to a file, by its name or through the shell's ">".
func (a *app) writesTo(o output, path string) bool {
	if o.path != "-" {
		return overwrite.SamePlace(o.path, path)
	}
	screen, isFile := a.stdout.(*os.File)
	if !isFile {
		return false
	}
	redirected, screenErr := screen.Stat()
	file, err := os.Stat(path)
	return screenErr == nil && err == nil && os.SameFile(redirected, file)
}

// createsBaseline reports whether the run writes a baseline that is not there yet, or that ">" has just emptied.
func (a *app) createsBaseline(outputs []output, baseline string) bool {
	info, err := os.Stat(baseline)
	isEmptyFile := err == nil && info.Mode().IsRegular() && info.Size() == 0
	isBlank := errors.Is(err, fs.ErrNotExist) || isEmptyFile
	return isBlank && slices.ContainsFunc(outputs, func(o output) bool {
		return o.name == "json" && a.writesTo(o, baseline)
	})
}

// checkExcerpt keeps --only from writing a baseline, which would then lack all the rest.
func (a *app) checkExcerpt(outputs []output, f *reportFlags) error {
	isBaseline := func(o output) bool { return a.writesTo(o, f.gate.baseline) }
	if len(f.only) > 0 && slices.ContainsFunc(outputs, isBaseline) {
		return errors.New("--only would leave every other finding out of the baseline: write to another file")
	}
	return nil
}

// withoutBaseline returns the outputs that an incomplete scan may write.
func (a *app) withoutBaseline(outputs []output, baseline string) []output {
	return slices.DeleteFunc(outputs, func(o output) bool {
		switch {
		case !a.writesTo(o, baseline):
			return false
		case a.createsBaseline([]output{o}, baseline):
			a.warn("did not create the baseline " + baseline + ", since the scan is incomplete")
		default:
			a.warn("kept the baseline " + baseline + " as it was, since the scan is incomplete")
		}
		return true
	})
}
