package fix

import (
	"maps"

	"driftscan/internal/code/eval"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/scan"
)

// world is all the stacks' code, evaluated with some edits made.
type world struct {
	edited map[string][]byte
	// code has an evaluation for each stack.
	code     []*eval.Evaluation
	compared map[*scan.Result]*diverge.Comparison
}

func (p *planner) evaluate(edited map[string][]byte) (*world, error) {
	w := &world{edited: edited, compared: map[*scan.Result]*diverge.Comparison{}}
	for _, stack := range p.stacks {
		config, err := stack.Inputs.Config.With(edited)
		if err != nil {
			return nil, err
		}
		stack.Inputs.Config, stack.Inputs.IsStrict = config, true
		code, err := eval.Evaluate(stack.Inputs)
		if err != nil {
			return nil, err
		}
		w.code = append(w.code, code)
	}
	return w, nil
}

func (p *planner) apply(now *world, e edit) (*world, error) {
	original, err := p.stacks[0].Inputs.Config.Files.Text(e.path)
	if err != nil {
		return nil, err
	}
	edited := map[string][]byte{}
	maps.Copy(edited, now.edited)
	edited[e.path] = keepFormatted(e.path, original, e.result)
	return p.evaluate(edited)
}

func (w *world) instance(s subject) *eval.Instance { return w.code[s.stack].At(s.Code.Address) }

func (w *world) inCode(s subject) *diverge.Comparison {
	if w.compared[s.Result] == nil {
		w.compared[s.Result] = s.Code.Against(w.instance(s))
	}
	return w.compared[s.Result]
}

func (w *world) mismatches(s subject) []diverge.Mismatch { return fixable(w.inCode(s)) }

func (w *world) failsValidation(before *world) bool {
	count := func(w *world) (refused int) {
		for _, code := range w.code {
			refused += code.Refused
		}
		return refused
	}
	return count(w) > count(before)
}
