package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/schema"
)

// proposeEntries offers an entry in each family whose fixed arguments are the stray's, the shortest entry first.
func (g *adopting) proposeEntries(p *proposer) {
	code := p.version.Stack(g.stack)
	var doubted []proof.Edit
	for _, family := range g.familiesIn(code) {
		least, all := g.argumentsForEntry(family)
		fuller := family.Solve(all, g.key())
		for _, growth := range family.Solve(least, g.key()) {
			for _, entry := range entriesFor(growth, fuller) {
				edit := g.entryEdit(p, growth, entry)
				if len(edit) > 0 && g.breaks(p.version, edit, shapeOf(family, growth, entry)) {
					doubted = append(doubted, edit)
				} else {
					p.offer(edit)
				}
			}
		}
	}
	for _, edit := range doubted {
		p.offer(edit)
	}
}

// familiesIn returns those that the stray may join. Of two with the same cost, one that is in use comes first, and
// then the one that is more its own, as with the roles of one member against the grants of all.
func (g *adopting) familiesIn(code *eval.Evaluation) []*eval.Family {
	var families []*eval.Family
	fixed := map[*eval.Family]int{}
	for _, family := range code.Families(g.ID.Type.Name) {
		fits := g.byProvider != nil && len(g.byProvider.Ignored) == 0 // one instance can have no ignore_changes
		if g.byProvider == nil {
			compared := g.against(family.Supposed, code).Code
			fits, fixed[family] = len(compared.Mismatches) == 0, compared.Known
		}
		if fits && !g.isBarred[tfstate.BlockAddress(family.Supposed.Address)] {
			families = append(families, family)
		}
	}
	slices.SortStableFunc(families, func(a, b *eval.Family) int {
		return cmp.Or(a.Cost()-b.Cost(), min(b.Size, 1)-min(a.Size, 1), fixed[b]-fixed[a])
	})
	return families
}

// isOwnChoice reports whether a value that the cloud could have chosen is not what it chose for all the others
// that left it the choice.
func isOwnChoice(family *eval.Family, field *schema.Field, v value.Value) bool {
	if !field.Computed || family.Size == 0 {
		return false
	}
	chosen := family.ChosenByTheCloud(field.Name)
	if field.IsBlock() {
		return !slices.ContainsFunc(chosen, func(other value.Value) bool { return !other.IsEmpty() })
	}
	if len(chosen) == 0 {
		return true
	}
	isOther := func(other value.Value) bool { return !value.Equal(other, chosen[0]) }
	return isOther(v) && !slices.ContainsFunc(chosen, isOther)
}

// key is for an entry whose key is only a label.
func (g *adopting) key() string {
	if g.ID.Type.IsGrant() {
		return g.name
	}
	name, _, _ := strings.Cut(resource.LastSegment(g.ID.Name), "@")
	return name
}

// argumentsForEntry returns those that name the stray or were found to be needed, and all that could be set.
// Neither has a secret.
func (g *adopting) argumentsForEntry(family *eval.Family) (least, all value.Value) {
	t, live := g.ID.Type, g.Attributes()
	chooser := hclgen.Chooser{Type: t, Schema: g.root}
	var said value.Value
	if g.byProvider != nil {
		said = g.byProvider.Arguments
	} else {
		said = chooser.Arguments(g.root, live)
	}
	least, all = value.NewObject(), value.NewObject()
	for _, field := range g.root.Fields {
		v := live.Get(field.Name)
		if field.IsBlock() || said.Get(field.Name).Exists() {
			v = said.Get(field.Name)
		}
		if !field.Settable() || !v.IsSet() || g.Secrecy().Holds(field, field.Name, v) {
			continue
		}
		all = all.With(field.Name, v)
		isNaming := t.IsInID(field.Name) || slices.Contains(t.Identity.Reads, field.Name)
		providerNeedsIt := g.byProvider != nil && !field.Computed
		isNeededIfSaid := providerNeedsIt || isOwnChoice(family, field, v)
		isNeeded := isNeededIfSaid && said.Get(field.Name).Exists()
		isRequired := field.Required && !field.IsBlock()
		if isNaming || isNeeded || isRequired {
			least = least.With(field.Name, v)
		} else if needed := g.onlyNeeded(field, v); needed.Exists() {
			least = least.With(field.Name, needed)
		}
	}
	return least, all
}

// onlyNeeded returns the parts of a value that an earlier proof found to be needed, or nothing.
func (g *adopting) onlyNeeded(field *schema.Field, v value.Value) value.Value {
	switch {
	case slices.Contains(g.needed, field.Path):
		return v
	case !field.IsBlock() || len(v.Items()) != 1:
		return value.Value{}
	}
	var members []value.Member
	for _, inner := range field.Fields {
		if needed := g.onlyNeeded(inner, v.First().Get(inner.Name)); needed.IsSet() {
			members = append(members, value.Member{Name: inner.Name, Value: needed})
		}
	}
	if len(members) == 0 {
		return value.Value{}
	}
	return value.NewList(value.NewObject(members...))
}

// entriesFor returns the solved entry as it is, then with the keys that all its neighbours have, then with all.
func entriesFor(growth eval.Growth, fuller []eval.Growth) []value.Value {
	least, full := growth.Want, growth.Want
	isSame := func(other eval.Growth) bool {
		isAlike := other.Want.Kind() == least.Kind()
		return isAlike && other.Holder == growth.Holder && other.Key == growth.Key && other.Expr == growth.Expr
	}
	if i := slices.IndexFunc(fuller, isSame); i >= 0 {
		full = fuller[i].Want
	}
	if !addsElement(growth) {
		return []value.Value{least, full}
	}
	neighbours := neighboursOf(growth)
	isObject := least.Kind() == value.Object
	isAmongObjects := slices.ContainsFunc(neighbours, func(neighbour []element) bool { return neighbour != nil })
	switch {
	case least.Kind() == value.String && isAmongLists(growth), len(neighbours) > 0 && isObject != isAmongObjects:
		return nil
	case isAmongObjects:
		return withSharedKeys(least, full, neighbours)
	default:
		return []value.Value{least, full}
	}
}

// addsElement reports whether a family grows by an entry or a module call, and not by another value.
func addsElement(growth eval.Growth) bool { return growth.IsNewElement || growth.Calls != nil }

// withSharedKeys returns ever fuller objects. Of the keys that all neighbours have, the second gets those that
// were solved for, the third has the others empty, and the fourth has them as the last neighbour does.
func withSharedKeys(least, full value.Value, neighbours [][]element) []value.Value {
	solved, emptied, copied := least, least, least
	for _, e := range neighbours[len(neighbours)-1] {
		lacksIt := func(neighbour []element) bool { return positionOf(neighbour, e.name) < 0 }
		if least.Get(e.name).Exists() || slices.ContainsFunc(neighbours, lacksIt) {
			continue
		}
		own := full.Get(e.name)
		if own.Exists() {
			solved = withMember(solved, e.name, own)
			emptied, copied = withMember(emptied, e.name, own), withMember(copied, e.name, own)
		} else {
			emptied, copied = withMember(emptied, e.name, emptyLike(e.value)), withMember(copied, e.name, asWritten)
		}
	}
	for _, member := range emptied.Members() {
		if !full.Get(member.Name).Exists() {
			full = withMember(full, member.Name, member.Value)
		}
	}
	return []value.Value{least, solved, emptied, copied, full}
}

func isAmongLists(growth eval.Growth) bool {
	return slices.ContainsFunc(elementsOf(growth.Holder), func(e element) bool {
		_, isList := e.value.(*hclsyntax.TupleConsExpr)
		return isList
	})
}

// asWritten stands in an entry for what its model has under the same key.
var asWritten = eval.Unevaluated

// withMember is With for a new key, which may have dots in it.
func withMember(object value.Value, name string, v value.Value) value.Value {
	return value.NewObject(append(slices.Clone(object.Members()), value.Member{Name: name, Value: v})...)
}

func emptyLike(written hclsyntax.Expression) value.Value {
	switch written.(type) {
	case *hclsyntax.TupleConsExpr:
		return value.NewList()
	case *hclsyntax.ObjectConsExpr:
		return value.NewObject()
	default:
		return asWritten
	}
}

// neighboursOf returns the attributes of each entry or call beside the new one. An entry that is no object has nil.
// One that is a reference or a function's result is left out, since it might be either.
func neighboursOf(growth eval.Growth) [][]element {
	var neighbours [][]element
	for _, call := range growth.Calls {
		isShared := func(e element) bool { return slices.Contains(growth.Shared, e.name) }
		neighbours = append(neighbours, append([]element{}, slices.DeleteFunc(elementsOf(call.Body), isShared)...))
	}
	if growth.Calls != nil {
		return neighbours
	}
	for _, e := range elementsOf(growth.Holder) {
		if _, isObject := e.value.(*hclsyntax.ObjectConsExpr); isObject {
			neighbours = append(neighbours, append([]element{}, elementsOf(e.value)...))
		} else if eval.Constant(e.value).Text() != "" {
			neighbours = append(neighbours, nil)
		}
	}
	return neighbours
}

func (g *adopting) entryEdit(p *proposer, growth eval.Growth, entry value.Value) proof.Edit {
	if !addsElement(growth) {
		growth.Want = entry
		return p.firstEdit(func(aside *proposer) { aside.add(growth.Origin, nil) })
	}
	text, ok := p.open(growth.Origin)
	switch {
	case !ok:
		return nil
	case growth.Calls != nil:
		return text.addCall(growth, entry, g.key())
	default:
		return text.addEntry(growth.Origin, entry)
	}
}

// shapeOf is the same for entries that set the same keys in one place.
func shapeOf(family *eval.Family, growth eval.Growth, entry value.Value) string {
	if growth.IsNewElement {
		growth.Key = ""
	}
	return fmt.Sprint(growth.Key, family.Supposed.Address, growth.Position(), entry.Kind(), value.Names(entry))
}

// breaks tries the first entry of each shape. If the code requires a key that this one lacks, the others are tried
// last, since finding many broken edits in one proof is slow.
func (g *adopting) breaks(version *proof.Version, edit proof.Edit, shape string) bool {
	shape = fmt.Sprint(g.stack, shape)
	if _, isKnown := g.isBroken[shape]; !isKnown {
		tried := version.Trying(edit, g.stack)
		g.isBroken[shape] = tried == nil || len(tried.Problems) > len(version.Stack(g.stack).Problems)
	}
	return g.isBroken[shape]
}
