package main

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"driftscan/internal/base/resource"
	"driftscan/internal/command/run"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/gcp"
	"driftscan/internal/types/assettypes"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

// scopeFlags say what to read from the cloud, and how. Every command that reads has them.
type scopeFlags struct {
	projects, types, regions []string
	hierarchy                hierarchyFlags
	all, discover            bool
	providerPlugin           string

	concurrency int
	timeout     time.Duration
	debug       bool

	settings settingsFile
}

func (f *scopeFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&f.projects, "project", nil,
		"`project` to scan; repeats (default: those of the states or a snapshot, else GOOGLE_PROJECT)")
	f.hierarchy.register(command)
	f.registerTypes(command)
	flags.StringSliceVar(&f.regions, "region", nil, "only this `region` and its zones, or \"global\"; repeats")
	flags.IntVar(&f.concurrency, "concurrency", gcp.DefaultConcurrency, "most requests in flight")
	flags.DurationVar(&f.timeout, "timeout", 0, "give up after this long, such as 5m (default: no limit)")
	flags.BoolVar(&f.debug, "debug", false, "log each request, without tokens or bodies")
	f.registerSettings(command)
}

func (f *scopeFlags) registerSettings(command *cobra.Command) {
	command.Flags().StringVar(&f.settings.named, "settings", "",
		"settings `file`, which flags beat (default: .driftscan.yaml, if there is one)")
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		apply := func(context.Context) error { return f.settings.apply(command) }
		return withinTime(command.Context(), f.timeout, apply)
	}
}

func (f *scopeFlags) registerTypes(command *cobra.Command) {
	command.Flags().BoolVar(&f.all, "all", false,
		"every type that driftscan can read, IAM included, and not only the default ones")
	command.Flags().BoolVar(&f.discover, "discover", false,
		"--all, and search Cloud Asset Inventory for unmanaged resources of other types")
	command.Flags().StringSliceVar(&f.types, "type", nil, "only this resource `type`, default or not; repeats")
	complete(command, "type", catalog.NamesOf(services.All().Types()))
}

const maxConcurrency = 1024

// wideLocations are those that are no one region.
var wideLocations = []string{resource.Global, "asia", "europe", "us"}

// check finds every bad value before any request is made.
func (f *scopeFlags) check() error {
	problems := []error{f.hierarchy.check(), f.checkTypes(), f.checkPlugin()}
	for _, project := range f.projects {
		if err := scan.CheckProject(project); err != nil {
			problems = append(problems, fmt.Errorf("--project: %w", err))
		}
	}
	for _, region := range f.regions {
		if !resource.IsRegion(region) && !slices.Contains(wideLocations, region) {
			const problem = "--region: %q is not a region: " +
				"give one like europe-west1, which includes its zones, or global"
			problems = append(problems, fmt.Errorf(problem, region))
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

func (f *scopeFlags) checkTypes() error {
	var problems []error
	for _, name := range f.types {
		isForPlugin := f.providerPlugin != "" && catalog.IsGoogleType(name)
		isToDiscover := f.discover && assettypes.Has(name)
		if services.All().Find(name) == nil && !isForPlugin && !isToDiscover {
			const problem = "--type: %q is not supported: see docs/types.md, " +
				"or for another of Google's types, give report or fix --provider-plugin"
			problems = append(problems, fmt.Errorf(problem, name))
		}
	}
	return errors.Join(problems...)
}

func (f *scopeFlags) scope() run.Scope {
	return run.Scope{
		Projects:       f.projects,
		Parents:        f.hierarchy.parents(),
		Picks:          f.picks,
		Types:          f.types,
		All:            f.all || f.discover,
		Discover:       f.discover,
		Regions:        f.regions,
		ProviderPlugin: f.providerPlugin,
		Concurrency:    f.concurrency,
		IgnoreRules:    f.settings.Ignore,
		Stacks:         f.settings.Stacks,
	}
}

// picks applies --include-project and --exclude-project. The settings file's yield to a --project flag.
func (f *scopeFlags) picks(project string) bool {
	isNamed := slices.Contains(f.projects, project) && !f.settings.gave("project")
	yields := func(flag string) bool { return isNamed && f.settings.gave(flag) }
	matches := func(glob string) bool {
		matched, _ := path.Match(glob, project) // the flags were checked
		return matched
	}
	include, exclude := f.hierarchy.include, f.hierarchy.exclude
	isIncluded := len(include) == 0 || yields("include-project") || slices.ContainsFunc(include, matches)
	isExcluded := !yields("exclude-project") && slices.ContainsFunc(exclude, matches)
	return isIncluded && !isExcluded
}
