package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// call follows a query through the functions that pass their arguments, or elements of them, on unchanged.
func (t *tracer) call(e *hclsyntax.FunctionCallExpr, q query) {
	if len(e.Args) == 0 {
		return
	}
	first := e.Args[0]
	switch e.Name {
	case "tomap", "tostring", "tonumber", "tobool", "sensitive", "nonsensitive", "trimspace":
		t.follow(first, nil, q)
	case "lower", "upper":
		if found, _ := q.in.attempt(first); !found.IsKnown() {
			t.follow(first, nil, q)
		}
	case "split":
		if len(e.Args) == 2 && len(q.path) == 1 && q.path[0].name() == "0" {
			t.followExcept(e.Args[1], q.inside(), func(Origin) bool { return true }) // only a new element takes note
		}
	case "keys":
		t.newKeyOf(first, q)
	case "setproduct":
		t.newFactor(e, q)
	case "tolist", "toset", "sort", "distinct", "compact", "reverse", "values", "concat", "setunion", "slice":
		t.rearranged(e, q)
	case "flatten":
		t.flattened(e, q)
	case "merge":
		t.merged(e, q)
	case "format":
		t.formatted(e, q)
	case "join":
		t.joined(e, q)
	case "zipmap":
		t.zipped(e, q)
	case "lookup":
		t.lookedUp(e, q)
	case "try", "coalesce", "coalescelist":
		t.firstUsable(e, q)
	case "one", "element":
		t.picked(e, q)
	case "jsondecode", "yamldecode":
		t.decoded(e, q)
	case "read_terragrunt_config":
		t.readConfig(e, q)
	case "get_env":
		t.environment(e, q)
	}
}

// byValue returns the query with its first step by value, since a function has moved the elements.
func byValue(e hclsyntax.Expression, q query) (query, bool) {
	if len(q.path) == 0 || q.path[0].IsNew || q.path[0].ByValue {
		return q, len(q.path) > 0
	}
	result, _ := q.in.attempt(e)
	element, has := child(result, q.path[0])
	return q.inside().below(Step{Value: element, ByValue: true}), has
}

// rearranged tries the last argument first: a list that is added to a fixed one is the one to edit.
func (t *tracer) rearranged(e *hclsyntax.FunctionCallExpr, q query) {
	if e.ExpandFinal {
		t.flattened(e, q)
		return
	}
	if q, ok := byValue(e, q); ok {
		for _, argument := range slices.Backward(e.Args) {
			t.follow(argument, nil, q)
		}
	}
}

func (t *tracer) flattened(e *hclsyntax.FunctionCallExpr, q query) {
	q, ok := byValue(e, q)
	if !ok {
		return
	}
	lists := e.Args[len(e.Args)-1]
	flat := q.in.flatListOf(lists)
	paths := flat.lists
	if !q.path[0].IsNew {
		paths = nil
		for _, i := range q.in.indexed(e, func() []cty.Value { return flat.items }).find(q.path[0].Value) {
			paths = append(paths, flat.holders[i])
		}
	}
	for _, path := range paths {
		t.follow(lists, nil, q.below(path...))
	}
	if q.path[0].IsNew && t.newKey != "" { // it may take a new list too, or a new list of lists
		t.follow(lists, nil, q.below(NewItem()))
		t.follow(lists, nil, q.below(NewItem(), NewItem()))
	}
}

// flatList has the paths to the lists inside a list of lists, the last and deepest first.
type flatList struct {
	lists [][]Step
	// items are those that are no lists, and holders has the path to the list of each.
	items   []cty.Value
	holders [][]Step
}

func (s *scope) flatListOf(expression hclsyntax.Expression) *flatList {
	m, in := s.module, expressionIn{s, expression}
	if m.flatLists[in] == nil {
		lists, _ := s.attempt(expression)
		m.flatLists[in] = new(flatList)
		m.flatLists[in].add(lists, nil)
	}
	return m.flatLists[in]
}

// add reports whether the value is a list.
func (f *flatList) add(list cty.Value, path []Step) bool {
	elements, isKnown := elementsOf(unmarked(list))
	if !isKnown || isMapping(list) {
		return false
	}
	for _, element := range slices.Backward(elements) {
		if !f.add(element.Value, slices.Concat(path, []Step{element})) {
			f.items, f.holders = append(f.items, element.Value), append(f.holders, path)
		}
	}
	f.lists = append(f.lists, path)
	return true
}

// merged follows the maps from the last, which wins, to the first that has the key.
// That one comes first, and then the later ones, to which the key could be added.
func (t *tracer) merged(e *hclsyntax.FunctionCallExpr, q query) {
	if len(q.path) == 0 {
		return
	}
	type argument struct {
		expression hclsyntax.Expression
		value      cty.Value
		query      query
	}
	var arguments []argument
	for i, expression := range e.Args {
		found, _ := q.in.attempt(expression)
		if !e.ExpandFinal || i < len(e.Args)-1 {
			arguments = append(arguments, argument{expression, found, q})
			continue
		}
		elements, _ := elementsOf(found)
		for _, element := range elements {
			arguments = append(arguments, argument{expression, element.Value, q.below(element)})
		}
		if q.path[0].IsNew && t.newKey != "" {
			arguments = slices.Insert(arguments, 0, argument{expression, cty.NilVal, q.below(NewItem())})
		}
	}
	slices.Reverse(arguments)
	winner := slices.IndexFunc(arguments, func(a argument) bool {
		_, has := child(a.value, q.path[0])
		return has
	})
	if winner >= 0 {
		arguments = append([]argument{arguments[winner]}, arguments[:winner]...)
	}
	// What the last argument may override is a default, and the caller's place is the better one.
	_, isLiteral := e.Args[0].(*hclsyntax.ObjectConsExpr)
	if isLiteral && winner > 0 && arguments[0].expression == e.Args[0] {
		arguments = append(arguments[1:], arguments[0])
	}
	for _, a := range arguments {
		t.follow(a.expression, nil, a.query)
	}
}

// zipped follows the value that stands where the query's key does. Of two equal keys, the last wins.
func (t *tracer) zipped(e *hclsyntax.FunctionCallExpr, q query) {
	if len(e.Args) != 2 || len(q.path) == 0 {
		return
	}
	if q.path[0].ByValue || q.path[0].IsNew {
		t.follow(e.Args[1], nil, q)
		return
	}
	index := q.in.indexed(e, func() (items []cty.Value) {
		keys, _ := q.in.attempt(e.Args[0])
		elements, _ := elementsOf(keys)
		for _, key := range elements {
			items = append(items, key.Value)
		}
		return items
	})
	if found := index.find(cty.StringVal(q.path[0].name())); len(found) > 0 {
		t.follow(e.Args[1], nil, q.inside().below(Step{Key: cty.NumberIntVal(int64(slices.Max(found)))}))
	}
}

func (t *tracer) lookedUp(e *hclsyntax.FunctionCallExpr, q query) {
	if len(e.Args) < 2 {
		return
	}
	key, _ := q.in.attempt(e.Args[1])
	if !isSet(key) {
		if len(e.Args) == 2 {
			t.pickedByNew(e.Args[0], e.Args[1], q)
		} else { // as in lookup(var.aliases, name, name)
			t.followExcept(e.Args[2], q, func(Origin) bool { return true })
		}
		return
	}
	t.follow(e.Args[0], nil, q.below(Step{Key: key}))
	entries, _ := q.in.attempt(e.Args[0])
	if _, has := child(entries, Step{Key: key}); !has && len(e.Args) > 2 {
		t.follow(e.Args[2], nil, q)
	}
}

// firstUsable follows each argument up to the one that is used, since giving an earlier one a value does too.
func (t *tracer) firstUsable(e *hclsyntax.FunctionCallExpr, q query) {
	for _, argument := range e.Args {
		found, ok := q.in.attempt(argument)
		// A constant in the place of an argument would leave the rest of them unused.
		isTheArgument := func(origin Origin) bool { return origin.Expr == argument && len(argument.Variables()) > 0 }
		t.followExcept(argument, q, isTheArgument)
		if ok && isUsable(e.Name, found) {
			return
		}
	}
}

func isUsable(function string, argument cty.Value) bool {
	switch function {
	case "coalesce":
		return !isBlank(argument)
	case "coalescelist":
		return lengthOf(argument) > 0
	default:
		return true
	}
}

func (t *tracer) picked(e *hclsyntax.FunctionCallExpr, q query) {
	list, _ := q.in.attempt(e.Args[0])
	elements, _ := elementsOf(list)
	index := 0
	if len(e.Args) > 1 {
		given, _ := q.in.attempt(e.Args[1])
		if !given.IsKnown() {
			t.pickedByNew(e.Args[0], e.Args[1], q)
			return
		}
		index = int(toValue(given).Float())
	}
	if len(elements) > 0 && index >= 0 {
		t.follow(e.Args[0], nil, q.below(elements[index%len(elements)]))
	}
}

// decoded follows a query into a file, as for yamldecode(file("sites.yaml")).
func (t *tracer) decoded(e *hclsyntax.FunctionCallExpr, q query) {
	reading, ok := e.Args[0].(*hclsyntax.FunctionCallExpr)
	if !ok || len(reading.Args) == 0 {
		return
	}
	name, _ := q.in.attempt(reading.Args[0])
	path, file := t.locate(textOf(name)), q.in.module.file
	if file != nil {
		path = t.Config.Near(file.ownPath(textOf(name)))
	}
	if file != nil && reading.Name == "read_tfvars_file" {
		t.varFile(file, textOf(name), q)
	}
	readsFile := reading.Name == "file" || reading.Name == "templatefile"
	if !readsFile || !t.mayRead(path) {
		return
	}
	read := t.Config.Files.Document
	if e.Name == "yamldecode" {
		read = t.Config.Files.YAMLDocument
	}
	if t.documents[path] == nil {
		t.documents[path], _ = read(path) // a template need not be valid before it is filled in
	}
	if t.documents[path] != nil {
		wasConstant := t.isConstant
		t.isConstant, t.decoder = true, e.Name
		t.follow(t.documents[path], nil, q)
		t.isConstant, t.decoder = wasConstant, ""
	}
}
