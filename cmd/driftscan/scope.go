package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"driftscan/internal/gcp"
	"driftscan/internal/ignore"
	"driftscan/internal/resource"
	"driftscan/internal/scan"
)

// scopeFlags say what to read from the cloud, and how. Every command that reads has them.
type scopeFlags struct {
	projects, types, regions []string
	hierarchy                hierarchyFlags

	concurrency int
	timeout     time.Duration
	debug       bool

	settingsFile string
	ignoreRules  []ignore.Rule // from that file
	overruled    []string      // the flags of that file that the command line gives too
}

func (f *scopeFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&f.projects, "project", nil, "`project` to scan; repeats (default: those of the states, else GOOGLE_PROJECT)")
	f.hierarchy.register(command)
	flags.StringSliceVar(&f.types, "type", nil, "only this resource `type`; repeats")
	flags.StringSliceVar(&f.regions, "region", nil, "only this `region` and its zones, or \"global\"; repeats")
	flags.IntVar(&f.concurrency, "concurrency", gcp.DefaultConcurrency, "most requests in flight")
	flags.DurationVar(&f.timeout, "timeout", 0, "give up after this long, such as 5m (default: no limit)")
	flags.BoolVar(&f.debug, "debug", false, "log each request, without tokens or bodies")
	flags.StringVar(&f.settingsFile, "settings", "", "settings `file`, which flags beat (default: .driftscan.yaml, if there is one)")
	command.PreRunE = func(command *cobra.Command, _ []string) error { return f.applySettings(command) }
	complete(command, "type", typeNames())
}

func complete(command *cobra.Command, flag string, choices []string) {
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func typeNames() []string {
	var names []string
	for _, t := range resource.Types() {
		names = append(names, string(t))
	}
	return names
}

const maxConcurrency = 1024

// check finds every bad value before any request is made.
func (f *scopeFlags) check() error {
	problems := []error{f.hierarchy.check()}
	for _, project := range f.projects {
		if err := scan.CheckProject(project); err != nil {
			problems = append(problems, fmt.Errorf("--project: %w", err))
		}
	}
	for _, name := range f.types {
		if !resource.Type(name).Supported() {
			problems = append(problems, fmt.Errorf("--type: %q is not supported: use one of %s", name, strings.Join(typeNames(), ", ")))
		}
	}
	for _, region := range f.regions {
		if region != resource.Global && !resource.IsRegion(region) {
			problems = append(problems, fmt.Errorf("--region: %q is not a region: give one like europe-west1, which includes its zones, or global", region))
		}
	}
	if f.concurrency < 1 || f.concurrency > maxConcurrency {
		problems = append(problems, fmt.Errorf("--concurrency must be from 1 to %d", maxConcurrency))
	}
	if f.timeout < 0 {
		problems = append(problems, errors.New("--timeout must not be negative"))
	}
	return errors.Join(problems...)
}

func (f *scopeFlags) resourceTypes() []resource.Type {
	return slices.DeleteFunc(resource.Types(), func(t resource.Type) bool { return !slices.Contains(f.types, string(t)) })
}

// inputFlags name the files that report and generate hold the cloud against.
type inputFlags struct {
	states, excludeStates []string
	snapshot, ignoreFile  string
}

func (f *inputFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.states, "state", nil, "state `source`: a file, -, a folder, a glob, gs://, s3://, azblob://, https:// or tfc://; repeats")
	flags.StringArrayVar(&f.excludeStates, "exclude-state", nil, "leave states that match this `glob` out of folders and globs; repeats")
	flags.StringVar(&f.snapshot, "snapshot", "", "read live data from this snapshot or asset export, a `file` or gs://, and call no other API")
	flags.StringVar(&f.ignoreFile, "ignore-file", "", "`file` of ignore rules (default: .driftignore, if there is one)")
}
