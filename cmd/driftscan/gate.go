package main

import (
	"strings"

	"github.com/spf13/cobra"

	"driftscan/internal/review/gate"
)

// gateFlags decide which findings fail the run.
type gateFlags struct {
	failOn, configs, plans []string
	baseline               string
	variables              variableFlags
}

func (f *gateFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&f.failOn, "fail-on", []string{"changed", "missing", "unmanaged"},
		"`findings` that make the exit code 2: "+strings.Join(gate.FailOnChoices, ", "))
	flags.StringArrayVar(&f.configs, "config", nil,
		"`folder` or glob of root modules to compare too, each with its own states; FOLDER=GLOB names them; repeats")
	flags.StringVar(&f.baseline, "baseline", "",
		"`file` from an earlier --output json=FILE, whose findings do not fail the run")
	flags.StringArrayVar(&f.plans, "plan", nil,
		"`file` of terraform show -json PLAN; findings that the plan resolves do not fail the run; one for each stack")
	f.variables.register(command)
	complete(command, "fail-on", gate.FailOnChoices)
}
