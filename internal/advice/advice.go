// Package advice says what to do about each finding.
package advice

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/hclgen"
	"driftscan/internal/resource"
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

// Advise adds next steps to each finding that a plan does not already resolve.
func (a Advisor) Advise(report *drift.Report) {
	for i := range report.Resources {
		switch r := &report.Resources[i]; {
		case r.ResolvedByPlan != "":
		case r.Status == drift.Changed:
			r.NextSteps = a.changed(r)
		case r.Status == drift.Missing:
			r.NextSteps = []drift.Step{
				{Action: "undo", Text: "To create it again:", Command: a.terraform(r, "apply", "-target="+r.Address)},
				{Action: "forget", Text: "To let it go, remove it from the code, then:", Command: a.terraform(r, "state", "rm", r.Address)},
			}
		case r.Status == drift.Unmanaged:
			r.NextSteps = []drift.Step{{Action: "adopt", Text: "To adopt it:", Command: a.generate(r)}}
		}
	}
}

// edits sorts a resource's changes by what the code needs for them.
type edits struct {
	keep, restore []hclgen.Setting
	// surely is set if the code is seen to leave something of restore out.
	surely bool
	// items has the values of each block item that has a change in it, by path.
	items map[string]drift.Values
}

func (a Advisor) changed(r *drift.Resource) []drift.Step {
	block := a.Code.Find(r.State, r.Address, r.Key.Name)
	var steps []drift.Step
	var targets []string
	byTarget := map[string]*edits{}
	items := map[string]drift.Values{}
	for _, item := range r.Items {
		items[item.Path.String()] = item
	}
	for _, change := range r.Changes {
		path := spelling(block, change.Path)
		if path[0].Name == "node_pool" && block != nil && !block.Sets("node_pool") {
			steps = append(steps, importPool(r.Key.Child(resource.NodePool, path[0].Key.Text())))
			continue
		}
		target := cmp.Or(change.SetBy, r.Address)
		if byTarget[target] == nil {
			targets, byTarget[target] = append(targets, target), &edits{items: items}
		}
		byTarget[target].add(r, change, path, block)
	}
	steps = slices.Compact(steps)
	undo := []string{"apply"}
	for _, target := range targets {
		steps, undo = append(steps, byTarget[target].steps(r, target)...), append(undo, "-target="+target)
	}
	switch {
	case len(targets) == 0:
		return steps
	case r.Replaces():
		return append(steps, drift.Step{
			Action: "undo", Destructive: true, Command: a.terraform(r, undo...),
			Text: "To undo it (warning: this destroys the resource and creates it again):",
		})
	default:
		return append(steps, drift.Step{Action: "undo", Text: "To undo it:", Command: a.terraform(r, undo...)})
	}
}

// spelling takes a default pool to be set up through the cluster's node_config, unless the code shows otherwise.
func spelling(block *tfconfig.Resource, path value.Path) value.Path {
	if block != nil {
		return block.Spelling(path)
	}
	if short, ok := tfconfig.DefaultPoolPath(path); ok {
		return short
	}
	return path
}

func importPool(pool resource.ID) drift.Step {
	name := hclgen.Names([]resource.ID{pool}, nil)[pool]
	const hint = "# A plan with -generate-config-out=FILE writes the resource block that this needs.\n"
	return drift.Step{
		Action: "adopt", HCL: hint + strings.TrimSpace(string(hclgen.ImportBlock(pool, name))),
		Text: "The code has no block for this pool, so an apply only writes the live value into the state. " +
			"A node_pool block would replace the cluster, so import the pool as a resource of its own:",
	}
}

func (e *edits) add(r *drift.Resource, change drift.Change, path value.Path, block *tfconfig.Resource) {
	values := change.Values
	maybe, surely := leftToTheCloud(schema.Of(r.Type), block, change.Path)
	if maybe = maybe && change.SetBy == ""; maybe {
		values = r.WholeBlock(values) // a block that the code starts to set must have all of its items
	}
	skipped := len(change.Path) - len(path) // the steps that the code does not spell
	path = values.Path[skipped:]
	keep := hclgen.Setting{Path: path, Value: values.Live, Masked: values.Sensitive}
	restore := hclgen.Setting{Path: path, Value: values.State, Masked: values.Sensitive}
	for end := skipped + 1; end < len(values.Path); end++ {
		item, found := e.items[values.Path[:end].String()]
		if !found || item.Sensitive {
			item.State, item.Live = value.NewUnknown(""), value.NewUnknown("")
		}
		keep.Within = append(keep.Within, item.Live)
		restore.Within = append(restore.Within, item.State)
	}
	e.keep = appendOnce(e.keep, keep)
	if maybe {
		e.restore = appendOnce(e.restore, restore)
		e.surely = e.surely || surely
	}
}

// snippet writes for the state's provider, unless that has a setting under another name.
func snippet(r *drift.Resource, settings []hclgen.Setting) string {
	for _, root := range r.Writers {
		if !slices.ContainsFunc(settings, func(s hclgen.Setting) bool { return !root.Has(s.Path.Dotted()) }) {
			return hclgen.Snippet(r.Type, root, settings)
		}
	}
	return hclgen.Snippet(r.Type, schema.Of(r.Type), settings)
}

func (e *edits) steps(r *drift.Resource, target string) []drift.Step {
	keep := drift.Step{Action: "keep", Text: "To keep it, merge this into the code:", HCL: snippet(r, e.keep)}
	if target != r.Address {
		keep.HCL = "# In " + target + ":\n" + keep.HCL
	}
	if len(e.restore) == 0 {
		return []drift.Step{keep}
	}
	text := "If the code leaves this out or sets it to null, an apply only writes the live value into the state. To undo it, first merge in:"
	if e.surely {
		text = "The code leaves this out, so an apply would only write the live value into the state. To undo it, first merge in:"
	}
	return []drift.Step{keep, {Action: "restore", Text: text, HCL: snippet(r, e.restore)}}
}

// leftToTheCloud reports whether Terraform takes whatever is live at a path, because the code
// leaves out something computed on the way.
func leftToTheCloud(root *schema.Field, block *tfconfig.Resource, path value.Path) (maybe, surely bool) {
	computed := func(step int) bool {
		field := root.Find(path[:step+1].Dotted())
		return field.Computed && field.Settable()
	}
	for step := range path {
		maybe = maybe || computed(step)
	}
	if block == nil {
		return maybe, false
	}
	found := block.Locate(path)
	surely = found.Missing > 0 && computed(len(path)-found.Missing)
	return surely || found.Dynamic && maybe || found.Evaluated && computed(len(path)-1), surely
}

// appendOnce keeps only the widest of the settings that overlap, since it includes the others.
// Those stand together, as a comparison finishes one block before the next.
func appendOnce(settings []hclgen.Setting, setting hclgen.Setting) []hclgen.Setting {
	for len(settings) > 0 {
		last := settings[len(settings)-1]
		if !last.Path.Overlaps(setting.Path) {
			break
		}
		if len(last.Path) <= len(setting.Path) {
			return settings
		}
		settings = settings[:len(settings)-1]
	}
	return append(settings, setting)
}
