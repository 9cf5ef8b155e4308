package drift

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/normalize"
	"driftscan/internal/readers"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// comparison walks the schema over one resource's state and live values.
type comparison struct {
	options Options
	ignores func(value.Path) (rule string)
	// leftAlone returns where the code tells Terraform to leave a path alone, or "".
	leftAlone func(value.Path) string
	sensitive []string // dotted paths that the state marks
	root      normalize.Pair
	// stored is the state's resource before anything was upgraded, and writers are the providers that it fits.
	stored  value.Value
	writers func() schema.Writers

	path value.Path
	scope

	changes    []Change
	items      []Values // see Resource.Items
	suppressed []Suppression
	notes      []string
	// ignored and leftToDrift count the changes that ignore rules and ignore_changes hid.
	ignored, leftToDrift int
	// unread says why an attribute that should have been compared could not be.
	unread string
	// tooNew has live settings that the state's provider lacks; strange has state attributes that we lack.
	tooNew, strange []string
}

// scope is the resource whose rules apply: the one compared, or a pool inside it.
type scope struct {
	spec     *normalize.Spec
	prefix   string // of the schema paths inside it
	resource normalize.Pair
}

func (s scope) pathOf(field *schema.Field) string { return field.Path[len(s.prefix):] }

// Compare returns the changes between two values in a type's schema shape, the differences that rules hid, and the notes.
func Compare(t resource.Type, values normalize.Pair, projectNumber func(id string) string) ([]Change, []Suppression, []string) {
	never := func(value.Path) string { return "" }
	c := comparison{options: Options{Explain: true, ProjectNumber: projectNumber}, ignores: never, leftAlone: never}
	c.run(t, values)
	return c.changes, c.suppressed, c.notes
}

func (c *comparison) run(t resource.Type, values normalize.Pair) {
	if !c.stored.Exists() {
		c.stored = values.State
	}
	c.writers = sync.OnceValue(func() schema.Writers { return schema.WritersOf(string(t), c.stored) })
	spec := normalize.For(t)
	if spec.Prepare != nil {
		values = spec.Prepare(values)
	}
	c.root, c.scope = values, scope{spec: spec, resource: values}
	c.item(schema.Of(t), values)
	if spec.Notes != nil && !slices.Contains(c.sensitive, "") {
		c.notes = append(c.notes, spec.Notes(values)...)
	}
	if len(c.tooNew) > 0 {
		c.notes = append(c.notes, "set live, but the state's provider is too old to hold it: "+strings.Join(c.tooNew, ", "))
	}
}

// item compares the fields of one item of a block, which either side may lack.
func (c *comparison) item(block *schema.Field, item normalize.Pair) {
	known, earlier := 0, len(c.changes)
	for _, field := range block.Fields {
		values := normalize.Pair{State: item.State.Get(field.Name), Live: item.Live.Get(field.Name)}
		if values.State.Exists() {
			known++
		}
		if field.Settable() || slices.Contains(c.spec.Owned, field.Path) {
			c.path = append(c.path, value.Step{Name: field.Name})
			c.field(field, values, item)
			c.path = c.path[:len(c.path)-1]
		}
	}
	if len(c.changes) > earlier && len(c.path) > 0 {
		c.items = append(c.items, c.show(block, item))
	}
	if known < len(item.State.Members()) {
		for _, m := range item.State.Members() {
			if !block.Has(m.Name) && m.Name != "timeouts" {
				c.strange = append(c.strange, strings.TrimPrefix(block.Path+"."+m.Name, "."))
			}
		}
	}
}

func (c *comparison) field(field *schema.Field, values, parent normalize.Pair) {
	switch {
	case values.State.Kind() == value.Unknown:
	case values.Live.Kind() == value.Unknown:
		c.notRead(values)
	case parent.State.Exists() && !values.State.Exists():
		if field.Chosen(values.Live) {
			c.tooNew = append(c.tooNew, c.path.String())
		}
	case field.IsBlock() && field.Single:
		c.singleBlock(field, normalize.Pair{State: values.State.First(), Live: values.Live.First()}, parent)
	case field.IsBlock():
		c.repeatedBlock(field, values, parent)
	case value.Equal(values.State, values.Live):
	case field.Shape == schema.Map:
		for _, key := range value.Names(values.State, values.Live) {
			if entry := (normalize.Pair{State: values.State.Get(key), Live: values.Live.Get(key)}); !value.Equal(entry.State, entry.Live) {
				c.setKey(value.NewString(key))
				c.differs(field, entry, parent)
			}
		}
	case field.Shape == schema.Set:
		if values = (normalize.Pair{State: sorted(values.State), Live: sorted(values.Live)}); !value.Equal(values.State, values.Live) {
			c.differs(field, values, parent)
		}
	case c.unordered(field) && value.Equal(sorted(values.State), sorted(values.Live)):
	default:
		c.differs(field, values, parent)
	}
}

// unordered reports whether the order of a field's items means nothing.
func (c *comparison) unordered(field *schema.Field) bool {
	ordered := slices.ContainsFunc(c.spec.Ordered, func(path string) bool { return strings.HasSuffix("."+field.Path, "."+path) })
	return field.Shape == schema.Set || field.Shape == schema.List && !ordered
}

func (c *comparison) hidden() int { return c.ignored + c.leftToDrift }

func (c *comparison) setKey(key value.Value) { c.path[len(c.path)-1].Key = key }

func (c *comparison) notRead(values normalize.Pair) {
	switch why := values.Live.WhyUnknown(); {
	case why == "" || why == readers.Omitted && values.State.IsEmpty() || c.ignores(c.path) != "":
	case why == readers.SizeUnread:
		c.unread = why
		fallthrough
	default:
		c.notes = append(c.notes, fmt.Sprintf("%s was not checked: %s", c.path, why))
	}
}

// singleBlock makes one finding of a block that came or went, unless only one value in it did.
func (c *comparison) singleBlock(field *schema.Field, item, parent normalize.Pair) {
	if !item.State.Exists() && !item.Live.Exists() {
		return
	}
	c.setKey(value.NewInt(0))
	first, hidden := len(c.changes), c.hidden()
	c.item(field, item)
	if item.State.Exists() && item.Live.Exists() {
		return
	}
	switch inside := c.changes[first:]; {
	case len(inside) == 0 && c.hidden() == hidden && slices.Contains(c.spec.Switches, c.pathOf(field)):
		c.differs(field, item, parent)
	case len(inside) > 1 && c.hidden() == hidden && !slices.ContainsFunc(inside, func(change Change) bool { return change.Sensitive }):
		c.changes = append(c.changes[:first], c.change(field, item))
	case len(inside) > 0 && slices.ContainsFunc(c.spellings(field), c.writers().ForceNew):
		for i := range inside {
			inside[i].ForcesReplacement = true
		}
	}
}

// differs passes a difference through the rules, and records it as what it turns out to be.
func (c *comparison) differs(field *schema.Field, values, parent normalize.Pair) {
	difference := normalize.Difference{
		Pair: values, Field: field, Unordered: c.unordered(field), Path: c.pathOf(field), Key: c.path.Last().Key.Text(),
		Parent: parent, Resource: c.resource, SameProject: c.sameProject,
	}
	if rule := c.spec.Hider(difference); rule != nil {
		c.suppress(rule.Name, field, values)
		if rule.Note != nil {
			c.note(field, rule.Name, rule.Note(difference))
		}
	} else if rule := c.ignores(c.path); rule != "" {
		c.ignored++
		c.suppress("ignore rule "+rule, field, values)
	} else if where := c.leftAlone(c.path); where != "" {
		c.leftToDrift++
		c.suppress("ignore_changes", field, values)
		c.notes = append(c.notes, fmt.Sprintf("%s differs, but ignore_changes at %s covers it, so Terraform would not undo it", c.show(field, values).Path, where))
	} else {
		c.changes = append(c.changes, c.change(field, values))
	}
}

func (c *comparison) note(field *schema.Field, rule, text string) {
	switch {
	case text == "":
	case c.isSensitive(field):
		c.notes = append(c.notes, fmt.Sprintf("%s differs, but is not drift (%s)", field.Path, rule))
	case c.prefix != "":
		c.notes = append(c.notes, c.path[:1].String()+": "+text)
	default:
		c.notes = append(c.notes, text)
	}
}

func (c *comparison) sameProject(id, number string) bool {
	known := c.options.ProjectNumber(id)
	if known == "" {
		c.notes = append(c.notes, fmt.Sprintf("%s was not checked: one side names a project by id and the other by number, which could not be looked up", c.path))
	}
	return known == "" || known == number
}

func (c *comparison) change(field *schema.Field, values normalize.Pair) Change {
	return Change{Values: c.show(field, values), ForcesReplacement: c.forcesReplacement(field, values)}
}

func (c *comparison) forcesReplacement(field *schema.Field, values normalize.Pair) bool {
	if !c.writers().Has(field.Path) { // an old state has it under another name
		return field.ForcesReplacement(values.State, values.Live, c.root.Live)
	}
	return slices.ContainsFunc(c.spellings(field), func(path string) bool {
		return c.writers().ForcesReplacement(path, values.State, values.Live, c.root.Live)
	})
}

// spellings returns the paths at which the code may set a field. A default pool is mostly set up through
// the cluster's own node_config, of which older providers can update less.
func (c *comparison) spellings(field *schema.Field) []string {
	inPool := c.pathOf(field)
	if c.prefix != "" && c.path[0].Key.Text() == defaultPool && strings.HasPrefix(inPool, "node_config.") {
		return []string{field.Path, inPool}
	}
	return []string{field.Path}
}

func (c *comparison) suppress(rule string, field *schema.Field, values normalize.Pair) {
	if c.options.Explain && field.Settable() {
		c.suppressed = append(c.suppressed, Suppression{Values: c.show(field, values), Rule: rule})
	}
}

func sorted(set value.Value) value.Value {
	return value.NewList(slices.CompactFunc(set.Sorted().Items(), value.Equal)...)
}
