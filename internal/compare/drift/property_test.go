package drift_test

import (
	"iter"
	"maps"
	"slices"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/normalize"
	"driftscan/internal/testing/fixture"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

func forEachFixture(t *testing.T, test func(*testing.T, *fixture.Fixture)) {
	for _, resourceType := range fixture.Types(services.All()) {
		t.Run(resourceType.Name, func(t *testing.T) {
			t.Parallel()
			f, err := fixture.Load(resourceType)
			if err != nil {
				t.Fatal(err)
			}
			test(t, f)
		})
	}
}

// apiPart is a value in an API object.
type apiPart struct {
	value.Value
	// path is dotted, and has no list indexes.
	path string
	// replaced returns the whole object with another value here.
	replaced func(value.Value) value.Value
}

// partsOf yields every value in an API object, at any depth.
func partsOf(object value.Value) iter.Seq[apiPart] {
	return func(yield func(apiPart) bool) {
		apiPart{Value: object, replaced: func(v value.Value) value.Value { return v }}.walk(yield)
	}
}

func (s apiPart) walk(yield func(apiPart) bool) bool {
	var inner []apiPart
	for i, m := range s.Members() {
		inner = append(inner, apiPart{m.Value, s.path + "." + m.Name, func(v value.Value) value.Value {
			members := slices.Clone(s.Members())
			members[i].Value = v
			return s.replaced(value.NewObject(members...))
		}})
	}
	for i, item := range s.Items() {
		inner = append(inner, apiPart{item, s.path, func(v value.Value) value.Value {
			items := slices.Clone(s.Items())
			items[i] = v
			return s.replaced(value.NewList(items...))
		}})
	}
	return yield(s) && !slices.ContainsFunc(inner, func(next apiPart) bool { return !next.walk(yield) })
}

// another returns a different scalar of the same form, and nothing for a list or an object.
func another(v value.Value) value.Value {
	switch v.Kind() {
	case value.Bool:
		return value.NewBool(!v.True())
	case value.Number:
		return value.NewInt(int64(v.Float()) + 1)
	case value.String:
		text := v.Text()
		if text != "" && text[0] >= '0' && text[0] <= '9' { // a number or a duration
			return value.NewString("9" + text)
		}
		return value.NewString(v.Text() + "x")
	default:
		return value.Value{}
	}
}

// verdict is a comparison with the provider's reading, for one fixture.
type verdict struct {
	*drift.Result
	// differing has the paths that the fixture says are not read as the provider reads them.
	differing []string
}

func judge(f *fixture.Fixture, stored, live value.Value) verdict {
	result := drift.Compare(f.Type, normalize.Pair{Want: stored, Got: live}, drift.Options{Explain: true})
	return verdict{result, slices.Collect(maps.Keys(f.Differs))}
}

func (v verdict) isExcused(path string) bool {
	return slices.ContainsFunc(v.differing, func(outer string) bool { return value.Within(path, outer) })
}

// accountsFor reports whether there is a finding at an attribute or a block around it, or a named rule hid one.
func (v verdict) accountsFor(path string) bool {
	isFound := func(c drift.Change) bool { return value.Within(path, c.Path.Dotted()) }
	isHidden := func(s drift.Suppression) bool { return value.Within(path, s.Path.Dotted()) && s.Rule != "" }
	return v.isExcused(path) || slices.ContainsFunc(v.Changes, isFound) || slices.ContainsFunc(v.Suppressed, isHidden)
}

func TestChangingAnAPIFieldGivesAFindingAtItsAttribute(t *testing.T) {
	forEachFixture(t, func(t *testing.T, f *fixture.Fixture) {
		proved := map[string]bool{}
		for _, o := range slices.Backward(f.Objects) { // the first is the largest, and so the slowest
			stored, before := f.Stored(o), fixture.Read(f.Type, f.Live(o))
			for s := range partsOf(o.API) {
				changed := another(s.Value)
				if !changed.Exists() || proved[s.path] {
					continue
				}
				live := f.Live(fixture.Object{Name: o.Name, API: s.replaced(changed), Needs: o.Needs})
				found := judge(f, stored, live)
				for _, attribute := range before.Differences(fixture.Read(f.Type, live)) {
					proved[s.path] = true
					field := f.Schema().Find(attribute) // only an older provider has some
					if field != nil && field.Settable() && !found.accountsFor(attribute) {
						t.Errorf("%s%s became %s, with no finding at %s", o.Name, s.path, changed, attribute)
					}
				}
			}
		}
		if len(proved) == 0 && len(f.Coverage().Set) > 0 {
			t.Error("no API field makes a difference")
		}
	})
}

func TestReorderingAnAPIListIsAFindingOnlyWhereOrderCounts(t *testing.T) {
	forEachFixture(t, func(t *testing.T, f *fixture.Fixture) {
		tried := map[string]bool{}
		for _, o := range f.Objects {
			stored, before := f.Stored(o), f.Live(o)
			for s := range partsOf(o.API) {
				if len(s.Items()) < 2 || tried[s.path] {
					continue
				}
				tried[s.path] = true
				items := slices.Clone(s.Items())
				slices.Reverse(items)
				live := f.Live(fixture.Object{Name: o.Name, API: s.replaced(value.NewList(items...)), Needs: o.Needs})
				field := reordered(f.Type.Schema(), before, live)
				if field != nil {
					checkOrder(t, f.Type, field, judge(f, stored, live))
				}
			}
		}
	})
}

func checkOrder(t *testing.T, resourceType *catalog.Type, field *schema.Field, found verdict) {
	t.Helper()
	if !resourceType.IgnoresOrder(field) {
		isInside := func(c drift.Change) bool { return value.Within(c.Path.Dotted(), field.Path) }
		if !found.accountsFor(field.Path) && !slices.ContainsFunc(found.Changes, isInside) {
			t.Errorf("the order of %s counts, but another one is no finding", field.Path)
		}
		return
	}
	for _, change := range found.Changes {
		if !found.isExcused(change.Path.Dotted()) {
			t.Errorf("%s has no order, but another one is a finding at %s", field.Path, change.Path)
		}
	}
}

// reordered returns the settable field that has the same items in another order, or nil.
func reordered(block *schema.Field, before, after value.Value) *schema.Field {
	for _, field := range block.Fields {
		was, is := spelled(before.Get(field.Name)), spelled(after.Get(field.Name))
		if !field.Settable() || len(was) != len(is) || slices.Equal(was, is) {
			continue
		}
		if slices.Equal(slices.Sorted(slices.Values(was)), slices.Sorted(slices.Values(is))) {
			return field
		}
		for i, item := range before.Get(field.Name).Items() {
			inner := reordered(field, item, after.Get(field.Name).Items()[i])
			if inner != nil {
				return inner
			}
		}
	}
	return nil
}

func spelled(list value.Value) []string {
	var items []string
	for _, item := range list.Items() {
		items = append(items, item.String())
	}
	return items
}
