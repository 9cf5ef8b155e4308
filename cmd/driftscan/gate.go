package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"driftscan/internal/drift"
	"driftscan/internal/gate"
	"driftscan/internal/terraform/tfconfig"
)

// gateFlags decide which findings fail the run.
type gateFlags struct {
	failOn, configs []string
	baseline, plan  string
}

func (f *gateFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&f.failOn, "fail-on", []string{"changed", "missing", "unmanaged"}, "`statuses` that make the exit code 2, or none")
	flags.StringArrayVar(&f.configs, "config", nil, "root module's `folder`, for files and lines, and for ignore_changes; FOLDER=GLOB names its states; repeats")
	flags.StringVar(&f.baseline, "baseline", "", "earlier JSON report `file`, whose findings do not fail the run")
	flags.StringVar(&f.plan, "plan", "", "`file` of terraform show -json PLAN; findings that the plan resolves do not fail the run")
	complete(command, "fail-on", []string{"changed", "missing", "unmanaged", "none"})
}

// load reads the files that the flags name, and reports all that are bad.
func (f *gateFlags) load(getenv func(string) string) (*gate.Gate, []*tfconfig.Config, error) {
	g, problems := new(gate.Gate), make([]error, 3+len(f.configs))
	g.FailOn, problems[0] = parseFailOn(f.failOn)
	if f.baseline != "" {
		g.Baseline, problems[1] = gate.LoadBaseline(f.baseline)
	}
	if f.plan != "" {
		g.Plan, problems[2] = gate.LoadPlan(f.plan)
	}
	configs := make([]*tfconfig.Config, len(f.configs))
	for i, config := range f.configs {
		folder, states, _ := strings.Cut(config, "=")
		if configs[i], problems[3+i] = tfconfig.Load(filepath.Clean(folder), cmp.Or(getenv("TF_DATA_DIR"), ".terraform")); configs[i] != nil {
			configs[i].States = states
		}
	}
	return g, configs, errors.Join(problems...)
}

func parseFailOn(names []string) ([]drift.Status, error) {
	if slices.Equal(names, []string{"none"}) {
		return nil, nil
	}
	if len(names) == 0 { // an unset shell variable must not switch the gate off
		names = []string{""}
	}
	statuses := make([]drift.Status, len(names))
	for i, name := range names {
		if statuses[i] = drift.Status(strings.TrimSpace(name)); !statuses[i].IsFinding() {
			return nil, fmt.Errorf("--fail-on: %q is not a finding: give any of changed, missing and unmanaged, or none", name)
		}
	}
	return statuses, nil
}
