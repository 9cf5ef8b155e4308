package main

import (
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/types/schema"
)

// prober learns what a printed schema lacks, by having the provider validate and plan.
type prober struct {
	provider typeProvider
	root     *schema.Field
	implied  cty.Type

	// base is what every plan of this type needs beyond the required arguments.
	base settings
	// filledIn has what the provider plans for the arguments that a new resource leaves out.
	filledIn settings
	// helped has the preconditions that worked before, which are tried first.
	helped []settings
	// err is the first failure to reach the provider. Nothing is asked after it.
	err error
}

// probe completes a resource's schema in place.
func probe(provider typeProvider, root *schema.Field) error {
	p := &prober{provider: provider, root: root, implied: provider.schema.Type, filledIn: settings{}}
	p.learnOneOfs(root)
	p.eachSettable(p.learnRefusals)
	p.learnConflicts(root)
	p.eachSettable(p.learnConflicts)

	p.learnBase()
	p.learnDefaults(root)
	p.eachSettable(p.learnDefaults)
	p.eachSettable(p.learnFromChanges)
	return p.err
}

func (p *prober) eachSettable(learn func(*schema.Field)) {
	p.root.Walk(func(field *schema.Field) bool {
		wanted := field.Settable() && field.Element != schema.Other && p.err == nil
		if wanted {
			learn(field)
		}
		return wanted
	})
}
