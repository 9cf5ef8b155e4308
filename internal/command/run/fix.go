package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/stack"
	"driftscan/internal/command/settings"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/compare/stray"
	"driftscan/internal/edit/fix"
	"driftscan/internal/hclgen"
	"driftscan/internal/review/advice"
	"driftscan/internal/review/findings"
)

// FixOptions are those of `driftscan fix`.
type FixOptions struct {
	Scope
	Inputs
	fix.Options
	// Configs are as for a report. Without States, each one's state is that of its backend.
	Configs     []string
	Assignments []eval.Assignment
	// Accepted are left as they are while they hold, unless Only names them.
	Accepted []settings.Acceptance
}

// Fixed is what `driftscan fix` found, and the edits that keep it.
type Fixed struct {
	// MoreWithAll counts the resources that --all would check too.
	MoreWithAll int
	*fix.Outcome
	// NextCommands are to be run once the edits are written.
	NextCommands []string
	// HasSeveralStacks is set if an address alone does not say which resource is meant.
	HasSeveralStacks bool
	// SomeAreMissing is set if a chosen resource is in the code or the state, but not in the cloud. No edit keeps that.
	SomeAreMissing bool
	// Accepted counts the findings that are left out because they are accepted.
	Accepted int
}

// Fixer is a scan, from which edits can be worked out for any of its findings. It changes no file.
type Fixer struct {
	options FixOptions
	scanned *scan.Outcome
	stacks  []fix.Stack
	// accepted has the findings that are left out for that reason.
	accepted map[*scan.Result]bool
	// Errors say what could not be read. No edit is made unless IsComplete is set.
	Errors     []scan.Error
	IsComplete bool
}

// ScanToFix reads all that an edit needs.
func ScanToFix(ctx context.Context, outside Outside, options FixOptions) (*Fixer, error) {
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
	if err := checkOnly(scanned, options.Only); err != nil {
		return nil, err
	}
	options.Unmanaged, options.Strays = slices.DeleteFunc(slices.Clone(scanned.Results), isManaged), scanned.Strays
	f := &Fixer{options: options, scanned: scanned, stacks: stacksToFix(scanned, s.Getenv), Errors: scanned.Errors}
	if len(options.Only) == 0 {
		f.accepted = acceptedIn(scanned, options.Accepted)
	}
	f.options.Takes = func(r *scan.Result) bool { return !f.accepted[r] }
	if scanned.IsComplete() && options.Adopt {
		s.importToAdopt(ctx, f)
	}
	f.IsComplete = scanned.IsComplete() && len(f.Errors) == 0
	return f, nil
}

// importToAdopt has the provider find the code for each chosen resource that only the inventory shows.
func (s *session) importToAdopt(ctx context.Context, f *Fixer) {
	if f.scanned.Discovery == nil || f.options.Strays == nil {
		return
	}
	isWanted := map[*drift.Result]bool{}
	for _, result := range f.options.Unmanaged {
		for _, r := range append([]*drift.Result{result.Result}, result.Parts...) {
			isWanted[r] = f.options.Wants(result)
		}
	}
	found, results := new(Generated), map[string]*drift.Result{}
	for _, u := range f.scanned.Discovery.Unclaimed {
		if isWanted[u.Result] {
			found.discovered, results[u.ID.Type.Name+u.ID.String()] = append(found.discovered, u), u.Result
		}
	}
	o := &f.options
	o.Imported, o.WhyNotImported = map[*drift.Result]*hclgen.Imported{}, map[*drift.Result]string{}
	withProvider := GenerateOptions{Scope: o.Scope, Out: f.scanned.Stacks.Folders()[0]}
	for _, imported := range s.importDiscovered(ctx, found, withProvider) {
		result := results[imported.ID.Type.Name+imported.ID.String()]
		reading := stray.Reading{Schema: imported.Schema, Live: imported.Live, Arguments: imported.Arguments}
		o.Strays.Describe(o.Strays.Find(result), reading)
		o.Imported[result] = imported
	}
	for _, unwritten := range found.Unwritten {
		o.WhyNotImported[results[unwritten.Type+unwritten.ID]] = unwritten.Why
	}
	f.Errors = append(f.Errors, found.Errors...)
}

// Plan works out the edits that make the code say what is live. takes, if not nil, picks among Findings.
func (f *Fixer) Plan(ctx context.Context, takes func(*scan.Result) bool) (*Fixed, error) {
	options := f.options.Options
	if takes != nil {
		options.Takes, options.IsByChoice = takes, true
	}
	outcome, err := fix.Plan(ctx, f.stacks, options)
	if err != nil {
		return nil, err
	}
	return &Fixed{
		Outcome:          outcome,
		MoreWithAll:      f.scanned.MoreWithAll(),
		NextCommands:     nextCommands(f.scanned.Stacks, outcome.Kept),
		HasSeveralStacks: len(f.scanned.Stacks.Stacks) > 1,
		SomeAreMissing:   !options.DropMissing && f.someAreMissing(),
		Accepted:         len(f.accepted),
	}, nil
}

// Findings returns the results that want a decision.
func (f *Fixer) Findings() []*scan.Result {
	return slices.DeleteFunc(slices.Clone(f.scanned.Results), func(r *scan.Result) bool {
		isOpen := r.Status == drift.Missing || r.Status == drift.Unmanaged || r.Differs()
		isKept := r.Code != nil && len(r.Code.Mismatches) == 0 &&
			!slices.ContainsFunc(r.Code.Changes, func(c diverge.ChangeInCode) bool { return !c.IsKept })
		return !isOpen || isKept || !f.options.Wants(r)
	})
}

// Undo returns the steps that make the cloud what the code says, for one finding.
func (f *Fixer) Undo(result *scan.Result) []findings.Step {
	advisor := advice.Advisor{Stacks: f.scanned.Stacks}
	steps := advisor.Steps(result)
	if len(result.Changes) == 0 && len(result.Code.Divergences()) > 0 {
		steps = advisor.ForDivergences(result)
	}
	return slices.DeleteFunc(steps, func(s findings.Step) bool {
		return s.Action != findings.Undo && s.Action != findings.Remove
	})
}

// Acceptance returns that of a finding as it is now, still without reason and last day.
func (f *Fixer) Acceptance(result *scan.Result) (settings.Acceptance, error) {
	return AcceptanceOf(f.scanned, findings.KeyOf(result.Result).Short())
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

func (f *Fixer) someAreMissing() bool {
	scanned, options := f.scanned, f.options
	isGone := func(r *scan.Result) bool { return r.Status == drift.Missing && options.Wants(r) }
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
	accepted := acceptedIn(r.outcome, r.Accepted)
	options := fix.Options{
		MostEvaluated: max(least, eachInstance*instances),
		Takes:         func(result *scan.Result) bool { return !accepted[result] },
	}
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
