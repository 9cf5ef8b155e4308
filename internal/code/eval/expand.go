package eval

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/types/secrecy"
)

// expansion has the instances of a resource or a module block. Its zero value is not known.
type expansion struct {
	isKnown bool
	// by is "count", "for_each" or "".
	by      string
	repeats []repeat
}

type repeat struct {
	// suffix ends the instance's address, such as ["web"].
	suffix string
	key    string
	scope  *scope
}

func (m *module) expand(block *hclsyntax.Block) expansion {
	count := block.Body.Attributes["count"]
	if count != nil {
		return m.expandCount(count.Expr)
	}
	forEach := block.Body.Attributes["for_each"]
	if forEach != nil {
		return m.expandForEach(forEach.Expr)
	}
	if !m.admits(1, block.DefRange()) {
		return expansion{}
	}
	for _, lifecycle := range tfconfig.BlocksNamed(block.Body, "lifecycle") {
		enabled := lifecycle.Body.Attributes["enabled"]
		if enabled != nil { // OpenTofu's
			isOn := toValue(m.top.evaluate(enabled.Expr))
			if !isOn.True() {
				return expansion{isKnown: isOn.IsSet()}
			}
		}
	}
	return expansion{isKnown: true, repeats: []repeat{{scope: m.top}}}
}

func (m *module) admits(instances int, where hcl.Range) bool {
	if m.budget.admits(instances) {
		return true
	}
	if !m.budget.hasRefused {
		m.problem(where, "The code has more than the limit of %d instances", maxInstances)
	}
	m.budget.hasRefused = true
	return false
}

func (m *module) expandCount(expression hclsyntax.Expression) expansion {
	count, err := convert.Convert(unmarked(m.top.evaluate(expression)), cty.Number)
	if err != nil || !isSet(count) {
		return expansion{}
	}
	instances, _ := count.AsBigFloat().Int64()
	if instances < 0 || !m.admits(int(min(instances, maxInstances+1)), expression.Range()) {
		return expansion{}
	}
	found := expansion{isKnown: true, by: "count"}
	for i := range instances {
		index := cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(i)})
		suffix := "[" + strconv.FormatInt(i, 10) + "]"
		found.repeats = append(found.repeats, repeat{suffix: suffix, scope: m.top.bind("count", index, boundElement{})})
	}
	return found
}

// expandForEach takes a list for a set, since a set in a state reads as a list.
func (m *module) expandForEach(expression hclsyntax.Expression) expansion {
	collection, marks := m.top.evaluate(expression).Unmark()
	elements, isKnown := elementsOf(collection)
	mayShowSecret := m.unit != nil && len(marks) > 0 // an address is never masked, and get_env can give a key
	if !isKnown || mayShowSecret || !m.admits(len(elements), expression.Range()) {
		return expansion{}
	}
	found := expansion{isKnown: true, by: "for_each"}
	for _, element := range elements {
		if !isMapping(collection) {
			element.Key = unmarked(element.Value)
		}
		if !isSet(element.Key) || element.Key.Type() != cty.String {
			return expansion{}
		}
		scope := m.top.bindPair("each", expression, element, nil)
		found.repeats = append(found.repeats, repeat{suffixOf(element.Key), element.Key.AsString(), scope})
	}
	return found
}

// elementsOf returns a collection's elements, unless it is none or their number is not known.
func elementsOf(collection cty.Value) (elements []Step, isKnown bool) {
	isSetType := collection.Type().IsSetType()
	if !isSet(collection) || !collection.CanIterateElements() {
		return nil, false
	}
	if isSetType && !collection.IsWhollyKnown() { // its unknown elements may turn out equal
		return nil, false
	}
	for key, element := range collection.Elements() {
		elements = append(elements, Step{Key: key, Value: element, ByValue: isSetType})
	}
	return elements, true
}

// collect returns the value of a block from those of its instances.
func (x expansion) collect(valueOf func(i int) cty.Value) cty.Value {
	byIndex, byKey := make([]cty.Value, len(x.repeats)), map[string]cty.Value{}
	for i, repeat := range x.repeats {
		byIndex[i] = valueOf(i)
		byKey[repeat.key] = byIndex[i]
	}
	switch {
	case x.by == "count":
		return cty.TupleVal(byIndex)
	case x.by == "for_each":
		return cty.ObjectVal(byKey)
	case len(byIndex) == 0:
		return cty.NullVal(cty.DynamicPseudoType)
	default:
		return byIndex[0]
	}
}

// item is one nested block, written out or made by a dynamic block.
type item struct {
	// block is the static or the dynamic block.
	block *hclsyntax.Block
	body  *hclsyntax.Body
	scope *scope
}

// items returns the nested blocks of one name, unless their number is not known.
func (s *scope) items(body *hclsyntax.Body, name string) (items []item, isKnown bool) {
	for _, block := range tfconfig.BlocksNamed(body, name) {
		if block.Type != "dynamic" {
			items = append(items, item{block, block.Body, s})
			continue
		}
		forEach, content, isValid := partsOfDynamic(block)
		if !isValid {
			return nil, false
		}
		collection, marks := s.evaluate(forEach).Unmark()
		elements, isKnown := elementsOf(collection)
		if !isKnown || !s.module.admits(len(elements), forEach.Range()) {
			return nil, false
		}
		for _, element := range elements {
			withIterator := s.bindPair(iteratorOf(block), forEach, element, marks)
			items = append(items, item{block, content, withIterator})
		}
	}
	return items, true
}

func partsOfDynamic(block *hclsyntax.Block) (forEach hclsyntax.Expression, content *hclsyntax.Body, isValid bool) {
	written, contents := block.Body.Attributes["for_each"], tfconfig.BlocksNamed(block.Body, "content")
	if len(block.Labels) != 1 || written == nil || len(contents) == 0 {
		return nil, nil, false
	}
	return written.Expr, contents[0].Body, true
}

func iteratorOf(dynamic *hclsyntax.Block) string {
	iterator := dynamic.Body.Attributes["iterator"]
	if iterator != nil {
		return addressIn(iterator.Expr)
	}
	return dynamic.Labels[0]
}

var (
	metaArguments = []string{"count", "for_each", "depends_on", "provider"}
	metaBlocks    = []string{"lifecycle", "provisioner", "connection", "timeouts"}
)

// argumentsOf evaluates an instance's block. marked has the dotted paths that are sensitive.
func (s *scope) argumentsOf(address string, block *hclsyntax.Block) (arguments value.Value, marked []string) {
	defer s.module.workOn(address)()
	arguments = s.arguments(block.Body, "", &marked)
	return arguments, marked
}

// arguments evaluates a body. prefix starts its dotted paths, and those that are sensitive are added to marked.
func (s *scope) arguments(body *hclsyntax.Body, prefix string, marked *[]string) value.Value {
	members := make([]value.Member, 0, len(body.Attributes)+len(body.Blocks))
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if prefix == "" && slices.Contains(metaArguments, name) {
			continue
		}
		done := s.module.workOn(s.module.subject + "." + prefix + name)
		result := s.bounded(body.Attributes[name].Expr)
		done()
		if result.ContainsMarked() {
			*marked = append(*marked, prefix+name)
		}
		if s.hasSensitiveKey(body.Attributes[name].Expr, result) {
			*marked = append(*marked, prefix+name+"."+secrecy.Keys)
		}
		members = append(members, value.Member{Name: name, Value: toValue(result)})
	}
	seen := map[string]bool{}
	for _, block := range body.Blocks {
		name := tfconfig.NameOf(block)
		isMeta := prefix == "" && slices.Contains(metaBlocks, name)
		if seen[name] || isMeta {
			continue
		}
		seen[name] = true
		items, isKnown := s.items(body, name)
		if isKnown && len(items) == 0 { // a dynamic block with no items is left out, which `= []` is not
			continue
		}
		values := make([]value.Value, len(items))
		for i, item := range items {
			values[i] = item.scope.arguments(item.body, prefix+name+".", marked)
		}
		list := value.NewList(values...)
		if !isKnown {
			list = Unevaluated
			s.noteItems(body, name)
		}
		members = append(members, value.Member{Name: name, Value: list})
	}
	return value.NewObject(members...)
}
