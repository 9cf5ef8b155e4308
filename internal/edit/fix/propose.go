package fix

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// proposer lists the edits that might keep one mismatch, with the one that a maintainer would make first.
type proposer struct {
	id catalog.ID
	// root is the schema of instance, and live the values that it is to have.
	root     *schema.Field
	live     value.Value
	instance *eval.Instance
	version  *proof.Version

	proposals []proof.Proposal
	// metInstalled is set if a place in an installed module was passed over.
	metInstalled bool
}

func (p *proposer) whyNone() string {
	if p.metInstalled {
		return "an installed module sets it, and has no input for it"
	}
	return "no edit was found that gives exactly the live value"
}

// holdersOf returns the block item at each step of a mismatch's path but the last.
// A shorthand's path has fewer steps than Within has items.
func holdersOf(m diverge.Mismatch) []normalize.Pair {
	return m.Within[max(len(m.Within)-len(m.Path)+1, 0):]
}

// widen returns the outermost block that one side lacks on the way to a mismatch, or else the mismatch itself.
func widen(m diverge.Mismatch) drift.Difference {
	for i, holder := range holdersOf(m) {
		isOnOneSide := !holder.Want.Exists() || !holder.Got.Exists()
		if isOnOneSide && !m.IsLeftOut {
			return drift.Difference{Path: m.Path[:i+1], Field: &schema.Field{Element: schema.Block}, Pair: holder}
		}
	}
	return m.Difference
}

func (p *proposer) propose(m diverge.Mismatch) {
	d := widen(m)
	d.Field = p.root.Find(d.Path.Dotted())
	inside, rest := p.instance.Enter(d.Path)
	switch {
	case d.Field == nil:
	case len(rest) == 0 && !d.Got.Exists():
		p.removeItem(inside)
	case len(rest) == 0:
	case !p.fieldAt(d.Path, rest).IsBlock() || inside.Body.Attributes[rest[0].Name] != nil:
		p.argument(inside, rest, d)
	default:
		p.addItems(inside, rest, m)
	}
}

// fieldAt returns the field at the first of the steps that are left of a path.
func (p *proposer) fieldAt(path, rest value.Path) *schema.Field {
	return p.root.Find(path[:len(path)-len(rest)+1].Dotted())
}

func (p *proposer) argument(inside *eval.Block, rest value.Path, d drift.Difference) {
	name, steps, want := rest[0].Name, diverge.StepsInside(rest), d.Got
	trace := func(want value.Value, last ...eval.Step) {
		p.addAll(inside.Origins(name, slices.Concat(steps, last), want), d.Field)
	}
	if d.Field.IsBlock() { // which the code gives as a list of objects
		if !d.Want.Exists() {
			steps[len(steps)-1], want = eval.NewItem(), p.arguments(d.Field, d.Got, hclgen.Whole, "")
			if !want.Exists() {
				p.refuse(refusedByProvider)
				return
			}
		}
		trace(want)
		return
	}
	isEntry := d.Field.Shape == schema.Map && rest.Last().Key.Exists()
	if isEntry && !want.Exists() {
		trace(value.Value{})
		return
	}
	if !want.IsSet() {
		want = d.Field.Zero()
	}
	if !isEntry && !d.Field.Computed && value.Equal(want, d.Field.Default) {
		p.leaveOut(inside.Origins(name, steps, value.Value{}), d.Field, want)
	}
	if !isEntry && want.IsEmpty() && len(d.Field.Conflicts) > 0 && d.Field.Shape != schema.Scalar {
		trace(value.NewNull()) // even an empty list conflicts
	}
	gone, come := diverge.ItemsGoneAndCome(d)
	if len(gone)+len(come) > 1 && !d.Want.IsEmpty() {
		p.allItems(inside, name, steps, d)
	}
	switch {
	case len(gone) > 0 && len(come) > 0:
		trace(come[0], eval.Holding(gone[0]))
		trace(value.Value{}, eval.Holding(gone[0]))
	case len(gone) > 0:
		trace(value.Value{}, eval.Holding(gone[0]))
	case len(come) > 0 && !d.Want.IsEmpty():
		trace(come[0], eval.NewItem())
	}
	trace(want)
	if len(come) > 0 && d.Want.IsEmpty() { // an empty list that has a comment in it is not replaced
		trace(come[0], eval.NewItem())
	}
}

// allItems makes the first edit for each item of a list at once, so that a long list takes one proof.
func (p *proposer) allItems(inside *eval.Block, name string, steps []eval.Step, d drift.Difference) {
	gone, come := diverge.ItemsGoneAndCome(d)
	var firsts []proof.Edit
	for i := range max(len(gone), len(come)) {
		item, want := eval.NewItem(), value.Value{}
		if i < len(gone) {
			item = eval.Holding(gone[i])
		}
		if i < len(come) {
			want = come[i]
		}
		firsts = append(firsts, p.firstEdit(func(aside *proposer) {
			aside.addAll(inside.Origins(name, append(steps, item), want), d.Field)
		}))
	}
	p.offer(proof.Join(firsts...))
}

// leaveOut removes a value that is back at its default, but only at its origin: a variable that is used stays so.
func (p *proposer) leaveOut(origins []eval.Origin, field *schema.Field, want value.Value) {
	i := slices.IndexFunc(origins, func(at eval.Origin) bool { return at.Expr != nil || at.Outside != "" })
	if i < 0 {
		return
	}
	at := origins[i]
	isDefault := at.IsDefaultOf != ""
	if isDefault && want.Kind() != value.String {
		return
	}
	if _, isItem := at.Holder.(*hclsyntax.TupleConsExpr); !isItem && !isDefault {
		p.add(at, field)
	}
	if want.IsEmpty() && field.Element == schema.String {
		at.Want = value.NewNull()
		p.add(at, field)
	}
}

func (p *proposer) removeItem(inside *eval.Block) {
	if inside.Written.Type == "dynamic" {
		p.addAll(inside.OriginsOfRemoval(), nil)
	} else if text, ok := p.open(inside.Outer.AsHolder()); ok {
		p.offer(text.removeBlock(inside.Written))
	}
}

// addItems is for a block that the code lacks, or lacks an item of.
func (p *proposer) addItems(inside *eval.Block, rest value.Path, m diverge.Mismatch) {
	full := widen(m).Path
	field, name := p.fieldAt(full, rest), rest[0].Name
	depth := len(full) - len(rest)
	item := m.Got
	holders := holdersOf(m)
	if depth < len(holders) {
		item = holders[depth].Got
	}
	items := []value.Value{item}
	if m.IsLeftOut && !field.Single { // once the code has one item, it must have them all
		items = p.liveAround(m, depth).Get(name).Items()
	}
	whole := p.arguments(field, item, hclgen.Whole, "")
	if !whole.Exists() {
		p.refuse(refusedByProvider)
		return
	}
	for _, block := range slices.Backward(tfconfig.BlocksNamed(inside.Body, name)) {
		if block.Type == "dynamic" {
			key := cmp.Or(p.id.Type.Attribute(field.Path).ItemKey(item), name)
			p.addAll(inside.OriginsOfAddition(block, resource.LastSegment(key), whole), nil)
			if field.Single {
				return
			}
		}
	}
	text, ok := p.open(inside.AsHolder())
	if !ok {
		return
	}
	// What is computed is better left out, unless it is what differs.
	for _, extent := range []hclgen.Extent{hclgen.Uncomputed, hclgen.Whole} {
		var blocks []value.Value
		for _, item := range items {
			blocks = append(blocks, p.arguments(field, item, extent, m.Path.Dotted()))
		}
		if slices.ContainsFunc(blocks, value.Value.IsZero) {
			p.refuse(refusedByProvider)
			return
		}
		p.offer(text.addBlocks(inside.Body, field, blocks, referrer{p.id, inside.AsHolder()}))
	}
}

// liveAround returns the live item that holds the block at a depth of a mismatch's path.
func (p *proposer) liveAround(m diverge.Mismatch, depth int) value.Value {
	at := len(m.Within) - len(m.Path) + depth
	if at < 0 {
		return p.live
	}
	return m.Within[at].Got
}

// arguments returns what code must say of a live item, or nothing if the provider would refuse any such block.
// always is the dotted path of a field that is not to be left out.
func (p *proposer) arguments(block *schema.Field, item value.Value, extent hclgen.Extent, always string) value.Value {
	chooser := hclgen.Chooser{Type: p.id.Type, Schema: p.root, Extent: extent, Always: always}
	return chooser.Arguments(block, item)
}
