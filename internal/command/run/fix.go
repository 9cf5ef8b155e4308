package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/command/settings"
	"driftscan/internal/compare/discover"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/compare/stray"
	"driftscan/internal/edit/fix"
	"driftscan/internal/hclgen"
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

// ScanToFix reads all that an edit needs.
func ScanToFix(ctx context.Context, outside Outside, options FixOptions) (*Fixer, error) {
	s := newSession(outside, options.Scope)
	if err := s.readCode(options.Inputs, options.Configs, options.Assignments); err != nil {
		return nil, err
	}
	job, err := s.newScan(ctx, options.Inputs)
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
	options.Only = withoutKeys(scanned, options.Only)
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
	wanted := slices.DeleteFunc(slices.Clone(f.scanned.Discovery.Unclaimed), func(u *discover.Unclaimed) bool {
		return !isWanted[u.Result]
	})
	attempts, errs := s.importAll(ctx, wanted, f.scanned.Stacks.Folders()[0])
	f.Errors = append(f.Errors, errs...)
	o := &f.options
	o.Imported, o.WhyNotImported = map[*drift.Result]*hclgen.Imported{}, map[*drift.Result]string{}
	for _, attempt := range attempts {
		code := attempt.code
		if code == nil {
			o.WhyNotImported[attempt.Result] = attempt.whyNot
			continue
		}
		reading := stray.Reading{Schema: code.Schema, Live: code.Live, Arguments: code.Arguments}
		o.Strays.Describe(o.Strays.Find(attempt.Result), reading)
		o.Imported[attempt.Result] = code
	}
}

func isManaged(r *scan.Result) bool { return r.Status != drift.Unmanaged }

// withoutKeys puts a finding's id, or its stack and address, in the place of its key.
func withoutKeys(scanned *scan.Outcome, only []string) []string {
	if len(only) == 0 {
		return nil
	}
	names := slices.Clone(only)
	for _, result := range scanned.Results {
		i := slices.Index(names, findings.KeyOf(result.Result).Short())
		switch {
		case i < 0:
		case isManaged(result):
			names[i] = result.StackName() + ":" + result.Address()
		default:
			names[i] = result.ID.String()
		}
	}
	return names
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
