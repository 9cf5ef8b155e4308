package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/edit/fix"
	"driftscan/internal/review/advice"
)

// FixOptions are those of `driftscan fix`.
type FixOptions struct {
	Scope
	Inputs
	fix.Options
	// Configs are as for a report. Without States, each one's state is that of its backend.
	Configs     []string
	Assignments []eval.Assignment
}

// Fixed is what `driftscan fix` found, and the edits that keep it.
type Fixed struct {
	// Errors say what could not be read.
	Errors []scan.Error
	// MoreWithAll counts the resources that --all would check too.
	MoreWithAll int
	// Outcome is nil if the scan is incomplete.
	*fix.Outcome
	// NextCommands are to be run once the edits are written.
	NextCommands []string
	// HasSeveralStacks is set if an address alone does not say which resource is meant.
	HasSeveralStacks bool
	// SomeAreMissing is set if a chosen resource is in the code or the state, but not in the cloud. No edit keeps that.
	SomeAreMissing bool
}

// Fix works out the edits that make the code say what is live. It changes no file.
func Fix(ctx context.Context, outside Outside, options FixOptions) (*Fixed, error) {
	s := newSession(outside, options.Scope)
	if err := s.readCode(options.Scope, options.Inputs, options.Configs, options.Assignments); err != nil {
		return nil, err
	}
	if err := s.readInputs(ctx, options.Inputs, options.Scope, false); err != nil {
		return nil, err
	}
	if err := s.findProjects(ctx, options.Parents); err != nil {
		return nil, err
	}
	job, err := s.newScan(options.Scope)
	if err != nil {
		return nil, err
	}
	job.ManagedOnly, job.KeepsStrays = !options.Adopt, options.Adopt
	scanned, err := s.runScan(ctx, job)
	if err != nil {
		return nil, err
	}
	if len(scanned.Stacks.Evaluated()) == 0 {
		return nil, errors.New("none of the code is plainly that of a state: name them with --config FOLDER=GLOB")
	}
	fixed := &Fixed{Errors: scanned.Errors, MoreWithAll: scanned.MoreWithAll()}
	fixed.HasSeveralStacks = len(scanned.Stacks.Stacks) > 1
	fixed.SomeAreMissing = !options.DropMissing && someAreMissing(scanned, options.Options)
	if err := checkOnly(scanned, options.Only); err != nil || !scanned.IsComplete() {
		return fixed, err
	}
	s.Progress("Proving edits")
	options.Unmanaged, options.Strays = slices.DeleteFunc(slices.Clone(scanned.Results), isManaged), scanned.Strays
	fixed.Outcome, err = fix.Plan(ctx, stacksToFix(scanned, s.Getenv), options.Options)
	if err != nil {
		return nil, err
	}
	fixed.NextCommands = nextCommands(scanned.Stacks, fixed.Kept)
	return fixed, nil
}

func nextCommands(stacks stack.Set, kept []fix.Verdict) []string {
	var commands []string
	for _, s := range stacks.Stacks {
		isEdited, needsApply := false, false
		var imports []advice.Import
		for _, v := range kept {
			if v.Result.Adopter != s && v.Result.StateName() != s.State.Source {
				continue
			}
			isEdited, needsApply = true, needsApply || v.Action != fix.Keep
			if v.ImportByHand != "" {
				imports = append(imports, advice.Import{Address: v.Address, ID: v.ImportByHand})
			}
		}
		if isEdited {
			commands = append(commands, advice.Advisor{Stacks: stacks}.AfterFix(s.State.Source, needsApply, imports)...)
		}
	}
	return commands
}

func isManaged(r *scan.Result) bool { return r.Status != drift.Unmanaged }

func someAreMissing(scanned *scan.Outcome, options fix.Options) bool {
	isGone := func(r *scan.Result) bool {
		return r.Status == drift.Missing && !r.IsSettled && options.Chooses(r.StackName(), r.Address())
	}
	wasNeverMade := func(instance scan.Unapplied) bool {
		return options.Chooses(scanned.Stacks.Of(instance.State).Name, instance.Address)
	}
	return slices.ContainsFunc(scanned.Results, isGone) || slices.ContainsFunc(scanned.Unapplied, wasNeverMade)
}

// checkOnly makes sure that a slip in an address does not pass for "nothing to change".
func checkOnly(scanned *scan.Outcome, addresses []string) error {
	var problems []error
	for _, only := range addresses {
		isIn := func(r *scan.Result) bool {
			if !isManaged(r) {
				return r.ID.String() == only
			}
			return fix.Options{Only: []string{only}}.Chooses(r.StackName(), r.Address())
		}
		if !slices.ContainsFunc(scanned.Results, isIn) {
			const problem = "--only: %s is no resource that was checked: see the report's addresses, and mind --all"
			problems = append(problems, fmt.Errorf(problem, only))
		}
	}
	return errors.Join(problems...)
}

// stacksToFix has each state's code, and then any code that has no state here, which an edit must not change either.
func stacksToFix(scanned *scan.Outcome, getenv func(string) string) []fix.Stack {
	differing := map[string][]*scan.Result{}
	for _, result := range scanned.Results {
		if result.Differs() || result.Status == drift.Missing {
			differing[result.StateName()] = append(differing[result.StateName()], result)
		}
	}
	var stacks []fix.Stack
	hasState := map[string]bool{}
	for _, s := range slices.Concat(scanned.Stacks.Stacks, scanned.Stacks.Others) {
		if s.Code != nil {
			stack := fix.Stack{Inputs: s.Code.Inputs, State: s.State, Code: s.Code, Results: differing[s.State.Source]}
			stacks = append(stacks, stack)
			hasState[s.Config.Folder] = true
		}
	}
	for _, s := range scanned.Stacks.Stateless {
		if s.Config == nil || s.CLI.BackendFile != "" { // the proof finds those by itself
			continue
		}
		inputs := eval.Inputs{Config: s.Config, Getenv: getenv}
		if hasState[s.Config.Folder] { // otherwise --var-file is most likely for another root module
			inputs.Assignments = s.Assignments
		}
		stacks = append(stacks, fix.Stack{Inputs: inputs})
	}
	return stacks
}

// patch returns what fix would write, as far as a report may show it and as is quick to prove.
func (r reporter) patch(ctx context.Context) (shown string, hiddenHunks int) {
	differsInCode := func(result *scan.Result) bool { return result.Differs() && result.Code != nil }
	if !slices.ContainsFunc(r.outcome.Results, differsInCode) {
		return "", 0
	}
	instances, evaluated := 1, r.outcome.Stacks.Evaluated()
	for _, code := range evaluated {
		instances += len(code.Instances)
	}
	const least, eachInstance = 20_000, 50 // a few rounds are enough, unless many edits fail
	options := fix.Options{MostEvaluated: max(least, eachInstance*instances)}
	outcome, err := fix.Plan(ctx, stacksToFix(r.outcome, r.Getenv), options)
	if err != nil {
		r.Warn("the report has no patch: " + err.Error())
		return "", 0
	}
	if outcome.IsCutShort {
		r.Warn("the report's patch lacks some edits, which take long to prove: `driftscan fix` prints them all")
	}
	return fix.PatchForReport(outcome, r.scope.Catalog, r.outcome.Schemas(), evaluated)
}
