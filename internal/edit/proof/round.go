package proof

import (
	"context"
	"slices"
)

// candidate is an edit with the goals that proposed it.
type candidate struct {
	edit  Edit
	goals []*pursuit
}

// round tries edits that were all proposed for one version.
type round struct {
	*prover
	base *Version
	// standing has the splices of the proved candidates.
	standing spliceSet
	proved   []*candidate
	// waiting are the candidates that overlap another, and so are for a later round.
	waiting []*candidate
}

// prove makes those of the candidates that stand, and notes why the others do not.
func (r *round) prove(ctx context.Context, candidates []*candidate) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case len(candidates) == 0 || r.isSpent():
		return nil
	}
	next, readers, err := r.apply(candidates)
	if err != nil {
		return err
	}
	// If they do not all stand, they are tried in two parts: halves, unless some plainly do not help.
	first, second := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
	var objection Objection
	if next != nil {
		objection = faultsIn(r.now, next, readers)
		helping, useless := r.byProgress(next, candidates)
		switch {
		case len(helping) == 0 && objection.Why == "":
			r.failAll(useless, objection)
			return nil
		case len(helping) == 0 && objection == Broken:
			objection = Objection{} // a wrong guess, which says nothing of the value
		case objection.Why != "":
		case len(useless) > 0:
			first, second = helping, useless
		default:
			if objection = r.review(next, readers, candidates); objection.Why == "" {
				r.accept(next, candidates)
				return nil
			}
		}
	}
	if len(candidates) == 1 {
		r.failAll(candidates, objection)
		return nil
	}
	if err := r.prove(ctx, first); err != nil {
		return err
	}
	return r.prove(ctx, second)
}

// apply returns the version with the candidates made too, or nil if that cannot be parsed.
func (r *round) apply(candidates []*candidate) (next *Version, readers []int, err error) {
	touched := spliceSet{}
	for _, c := range candidates {
		for _, splice := range c.edit {
			if touched[splice.Path] == nil {
				touched[splice.Path] = slices.Clone(r.standing[splice.Path])
			}
		}
		touched.add(c.edit)
	}
	texts := map[string][]byte{}
	for path, splices := range touched {
		text, err := r.base.Text(path)
		if err != nil {
			return nil, nil, err
		}
		texts[path], _ = spliced(text, splices)
	}
	if readers, err = r.now.readersOf(touched); err != nil {
		return nil, nil, err
	}
	for _, i := range readers {
		r.evaluated += 1 + len(r.now.Stack(i).Instances)
	}
	if next, err = r.now.with(texts, readers); err != nil {
		return nil, readers, nil //nolint:nilerr // the fault is the edit's, since the code was read before
	}
	return next, readers, nil
}

// byProgress parts the candidates that bring one of their goals nearer from those that do not.
func (r *round) byProgress(next *Version, candidates []*candidate) (helping, useless []*candidate) {
	for _, c := range candidates {
		if slices.ContainsFunc(c.goals, func(g *pursuit) bool { return r.isNearer(g, next) }) {
			helping = append(helping, c)
		} else {
			useless = append(useless, c)
		}
	}
	return helping, useless
}

func (r *round) isNearer(g *pursuit, next *Version) bool {
	return g.Remaining(next) < g.Remaining(r.now)
}

// review objects to whatever changes beyond the goals.
func (r *round) review(next *Version, readers []int, candidates []*candidate) Objection {
	trial := Trial{Before: r.now, After: next}
	for _, c := range candidates {
		for _, splice := range c.edit {
			if folder := r.now.users.mayUse(splice.Path); folder != "" {
				return Objection{Why: "the code in " + folder + " may use the value too, and cannot be read"}
			}
		}
		for _, g := range c.goals {
			if r.isNearer(g, next) {
				trial.Goals = append(trial.Goals, g.Goal)
			}
		}
	}
	own := trial.Goals[0].Stack()
	var opaque, unnamed Objection
	for _, i := range readers {
		changes := changesIn(i, r.now.Stack(i), next.Stack(i))
		if i < r.now.users.named {
			trial.Changes = append(trial.Changes, changes...)
		} else if len(changes) > 0 && unnamed.Why == "" {
			unnamed = next.Shared(changes[0], own)
		}
		if user := changedOpaque(r.now.Stack(i), next.Stack(i), changes); user != "" && opaque.Why == "" {
			opaque = Objection{Why: "the value also goes into " + user, SharedWith: user}
			if i != own {
				opaque.Why = "the value is shared with " + next.Name(i) + ", where it goes into " + user
			}
		}
	}
	for _, objection := range []Objection{r.Review(trial), unnamed, opaque} {
		if objection.Why != "" {
			return objection
		}
	}
	return Objection{}
}

func (r *round) accept(next *Version, candidates []*candidate) {
	for _, c := range candidates {
		r.standing.add(c.edit)
		for _, g := range c.goals {
			if r.isNearer(g, next) {
				g.tried, g.why = 0, ""
			}
		}
	}
	r.now, r.proved = next, append(r.proved, candidates...)
}

func (r *round) failAll(candidates []*candidate, objection Objection) {
	for _, c := range candidates {
		// An edit that stands in the same file may have spoilt this one, which is then proposed anew.
		isStale := slices.ContainsFunc(c.edit, func(s Splice) bool { return len(r.standing[s.Path]) > 0 })
		if isStale && objection.SharedWith == "" {
			continue
		}
		for _, g := range c.goals {
			g.fail(objection)
		}
		if objection.SharedWith != "" {
			r.failWaiting(c.edit, objection)
		}
	}
}

// failWaiting spares a proof for each other value that a shared expression might get.
func (r *round) failWaiting(failed Edit, objection Objection) {
	r.waiting = slices.DeleteFunc(r.waiting, func(c *candidate) bool {
		isAlike := c.edit.replacesSame(failed) && !r.isAbout(c.goals[0], objection.SharedWith)
		if isAlike {
			c.goals[0].fail(objection)
		}
		return isAlike
	})
}

func (r *round) isAbout(g Goal, user string) bool {
	return g.Address() == user || r.now.Name(g.Stack()) == user
}
