package main

import (
	"strings"

	"github.com/spf13/cobra"

	"driftscan/internal/review/gate"
)

// gateFlags decide which findings fail the run.
type gateFlags struct {
	failOn, configs []string
	baseline, plan  string
	variables       variableFlags
}

func (f *gateFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&f.failOn, "fail-on", []string{"changed", "missing", "unmanaged"},
		"`findings` that make the exit code 2: "+strings.Join(gate.FailOnChoices, ", "))
	flags.StringArrayVar(&f.configs, "config", nil,
		"root module's `folder`, or a folder or glob of them, to compare too; FOLDER=GLOB names its states; repeats")
	flags.StringVar(&f.baseline, "baseline", "",
		"`file` from an earlier --output json=FILE, whose findings do not fail the run")
	flags.StringVar(&f.plan, "plan", "",
		"`file` of terraform show -json PLAN; findings that the plan resolves do not fail the run")
	f.variables.register(command)
	complete(command, "fail-on", gate.FailOnChoices)
}
