// Package advice says what to do about each finding.
package advice

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/code/stack"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/hclgen"
	"driftscan/internal/review/findings"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Advisor adds next steps to findings. Its zero value knows no code.
type Advisor struct {
	Stacks stack.Set
	// Folder, if set, and GenerateFlags go into `driftscan generate` commands.
	Folder        string
	GenerateFlags []string
	// Configs are the run's, by which fix finds the same stacks.
	Configs []string
	// NamesStates and All say that the run had --state and --all. They and the rest go into `driftscan fix` commands.
	NamesStates, All bool
	ProviderPlugin   string
	FixFlags         []string
}

// Steps returns the ways out of a finding. Their values are masked as the report's are.
func (a Advisor) Steps(r *scan.Result) []findings.Step {
	if r.IsSettled {
		return []findings.Step{a.settle(r)}
	}
	switch r.Status {
	case drift.Changed:
		return a.changed(r)
	case drift.Missing:
		return []findings.Step{a.apply(r.StateName(), "To create it again", []string{r.Address()}), a.drop(r)}
	case drift.Unmanaged:
		return a.unmanaged(r)
	default:
		return nil
	}
}

// sortedChanges has the changes of a resource that its code does not keep yet.
type sortedChanges struct {
	// imports are for those in inline resources that the code has no block for.
	imports []findings.Step
	// targets are the addresses whose code decides the others, and byTarget has their edits.
	targets  []string
	byTarget map[string]*edits
	replaces bool
}

func (a Advisor) sortChanges(r *scan.Result) sortedChanges {
	block := r.Block
	sorted := sortedChanges{byTarget: map[string]*edits{}}
	for i, change := range r.Changes {
		said := r.Code.At(i)
		if said.IsKept {
			continue
		}
		sorted.replaces = sorted.replaces || change.ForcesReplacement
		path := spelling(r.ID.Type, block, change.Path)
		inline := r.ID.Type.Inline(path[0].Name)
		if inline != nil && block != nil && !block.Sets(path[0].Name) {
			sorted.imports = append(sorted.imports, importInline(r.ID.Child(inline, path[0].Key.Text()), path[0].Name))
			continue
		}
		target := cmp.Or(change.SetBy, r.Address())
		if sorted.byTarget[target] == nil {
			sorted.targets = append(sorted.targets, target)
			sorted.byTarget[target] = &edits{result: r, shown: map[string]findings.Values{}}
		}
		e := sorted.byTarget[target]
		e.add(change, len(change.Path)-len(path), block, said)
		if r.Code != nil && change.SetBy == "" && len(said.Path) > 0 {
			change.Path = said.Path
			e.origins = append(e.origins, a.originOf(r, change.Difference))
		}
	}
	sorted.imports = slices.CompactFunc(sorted.imports, func(a, b findings.Step) bool { return a.HCL == b.HCL })
	return sorted
}

func (a Advisor) changed(r *scan.Result) []findings.Step {
	sorted := a.sortChanges(r)
	steps := sorted.imports
	switch {
	case len(sorted.targets)+len(steps) == 0 && r.Code != nil:
		return []findings.Step{a.refresh(r)}
	case len(sorted.targets) == 0:
		return steps
	}
	undo := a.undo(r, sorted.targets, sorted.replaces)
	for _, target := range sorted.targets {
		e := sorted.byTarget[target]
		steps = slices.Concat(steps, a.keep(e, target), e.restoration())
		if len(e.restore) > 0 { // it needs an edit first, so it must not join a state's one apply
			undo.Targets = nil
		}
	}
	return append(steps, undo)
}

// keep offers code to merge only where that changes no other resource, and overwrites no expression.
func (a Advisor) keep(e *edits, target string) []findings.Step {
	r := e.result
	step := findings.Step{Action: findings.Keep, Text: "To keep it, merge this into the code:", HCL: e.snippet(e.keep)}
	switch {
	case target != r.Address() && e.keep[0].Path.Last().Key.Exists(): // an item that the other resource adds
		step.Text, step.HCL = "To keep it, remove "+target+", or this entry from it.", ""
		return []findings.Step{step}
	case target != r.Address():
		step.HCL = "# In " + target + ":\n" + step.HCL
		return []findings.Step{step}
	case len(e.origins) == 0 && a.hasBlockToItself(r):
		return []findings.Step{step}
	case len(e.origins) == 0:
		step.Text = "To keep it, give this instance these values. " +
			"Others may share its block, so change the inputs that they come from:"
		return []findings.Step{step}
	case a.hasBlockToItself(r) && e.origins.areIn(r.Code.Address):
		step.Text = "To keep it, merge this into the block at " + r.Code.Position().String() + ":"
	default:
		step.Text, step.HCL = "To keep it, "+e.origins.edits()+"."+a.sharing(r, e.origins), ""
	}
	return []findings.Step{step, a.fix(r)}
}

// spelling takes the code to use the type's shorthand for a path, unless it is seen not to.
func spelling(t *catalog.Type, block *tfconfig.Resource, path value.Path) value.Path {
	if block != nil {
		return block.Spelling(path)
	}
	if short, ok := t.ShortPath(path); ok {
		return short
	}
	return path
}

// importInline is for a resource that a state holds in a block which the code does not have.
func importInline(id catalog.ID, block string) findings.Step {
	const hint = "# A plan with -generate-config-out=FILE writes the resource block that this needs.\n"
	address := id.Type.Name + "." + hclgen.Names([]catalog.Object{{ID: id}}, nil)[id]
	return findings.Step{
		Action: findings.Adopt,
		HCL:    hint + strings.TrimSpace(string(hclgen.ImportBlock(address, hclgen.ImportID(id, schema.Newest()), ""))),
		Text: "The code has no block for " + id.Name + ", so an apply only writes the live value into the state. " +
			"A " + block + " block would replace the resource, so import it as a resource of its own:",
	}
}
