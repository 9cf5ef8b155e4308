package main

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"driftscan/internal/base/resource"
)

// hierarchyFlags find projects through Resource Manager, and pick among them.
type hierarchyFlags struct {
	folders, include, exclude []string
	organization              string
}

func (f *hierarchyFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&f.folders, "folder", nil, "scan every active project below this folder `number`; repeats")
	flags.StringVar(&f.organization, "organization", "", "scan every active project in this organization `number`")
	flags.StringSliceVar(&f.include, "include-project", nil, "only the projects whose ids match this `glob`; repeats")
	flags.StringSliceVar(&f.exclude, "exclude-project", nil, "not the projects whose ids match this `glob`; repeats")
}

func (f *hierarchyFlags) parents() []string {
	var parents []string
	for _, folder := range f.folders {
		parents = append(parents, "folders/"+strings.TrimPrefix(folder, "folders/"))
	}
	if f.organization != "" {
		parents = append(parents, "organizations/"+strings.TrimPrefix(f.organization, "organizations/"))
	}
	return parents
}

func (f *hierarchyFlags) check() error {
	var problems []error
	for _, parent := range f.parents() {
		kind, number, _ := strings.Cut(parent, "s/")
		if !resource.IsProjectNumber(number) {
			const problem = "--%s: %q is not a number: see `gcloud projects get-ancestors PROJECT`"
			problems = append(problems, fmt.Errorf(problem, kind, number))
		}
	}
	for _, glob := range slices.Concat(f.include, f.exclude) {
		if _, err := path.Match(glob, ""); err != nil {
			problems = append(problems, fmt.Errorf("%q is not a valid glob of projects, such as shop-*", glob))
		}
	}
	return errors.Join(problems...)
}
