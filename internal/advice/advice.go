// Package advice says what to do about each finding.
package advice

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/hclgen"
	"driftscan/internal/schema"
	"driftscan/internal/terminal"
	"driftscan/internal/tfconfig"
	"driftscan/internal/value"
)

// Advisor adds next steps to findings. Its zero value knows no code.
type Advisor struct {
	Code tfconfig.Code
	// Snapshot and Folder go into `driftscan generate` commands, if set.
	Snapshot, Folder string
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

func (a Advisor) changed(r *drift.Resource) []drift.Step {
	block := a.Code.Find(r.State, r.Address, r.Key.Name)
	var live, old []hclgen.Setting
	for _, change := range r.Changes {
		values := change.Values
		if leftToTheCloud(schema.Of(r.Type), block, change.Path) {
			values = wholeBlock(r, values)
			old = appendOnce(old, hclgen.Setting{Path: values.Path, Value: values.State, Masked: values.Sensitive})
		}
		live = appendOnce(live, hclgen.Setting{Path: values.Path, Value: values.Live, Masked: values.Sensitive})
	}
	steps := []drift.Step{{Action: "keep", Text: "To keep it, merge this into the code:", HCL: hclgen.Snippet(r.Type, live)}}
	if len(old) > 0 {
		text := "If the code leaves this out, an apply only writes the live value into the state. To undo it, first merge in:"
		if block != nil {
			text = "The code leaves this out, so an apply would only write the live value into the state. To undo it, first merge in:"
		}
		steps = append(steps, drift.Step{Action: "restore", Text: text, HCL: hclgen.Snippet(r.Type, old)})
	}
	undo := drift.Step{Action: "undo", Text: "To undo it:", Command: a.terraform(r, "apply", "-target="+r.Address)}
	if r.Replaces() {
		undo.Text = "To undo it (warning: this destroys the resource and creates it again):"
	}
	return append(steps, undo)
}

// leftToTheCloud reports whether Terraform takes whatever is live at a path, because the code
// leaves out something computed on the way. Without the code, it reports whether that may be so.
func leftToTheCloud(root *schema.Field, block *tfconfig.Resource, path value.Path) bool {
	computed := func(steps int) bool {
		field := root.Find(path[:steps].Dotted())
		return field.Computed && field.Settable()
	}
	if block != nil {
		_, written := block.Locate(path)
		return written < len(path) && computed(written+1)
	}
	for steps := range len(path) {
		if computed(steps + 1) {
			return true
		}
	}
	return false
}

// wholeBlock widens a change to the block around it, if that has gained or lost an item. A block
// that the code starts to set must have all of its items.
func wholeBlock(r *drift.Resource, change drift.Values) drift.Values {
	for _, block := range r.Blocks {
		if len(block.Path) < len(change.Path) && block.Path.Overlaps(change.Path) {
			return block
		}
	}
	return change
}

func appendOnce(settings []hclgen.Setting, setting hclgen.Setting) []hclgen.Setting {
	if slices.ContainsFunc(settings, func(s hclgen.Setting) bool { return len(s.Path) <= len(setting.Path) && s.Path.Overlaps(setting.Path) }) {
		return settings
	}
	return append(settings, setting)
}

func (a Advisor) terraform(r *drift.Resource, args ...string) string {
	if config := a.Code.Of(r.State); config != nil && config.Folder != "." {
		args = append([]string{"-chdir=" + config.Folder}, args...)
	}
	return command("terraform", args)
}

func (a Advisor) generate(r *drift.Resource) string {
	args := []string{"generate", "--project=" + r.Project, "--type=" + string(r.Type), "--id=" + r.ID, "--out=" + cmp.Or(a.Folder, "imported")}
	if r.MadeByTerraform {
		args = append(args, "--include-owned")
	}
	if a.Snapshot != "" {
		args = append(args, "--snapshot="+a.Snapshot)
	}
	return command("driftscan", args)
}

func command(program string, args []string) string {
	words := []string{program}
	for _, arg := range args {
		words = append(words, terminal.ShellQuote(arg))
	}
	return strings.Join(words, " ")
}
