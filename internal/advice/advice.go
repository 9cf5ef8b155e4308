// Package advice says what to do about each finding.
package advice

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/catalog"
	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/hclgen"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/value"
)

// Advisor adds next steps to findings. Its zero value knows no code.
type Advisor struct {
	Code tfconfig.Code
	// CLIs say how to run Terraform on each state, by its source.
	CLIs map[string]tfconfig.CLI
	// Folder, if set, and GenerateFlags go into `driftscan generate` commands.
	Folder        string
	GenerateFlags []string
}

// Steps returns the ways out of a finding. Their values are masked as the report's are.
func (a Advisor) Steps(r *drift.Result) []findings.Step {
	switch {
	case r.Status == drift.Changed:
		return a.changed(r)
	case r.Status == drift.Missing:
		return []findings.Step{
			{Action: "undo", Text: "To create it again:", Command: a.terraform(r, "apply", "-target="+r.Address())},
			{
				Action:  "forget",
				Text:    "To let it go, remove it from the code, then:",
				Command: a.terraform(r, "state", "rm", r.Address()),
			},
		}
	case r.Status == drift.Unmanaged:
		return []findings.Step{{Action: "adopt", Text: "To adopt it:", Command: a.generate(r)}}
	default:
		return nil
	}
}

func (a Advisor) changed(r *drift.Result) []findings.Step {
	block := a.Code.Find(r.Instance)
	var steps []findings.Step
	var targets []string
	byTarget := map[string]*edits{}
	for _, change := range r.Changes {
		path := spelling(r.ID.Type, block, change.Path)
		if inline := r.ID.Type.Inline(path[0].Name); inline != nil && block != nil && !block.Sets(path[0].Name) {
			steps = append(steps, importInline(r.ID.Child(inline, path[0].Key.Text()), path[0].Name))
			continue
		}
		target := cmp.Or(change.SetBy, r.Address())
		if byTarget[target] == nil {
			targets = append(targets, target)
			byTarget[target] = &edits{result: r, shown: map[string]findings.Values{}}
		}
		byTarget[target].add(change, len(change.Path)-len(path), block)
	}
	steps = slices.Compact(steps)
	if len(targets) == 0 {
		return steps
	}
	apply := []string{"apply"}
	for _, target := range targets {
		steps = append(steps, byTarget[target].steps(target)...)
		apply = append(apply, "-target="+target)
	}
	undo := findings.Step{Action: "undo", Text: "To undo it:", Command: a.terraform(r, apply...)}
	if slices.ContainsFunc(r.Changes, func(change drift.Change) bool { return change.ForcesReplacement }) {
		undo.Destructive = true
		undo.Text = "To undo it (warning: this destroys the resource and creates it again):"
	}
	return append(steps, undo)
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
	name := hclgen.Names([]catalog.Object{{ID: id}}, nil)[id]
	return findings.Step{
		Action: "adopt",
		HCL:    hint + strings.TrimSpace(string(hclgen.ImportBlock(id, name, schema.Newest()))),
		Text: "The code has no block for " + id.Name + ", so an apply only writes the live value into the state. " +
			"A " + block + " block would replace the resource, so import it as a resource of its own:",
	}
}
