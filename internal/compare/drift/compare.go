package drift

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// comparison walks the schema over one resource's state and live values, and fills in its result.
type comparison struct {
	*Result
	projects normalize.Projects
	// isOfCode is set if the wanted values are the code's.
	isOfCode bool
	// planned is set if the provider's plan decides what is drift.
	planned *plannedChanges

	// path leads to what is being compared, and within has the items on the way.
	path   value.Path
	within []normalize.Pair
	scope

	// unread says why an attribute that should have been compared could not be.
	unread string
	// tooNew has the live settings that the state's provider lacks.
	tooNew []string
}

// scope is the resource whose rules apply: the one compared, or one that it holds inline.
type scope struct {
	rulesOf *catalog.Type
	// prefix is that of the schema paths inside it.
	prefix   string
	resource normalize.Pair
}

func (s scope) pathOf(field *schema.Field) string { return field.Path[len(s.prefix):] }

// Compare holds two values in a type's schema shape against each other.
func Compare(t *catalog.Type, values normalize.Pair, options Options) *Result {
	c := comparison{Result: &Result{ID: catalog.ID{Type: t}, options: options, Stored: values.Want}}
	c.run(values)
	return c.Result
}

// Imported returns the result that an unmanaged resource would have, were its live values in a state.
func (r *Result) Imported(values value.Value, writer *schema.Field) *Result {
	c := comparison{Result: &Result{ID: r.ID, Stored: values, Writers: schema.Writers{writer}}}
	c.run(normalize.Pair{Want: values, Got: values})
	return c.Result
}

// CompareOther holds two other values of the result's resource against each other, with no ignore rule applied.
func (r *Result) CompareOther(values normalize.Pair) []Change {
	c := comparison{Result: &Result{ID: r.ID, Stored: values.Want, providerSchema: r.providerSchema}}
	c.run(values)
	return c.Changes
}

// CompareCode holds what code asks for against one side of the result, with the options of that comparison.
func (r *Result) CompareCode(values normalize.Pair) *Result {
	c := comparison{Result: r.blank(), isOfCode: true}
	c.options.Explain = false
	if r.ReadBy == ByProvider { // its plan has applied the provider's rules
		c.planned = &plannedChanges{all: true}
	}
	c.compare(values)
	return c.Result
}

// blank returns a result with the same options, with nothing found yet.
func (r *Result) blank() *Result {
	return &Result{
		ID: r.ID, Values: r.Values, Stored: r.Stored, Block: r.Block, Writers: r.Writers,
		MarkedSensitive: r.MarkedSensitive, providerSchema: r.providerSchema, options: r.options, subject: r.subject,
	}
}

func (c *comparison) run(values normalize.Pair) {
	t := c.ID.Type
	if t.Prepare != nil {
		values = t.Prepare(values)
	}
	c.compare(values)

	whollySensitive := slices.Contains(c.MarkedSensitive, "")
	if t.Notes != nil && !whollySensitive {
		for _, text := range t.Notes(values) {
			c.AddNote(text)
		}
	}
	if len(c.tooNew) > 0 {
		c.AddNote("set live, but the state's provider is too old to hold it: " + strings.Join(c.tooNew, ", "))
	}
	c.findRegrouped()
	switch {
	case len(c.Changes) > 0:
		c.Status = Changed
	case c.unread != "":
		c.Status, c.Reason = Unknown, c.unread
	default:
		c.Status = InSync
	}
}

func (c *comparison) compare(values normalize.Pair) {
	c.Values, c.scope = values, scope{rulesOf: c.ID.Type, resource: values}
	c.projects.Numbers = c.options.Numbers
	c.item(c.Schema(), values)
}

func (c *comparison) attribute(field *schema.Field) *catalog.Attribute {
	return c.ID.Type.Attribute(field.Path)
}

// item compares the fields of one item of a block, which either side may lack.
func (c *comparison) item(block *schema.Field, item normalize.Pair) {
	c.within = append(c.within, item)
	familiar := 0
	for _, field := range block.Fields {
		values := normalize.Pair{Want: item.Want.Get(field.Name), Got: item.Got.Get(field.Name)}
		if values.Want.Exists() {
			familiar++
		}
		isOfOtherProviders := c.attribute(field).Retired != "" && !values.Want.Exists()
		isCompared := field.Settable() || c.attribute(field).Compared
		if !isOfOtherProviders && isCompared {
			c.path = append(c.path, value.Step{Name: field.Name})
			c.field(field, values)
			c.path = c.path[:len(c.path)-1]
		}
	}
	c.within = c.within[:len(c.within)-1]
	if familiar == len(item.Want.Members()) {
		return
	}
	for _, m := range item.Want.Members() {
		if !block.Has(m.Name) && m.Name != "timeouts" {
			c.noteUnfamiliar(block, m)
		}
	}
}

func (c *comparison) noteUnfamiliar(block *schema.Field, attribute value.Member) {
	c.path = append(c.path, value.Step{Name: attribute.Name})
	_, isCovered := c.Block.IgnoresChanges(c.path)
	c.Unfamiliar = append(c.Unfamiliar, Unfamiliar{
		Path:    strings.Clone(value.Below(block.Path, attribute.Name)),
		Matters: !attribute.Value.IsEmpty() && !isCovered && c.ignoreRule() == "",
	})
	c.path = c.path[:len(c.path)-1]
}

// parent returns the item whose field is being compared.
func (c *comparison) parent() normalize.Pair { return c.within[len(c.within)-1] }

func (c *comparison) field(field *schema.Field, values normalize.Pair) {
	switch {
	case values.Want.Kind() == value.Unknown:
	case values.Got.Kind() == value.Unknown:
		c.notRead(values)
	case !values.Want.Exists() && c.parent().Want.Exists():
		if field.Chosen(values.Got) {
			c.tooNew = append(c.tooNew, c.path.String())
		}
	case field.IsBlock() && field.Single:
		c.singleBlock(field, normalize.Pair{Want: values.Want.First(), Got: values.Got.First()})
	case field.IsBlock():
		c.repeatedBlock(field, values)
	case !value.Equal(values.Want, values.Got):
		c.unequal(field, values)
	}
}

// unequal compares an attribute whose two sides are not spelled alike.
func (c *comparison) unequal(field *schema.Field, values normalize.Pair) {
	entriesOf := c.attribute(field).Entries
	switch {
	case entriesOf != nil:
		c.entries(field, normalize.Pair{Want: entriesOf(values.Want), Got: entriesOf(values.Got)})
	case field.Shape == schema.Map:
		c.entries(field, values)
	case c.ID.Type.IgnoresOrder(field) && value.Equal(sorted(values.Want), sorted(values.Got)):
	case field.Shape == schema.Set:
		c.differs(field, normalize.Pair{Want: sorted(values.Want), Got: sorted(values.Got)})
	default:
		c.differs(field, values)
	}
}

func (c *comparison) entries(field *schema.Field, maps normalize.Pair) {
	state, live := byName(maps.Want), byName(maps.Got)
	for _, key := range value.Names(maps.Want, maps.Got) {
		if state[key].Kind() != value.Unknown && !value.Equal(state[key], live[key]) {
			c.setKey(value.NewString(key))
			c.differs(field, normalize.Pair{Want: state[key], Got: live[key]})
		}
	}
}

func byName(object value.Value) map[string]value.Value {
	members := make(map[string]value.Value, len(object.Members()))
	for _, m := range object.Members() {
		members[m.Name] = m.Value
	}
	return members
}

func (c *comparison) setKey(key value.Value) { c.path[len(c.path)-1].Key = key }

func (c *comparison) notRead(values normalize.Pair) {
	doubt := values.Got.Doubt()
	isEmptyOnBothSides := doubt == value.Omitted && values.Want.IsEmpty()
	expected := doubt == value.NeverRead || isEmptyOnBothSides
	if expected || c.ignoreRule() != "" {
		return
	}
	if doubt == value.Failed {
		c.unread = values.Got.WhyUnknown()
	}
	c.noteHere("was not checked: " + values.Got.WhyUnknown())
}

func (c *comparison) noteHere(text string) {
	c.Notes = append(c.Notes, Note{Path: slices.Clone(c.path), Text: text})
}

// singleBlock makes one finding of a block that came or went, unless only one value in it did.
func (c *comparison) singleBlock(field *schema.Field, item normalize.Pair) {
	if !item.Want.Exists() && !item.Got.Exists() {
		return
	}
	c.setKey(value.NewInt(0))
	changesBefore, excusedBefore := len(c.Changes), len(c.Excused)
	c.item(field, item)
	if item.Want.Exists() && item.Got.Exists() {
		return
	}
	inside, noneExcused := c.Changes[changesBefore:], len(c.Excused) == excusedBefore
	// A secret stays a finding of its own, so that a report can name it.
	hasSecret := slices.ContainsFunc(inside, func(change Change) bool { return c.Secrecy().Withholds(change.Field) })
	switch {
	case len(inside) == 0 && noneExcused && c.attribute(field).Switch:
		c.differs(field, item)
	case len(inside) > 1 && noneExcused && !hasSecret:
		c.Changes = append(c.Changes[:changesBefore], c.change(field, item))
	case len(inside) > 0 && c.blockForcesReplacement(field):
		for i := range inside {
			inside[i].ForcesReplacement = true
		}
	}
}

// findRegrouped notes the single blocks that hold an added or removed item.
func (c *comparison) findRegrouped() {
	for _, change := range c.Changes {
		if len(change.Path) == 1 || !change.Field.IsBlock() || change.Field.Single {
			continue
		}
		block := c.Around(change, len(change.Path)-1)
		known := len(c.regrouped) > 0 && c.regrouped[len(c.regrouped)-1].Path.String() == block.Path.String()
		if block.Field.Single && !known {
			c.regrouped = append(c.regrouped, block)
		}
	}
}
