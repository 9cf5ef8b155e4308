package gate

import (
	"errors"
	"fmt"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
	"driftscan/internal/types/catalog"
)

// Plans are those of a run, one for each stack. Its zero value has none.
type Plans struct {
	all []*Plan
	// byState has each plan under the source of its state. It is empty if a lone plan is no one state's.
	byState map[string]*Plan
}

// LoadPlans reads the files, and reports all that are bad.
func LoadPlans(types *catalog.Catalog, paths []string) (Plans, error) {
	var plans Plans
	var problems []error
	for _, path := range paths {
		plan, err := loadPlan(types, path)
		plans.all, problems = append(plans.all, plan), append(problems, err)
	}
	return plans, errors.Join(problems...)
}

// Assign gives each plan to the stack whose ids its prior state has. A tie is an error.
func (p *Plans) Assign(stacks stack.Set) error {
	p.byState = map[string]*Plan{}
	for _, plan := range p.all {
		owners := plan.owners(slices.Concat(stacks.Stacks, stacks.Others))
		switch {
		case len(owners) > 1:
			const problem = "plan %s fits both %s and %s, which have the same resources: compare them in separate runs"
			return fmt.Errorf(problem, plan.path, owners[0].State.Name(), owners[1].State.Name())
		case len(owners) == 0:
		case p.byState[owners[0].State.Source] != nil:
			const problem = "the plans %s and %s are both of %s: give one for each stack"
			return fmt.Errorf(problem, p.byState[owners[0].State.Source].path, plan.path, owners[0].State.Name())
		default:
			p.byState[owners[0].State.Source] = plan
		}
	}
	return nil
}

// owners returns the stacks that have the most of the plan's prior resources, and of those the fewest besides.
func (p *Plan) owners(stacks []*stack.Stack) []*stack.Stack {
	var best []*stack.Stack
	most, fewest := 1, 0
	for _, s := range stacks {
		shared := 0
		for _, instance := range s.State.Instances {
			if p.prior[indexKey(instance.ID)] {
				shared++
			}
		}
		others := len(s.State.Instances) - shared
		isCloser := len(best) == 0 || others < fewest
		winsATie := shared == most && isCloser
		if shared > most || winsATie {
			best, most, fewest = nil, shared, others
		}
		if shared == most && others == fewest {
			best = append(best, s)
		}
	}
	return best
}

// UseCode takes the project and region of what each plan creates from the evaluated code of its stack.
func (p Plans) UseCode(stacks stack.Set) {
	code := map[*Plan][]*eval.Evaluation{}
	for source, plan := range p.byState {
		code[plan] = []*eval.Evaluation{}
		if own := stacks.Of(source).Code; own != nil {
			code[plan] = append(code[plan], own)
		}
	}
	for _, plan := range p.all {
		if code[plan] == nil {
			code[plan] = stacks.Evaluated()
		}
		plan.useCode(code[plan])
	}
}

// review asks a stack's own plan about its findings. Any plan may adopt what no state has.
func (p Plans) review(result *scan.Result, r *findings.Resource) {
	plans := p.all
	areAssigned := len(p.byState) > 0 || len(p.all) > 1
	if result.Instance != nil && areAssigned {
		plans = []*Plan{p.byState[result.StateName()]}
	}
	for _, plan := range plans {
		if plan != nil && r.ResolvedByPlan == "" {
			plan.review(result, r)
		}
	}
}
