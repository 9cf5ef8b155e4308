package advice

import (
	"slices"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/hclgen"
	"driftscan/internal/review/findings"
	"driftscan/internal/types/schema"
)

// edits sorts a resource's changes by what the code needs for them.
type edits struct {
	result        *scan.Result
	keep, restore []hclgen.Setting
	// seenLeftOut is set if the code is seen to leave something of restore out.
	seenLeftOut bool
	// origins has those of the changes, if the code was evaluated.
	origins origins
	// shown has the masked values of the blocks that were met, by path, since many changes share one.
	shown map[string]findings.Values
}

func (e *edits) show(d drift.Difference) findings.Values {
	if !d.Field.IsBlock() {
		return e.masked(d)
	}
	path := d.Path.String()
	if _, known := e.shown[path]; !known {
		e.shown[path] = e.masked(d)
	}
	return e.shown[path]
}

func (e *edits) masked(d drift.Difference) findings.Values {
	values := findings.Show(e.result.Result, d)
	if values.Sensitive {
		values.State, values.Live = value.NewString(secret.Mask), value.NewString(secret.Mask)
	}
	return values
}

// add takes a change whose first steps the code does not spell, as many as unspelled says.
func (e *edits) add(change drift.Change, unspelled int, block *tfconfig.Resource, said diverge.ChangeInCode) {
	mayBeLeftOut, seenLeftOut := leftToTheCloud(e.result.Schema(), block, change.Path)
	if said.IsKnown {
		mayBeLeftOut, seenLeftOut = said.IsLeftOut, said.IsLeftOut
	}
	mayBeLeftOut = mayBeLeftOut && change.SetBy == ""
	difference := change.Difference
	if mayBeLeftOut { // a block that the code starts to set must have all of its items
		difference = e.result.WholeBlock(difference)
	}
	values := e.show(difference)
	keep := hclgen.Setting{Path: values.Path[unspelled:], Value: values.Live}
	restore := hclgen.Setting{Path: values.Path[unspelled:], Value: values.State}
	for steps := unspelled + 1; steps < len(values.Path); steps++ {
		item := e.show(e.result.Around(change, steps))
		keep.Within = append(keep.Within, item.Live)
		restore.Within = append(restore.Within, item.State)
	}
	e.keep = appendOnce(e.keep, keep)
	if mayBeLeftOut {
		e.restore = appendOnce(e.restore, restore)
		e.seenLeftOut = e.seenLeftOut || seenLeftOut
	}
}

// snippet writes for the state's provider, unless that has a setting under another name.
func (e *edits) snippet(settings []hclgen.Setting) string {
	t := e.result.ID.Type
	for _, root := range e.result.Writers {
		if !slices.ContainsFunc(settings, func(s hclgen.Setting) bool { return !root.Has(s.Path.Dotted()) }) {
			return hclgen.Snippet(t, root, settings)
		}
	}
	return hclgen.Snippet(t, e.result.Schema(), settings)
}

// restoration returns the edit without which an apply would not undo the changes, if they need one.
func (e *edits) restoration() []findings.Step {
	if len(e.restore) == 0 {
		return nil
	}
	why := "If the code leaves this out or sets it to null, an apply only writes the live value into the state."
	if e.seenLeftOut {
		why = "The code leaves this out, so an apply would only write the live value into the state."
	}
	how := " To undo it, first merge in:"
	address := e.result.Address()
	if strings.HasPrefix(address, "module.") || strings.HasSuffix(address, "]") {
		how = " To undo it, first give this instance alone these values:"
	}
	brief := strings.TrimSpace(how)
	return []findings.Step{{Action: findings.Restore, Text: why + how, Brief: brief, HCL: e.snippet(e.restore)}}
}

// leftToTheCloud reports whether Terraform takes whatever is live at a path, because the code
// leaves out something computed on the way.
func leftToTheCloud(root *schema.Field, block *tfconfig.Resource, path value.Path) (maybe, isSeen bool) {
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
	isSeen = found.Missing > 0 && computed(len(path)-found.Missing)
	mayHaveNoItem := found.Dynamic && maybe
	mayBeNull := found.Evaluated && computed(len(path)-1)
	return isSeen || mayHaveNoItem || mayBeNull, isSeen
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
