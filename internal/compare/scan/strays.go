package scan

import (
	"slices"
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/discover"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/stray"
	"driftscan/internal/types/catalog"
)

// What the code has adopted or dropped is settled before the apply that tells the state.

// keepsLive picks the types whose unmanaged objects code may stand for.
func (s *Scan) keepsLive() func(*catalog.Type) bool {
	isAwaited := map[string]bool{}
	for _, code := range s.Stacks.Evaluated() {
		for _, instance := range code.Instances {
			if instance.StoredAs == "" {
				isAwaited[instance.Type] = true
			}
		}
	}
	return func(t *catalog.Type) bool { return s.KeepsStrays || isAwaited[t.Name] }
}

// settleStrays finds the unmanaged objects that code has already, and a stack for each of the others.
func (o *Outcome) settleStrays() error {
	if len(o.Stacks.Evaluated()) == 0 {
		return nil
	}
	discovered := o.Discovery.unmanagedWithParts()
	var unmanaged []*drift.Result
	results := map[*drift.Result]*Result{}
	for _, result := range o.Results {
		if result.Status == drift.Unmanaged {
			unmanaged, results[result.Result] = append(unmanaged, result.Result), result
		}
		for _, part := range result.Parts {
			results[part] = &Result{Result: part}
		}
	}
	if len(unmanaged) == 0 {
		return nil
	}
	o.Strays = stray.NewIndex(unmanaged)
	for _, u := range discovered {
		if results[u.Result] != nil {
			o.Strays.AddDiscovered(u.Result, u.ImportID)
		}
	}
	for _, s := range slices.Concat(o.Stacks.Stacks, o.Stacks.Others) {
		if err := o.recognizeIn(s, results); err != nil {
			return err
		}
	}
	adopters := stray.NewAdopters(o.Stacks)
	for _, result := range results {
		if result.Adopter == nil {
			result.Adopter, result.WhyNoAdopter = adopters.Of(result.ID)
		}
	}
	for _, whole := range unmanaged {
		o.addPartsOf(results[whole], results)
	}
	return nil
}

// unmanagedWithParts returns all that is unmanaged, and gives each finding its Parts. d may be nil.
func (d *Discovery) unmanagedWithParts() []*discover.Unclaimed {
	if d == nil {
		return nil
	}
	var unmanaged []*discover.Unclaimed
	for _, u := range d.Unclaimed {
		if u.Status != drift.Unmanaged {
			continue
		}
		unmanaged = append(unmanaged, u)
		if u.Whole != nil {
			u.Whole.Parts = append(u.Whole.Parts, u.Result)
		}
	}
	return unmanaged
}

// recognizeIn evaluates a stack's code again, since one new instance may take its name from another.
func (o *Outcome) recognizeIn(s *stack.Stack, results map[*drift.Result]*Result) error {
	isNew := func(instance *eval.Instance) bool { return instance.StoredAs == "" && !instance.IsData }
	if len(o.Strays.All) == 0 || s.Code == nil || !slices.ContainsFunc(s.Code.Instances, isNew) {
		return nil
	}
	finder, inputs := o.Strays.For(s.State), s.Code.Inputs
	inputs.Recognize = finder.Recognize
	code, err := eval.Evaluate(inputs)
	if err != nil {
		return err
	}
	isAdopted := map[string]bool{}
	for _, instance := range code.Instances {
		found := finder.Of(instance)
		if found == nil || results[found.Result].IsSettled {
			continue
		}
		result := results[found.Result]
		result.Adopter = s
		result.recognize(found, instance, code)
		isAdopted[instance.Address] = result.IsSettled
	}
	o.Unapplied = slices.DeleteFunc(o.Unapplied, func(u Unapplied) bool {
		return u.State == s.State.Source && isAdopted[u.Address]
	})
	return nil
}

// recognize settles a result unless the apply would fail, or the live object has a risk that the code lacks.
func (r *Result) recognize(found *stray.Stray, instance *eval.Instance, code *eval.Evaluation) {
	r.Written, r.IsSettled = instance, found.IsAdoptedBy(instance)
	if r.IsSettled {
		r.AddNote("the code has it as " + instance.Address + ", so the next apply adopts it")
	} else {
		r.AddNote("the code has it as " + instance.Address + ", but no import block is for it, so an apply would fail")
	}
	root := stray.ProviderOf(code.Inputs).Schema(instance.Type)
	if found.Live == nil || root == nil {
		return
	}
	var differing []string
	_, compared := found.Against(instance, code, root)
	for _, mismatch := range compared.Mismatches {
		differing = append(differing, mismatch.Path[0].Name)
		r.IsSettled = r.IsSettled && mismatch.Risk == ""
	}
	if len(differing) > 0 {
		r.AddNote("that code differs from the cloud in " + strings.Join(slices.Compact(differing), ", "))
	}
}

// addPartsOf makes findings of the parts of a resource that is settled, and so no longer speaks for them.
func (o *Outcome) addPartsOf(whole *Result, results map[*drift.Result]*Result) {
	for _, part := range whole.Parts {
		if whole.IsSettled {
			o.Results = append(o.Results, results[part])
		} else {
			whole.SpokenFor = append(whole.SpokenFor, results[part])
		}
	}
}

// isDropped reports whether the code plainly no longer has a resource that is missing.
func isDropped(compared *drift.Result, code *eval.Evaluation) bool {
	if code == nil || compared.Status != drift.Missing || compared.IsShared {
		return false
	}
	return code.Find(compared.Address()) == nil && !code.MayHave(compared.Address())
}

// trustDropped tells the stacks what is missing, and reports whether that lifts a doubt about their variables:
// an entry that was dropped from a default looks like a file of variables that was not found.
func (o *Outcome) trustDropped() bool {
	gone := map[*stack.Stack][]string{}
	for _, result := range o.Results {
		if s := o.Stacks.Of(result.StateName()); result.Status == drift.Missing {
			gone[s] = append(gone[s], result.Address())
		}
	}
	isLifted := false
	for s, addresses := range gone {
		isLifted = s.Forget(addresses) || isLifted
	}
	return isLifted
}
