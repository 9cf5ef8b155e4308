package stack

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"driftscan/internal/base/parallel"
	"driftscan/internal/code/eval"
)

// Evaluate works out the code of each stack that has a state, and returns what is worth a warning.
func (s Set) Evaluate(ctx context.Context) (warnings []string, _ error) {
	lacksCode := func(stack *Stack) bool { return stack.Config == nil }
	withCode := slices.DeleteFunc(slices.Concat(s.Stacks, s.Others), lacksCode)
	failures := parallel.Map(withCode, runtime.GOMAXPROCS(0), func(stack *Stack) (err error) {
		stack.Code, err = parallel.Await(ctx, func() (*eval.Evaluation, error) { return stack.evaluate(s.getenv) })
		return err
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	for _, stack := range s.Stacks {
		if stack.Code != nil {
			warnings = append(warnings, codeWarnings(stack)...)
		}
	}
	return warnings, nil
}

// evaluate doubts the variables' defaults where there are signs of a file of variables that was not found.
// Every default would otherwise look like a divergence.
func (s *Stack) evaluate(getenv func(string) string) (*eval.Evaluation, error) {
	evaluate := s.findVariables
	if s.isListed || len(s.VarFiles()) > 0 {
		evaluate = eval.Evaluate
	}
	s.Gap = ""
	code, err := evaluate(eval.Inputs{
		Config:      s.Config,
		Objects:     s.State.Objects,
		Assignments: s.Assignments,
		Getenv:      getenv,
		Workspace:   s.Workspace(),
	})
	if err != nil {
		return nil, err
	}
	s.Assignments = code.Assignments
	lacksValues, misfits := len(lackingValues(code)) > 0 || s.Gap != "", s.countMisfits(code)
	if misfits == 0 && !lacksValues {
		return code, nil
	}
	inputs := code.Inputs
	inputs.DoubtsDefaults = true
	doubting, err := eval.Evaluate(inputs)
	if err != nil || lacksValues || s.countMisfits(doubting) < misfits {
		return doubting, err
	}
	return code, nil
}

// Forget notes the addresses of resources that are gone from the cloud, so that code which lacks them still fits.
// It reports whether the next evaluation will trust defaults that this one doubts. If not, it changes nothing.
func (s *Stack) Forget(addresses []string) bool {
	if s.Code == nil || !s.Code.DoubtsDefaults {
		return false
	}
	without := *s
	without.isGone = map[string]bool{}
	for _, address := range addresses {
		without.isGone[address] = true
	}
	code, err := without.evaluate(s.Code.Getenv)
	if err != nil || code.DoubtsDefaults || without.hasUnusedFileFor(addresses, code) {
		return false
	}
	*s = without
	return true
}

// hasUnusedFileFor looks for a sign that resources were not dropped from a default: a file of variables that goes
// with the stack's own, fits its state, and gives one of those that the code lacks.
func (s *Stack) hasUnusedFileFor(addresses []string, code *eval.Evaluation) bool {
	if s.isListed { // the settings say which files it has
		return false
	}
	shared, own := s.varFiles(true)
	return slices.ContainsFunc(slices.Concat(shared, own), func(file string) bool {
		if goesWithIts, _ := s.setDifferentVariables(append(s.VarFiles(), file)); !goesWithIts {
			return false
		}
		with, err := s.try(code.Inputs, file)
		isBack := func(address string) bool { return code.Find(address) == nil && with.code.Find(address) != nil }
		return err == nil && with.misfits == 0 && slices.ContainsFunc(addresses, isBack)
	})
}

func codeWarnings(s *Stack) []string {
	code := s.Code
	const advice = "give Terraform's --var-file and --var here too"
	var warnings []string
	name, unset := s.Name, strings.Join(code.Unset, ", ")
	switch {
	case s.Gap != "":
		warnings = append(warnings, "for "+name+", "+s.Gap)
	case code.DoubtsDefaults && unset != "":
		const text = "variables are probably missing for %s (%s), so what depends on them or on a default " +
			"is not compared: " + advice
		warnings = append(warnings, fmt.Sprintf(text, name, unset))
	case code.DoubtsDefaults:
		const text = "variables are probably missing for %s, since its names or keys are not the state's, " +
			"so what depends on a default is not compared: " + advice
		warnings = append(warnings, fmt.Sprintf(text, name))
	case unset != "":
		const text = "the code in %s has no value for %s, so what depends on that is not compared"
		warnings = append(warnings, fmt.Sprintf(text, name, unset))
	}
	if len(s.isGone) > 0 && !code.DoubtsDefaults {
		const text = "a variable's default in %s lacks what is missing, so that counts as dropped. If not, " + advice
		warnings = append(warnings, fmt.Sprintf(text, name))
	}
	const mostListed = 5
	for _, problem := range code.Problems[:min(len(code.Problems), mostListed)] {
		text := problem.String()
		if code.Config.IsInstalled(problem.Where.File) {
			problem.Where.File = path.Base(problem.Where.File)
			text = fmt.Sprintf("in a module that is installed for %s, %s", name, problem)
		}
		warnings = append(warnings, text+", so what depends on it is not compared")
	}
	if len(code.Problems) > mostListed {
		warnings = append(warnings, fmt.Sprintf("%s has %d more such faults", name, len(code.Problems)-mostListed))
	}
	return warnings
}
