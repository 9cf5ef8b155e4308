package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/parallel"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/terraform/tfstate"
)

// evaluate works out the code of each state that has any.
func (r *reporting) evaluate(ctx context.Context) error {
	type answer struct {
		code *eval.Evaluation
		err  error
	}
	withCode := slices.DeleteFunc(slices.Clone(r.states), func(state *tfstate.State) bool {
		return r.gate.Code.Of(state.Source) == nil
	})
	answers := parallel.Map(withCode, runtime.GOMAXPROCS(0), func(state *tfstate.State) answer {
		code, err := parallel.Await(ctx, func() (*eval.Evaluation, error) { return r.evaluateFor(state) })
		return answer{code, err}
	})
	r.evaluated = map[string]*eval.Evaluation{}
	for i, a := range answers {
		if a.err != nil {
			return a.err
		}
		r.evaluated[withCode[i].Source] = a.code
		r.warnAll(codeWarnings(a.code))
	}
	r.advisor.Evaluated = r.evaluated
	if r.gate.Plan != nil {
		r.gate.Plan.UseCode(slices.Collect(maps.Values(r.evaluated)))
	}
	if len(r.Assignments) > 0 && len(r.configs) == 0 {
		return errors.New("--var and --var-file are for the code: name its folder with --config")
	}
	return nil
}

// evaluateFor doubts the variables' defaults where there are signs of a file of variables that was not named.
// Every default would otherwise look like a divergence.
func (r *reporting) evaluateFor(state *tfstate.State) (*eval.Evaluation, error) {
	config := r.gate.Code.Of(state.Source)
	inputs := eval.Inputs{
		Config:      config,
		Objects:     state.Objects,
		Assignments: slices.Concat(r.ownVariables[config], r.Assignments),
		Getenv:      r.Getenv,
		Workspace:   cmp.Or(tfconfig.CLIFor(state, config, r.Getenv).Workspace, tfconfig.DefaultWorkspace),
	}
	code, err := eval.Evaluate(inputs)
	if err != nil {
		return nil, err
	}
	lacksValues := slices.ContainsFunc(code.Unset, func(name string) bool { return !code.IsSensitive(name) })
	misfits := countMisfits(code, state)
	if misfits == 0 && !lacksValues {
		return code, nil
	}
	inputs.DoubtsDefaults = true
	doubting, err := eval.Evaluate(inputs)
	if err != nil || lacksValues || countMisfits(doubting, state) < misfits {
		return doubting, err
	}
	return code, nil
}

// countMisfits counts the state's resources whose block has no instance with their key, or with their name.
func countMisfits(code *eval.Evaluation, state *tfstate.State) int {
	misfits := 0
	for address, object := range state.Objects {
		written := code.Find(address)
		switch {
		case object.IsData:
		case written == nil && code.HasBlockOf(address) && !code.MayHave(address):
			misfits++
		case written != nil && state.Unsupported[object.Type] > 0 && hasOtherName(object, written):
			misfits++
		}
	}
	for _, instance := range state.Instances {
		written := code.Find(instance.Address)
		if written == nil || instance.Deposed {
			continue
		}
		if stored, err := instance.Attributes(); err == nil && drift.Renamed(instance.ID, stored, written) != nil {
			misfits++
		}
	}
	return misfits
}

// hasOtherName is for a type with no reader, whose state may have a longer form of the name than its code.
func hasOtherName(object *tfstate.Object, written *eval.Instance) bool {
	name, stored := written.Arguments.Get("name").Text(), object.Attributes().Get("name").Text()
	return name != "" && stored != "" && !strings.Contains(strings.ToLower(stored), strings.ToLower(name))
}

func codeWarnings(code *eval.Evaluation) []string {
	const advice = "give Terraform's --var-file and --var here too"
	var warnings []string
	folder, unset := code.Config.Folder, strings.Join(code.Unset, ", ")
	switch {
	case code.DoubtsDefaults && unset != "":
		const text = "variables are probably missing for %s (%s), so what depends on them or on a default " +
			"is not compared: " + advice
		warnings = append(warnings, fmt.Sprintf(text, folder, unset))
	case code.DoubtsDefaults:
		const text = "variables are probably missing for %s, since its names or keys are not the state's, " +
			"so what depends on a default is not compared: " + advice
		warnings = append(warnings, fmt.Sprintf(text, folder))
	case unset != "":
		const text = "the code in %s has no value for %s, so what depends on that is not compared"
		warnings = append(warnings, fmt.Sprintf(text, folder, unset))
	}
	const mostListed = 5
	for _, problem := range code.Problems[:min(len(code.Problems), mostListed)] {
		text := problem.String()
		if code.Config.IsInstalled(problem.Where.File) {
			problem.Where.File = path.Base(problem.Where.File)
			text = fmt.Sprintf("in a module that is installed for %s, %s", folder, problem)
		}
		warnings = append(warnings, text+", so what depends on it is not compared")
	}
	if len(code.Problems) > mostListed {
		warnings = append(warnings, fmt.Sprintf("%s has %d more such faults", folder, len(code.Problems)-mostListed))
	}
	return warnings
}
