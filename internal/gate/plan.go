package gate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/normalize"
	"driftscan/internal/resource"
	"driftscan/internal/schema"
	"driftscan/internal/textio"
	"driftscan/internal/tfstate"
	"driftscan/internal/value"
)

// Plan is what `terraform show -json` prints of a plan, for the supported types.
type Plan struct {
	changes changeIndex
	// dropped are the resources that the plan's refresh found gone.
	dropped changeIndex
	// code has the expressions of each resource block, by address without keys.
	code map[string]value.Value
}

type plannedChange struct {
	address       string
	id            resource.ID
	actions       []string
	before, after value.Value
	imports       bool
}

// changeIndex has changes by id, or by address where the plan leaves part of the id open.
type changeIndex map[string][]plannedChange

func (index changeIndex) add(c plannedChange) {
	id, name := c.id, c.address
	if id.Project != "" && id.Location != "" && id.Name != "" && (id.Parent != "" || id.Type.Info().Parent == "") {
		name = key(id.Type, id.String())
	}
	index[name] = append(index[name], c)
}

func (index changeIndex) find(r *drift.Resource, wanted func(plannedChange) bool) (plannedChange, bool) {
	for _, c := range slices.Concat(index[key(r.Type, r.ID)], index[r.Address]) {
		if cmp.Or(c.id.Name, r.Key.Name) == r.Key.Name && cmp.Or(c.id.Project, r.Project) == r.Project && wanted(c) {
			return c, true
		}
	}
	return plannedChange{}, false
}

// LoadPlan reads a plan.
func LoadPlan(path string) (*Plan, error) {
	plan := &Plan{changes: changeIndex{}, dropped: changeIndex{}, code: map[string]value.Value{}}
	file, err := textio.Open(path, maxFileSize)
	if err == nil {
		defer file.Close()
		err = plan.read(file)
	}
	if err != nil {
		return nil, fmt.Errorf("plan %s: %w: make it with `terraform plan -out=tfplan && terraform show -json tfplan`", path, err)
	}
	return plan, nil
}

func (p *Plan) read(file io.Reader) error {
	text := textio.Decode(file, maxFileSize)
	if start, _ := text.Peek(2); bytes.Equal(start, []byte("PK")) {
		return errors.New("it is a binary plan")
	}
	stream, isPlan, errored := value.NewStream(text), false, ""
	collect := func(index changeIndex) error {
		return stream.Items(func() error {
			entry, err := stream.Value()
			if t := resource.Type(entry.Get("type").Text()); t.Supported() && entry.Get("mode").Text() == "managed" && entry.Get("deposed").IsEmpty() {
				index.add(newPlannedChange(t, entry))
			}
			return err
		})
	}
	err := stream.Members(func(key string) error {
		switch isPlan = isPlan || key == "planned_values" || key == "resource_changes"; key {
		case "resource_changes":
			return collect(p.changes)
		case "resource_drift":
			return collect(p.dropped)
		case "errored":
			return stream.Text(&errored)
		case "configuration":
			configuration, err := stream.Value()
			p.addCode("", configuration.Get("root_module"))
			return err
		default:
			return stream.Skip()
		}
	})
	switch {
	case err != nil:
		return value.Explain(err)
	case !isPlan:
		return errors.New("it is not the JSON of a plan")
	case errored == "true":
		return errors.New("planning failed, so it cannot be applied")
	default:
		return nil
	}
}

func newPlannedChange(t resource.Type, entry value.Value) plannedChange {
	change := entry.Get("change")
	c := plannedChange{
		address: entry.Get("address").Text(), actions: change.Get("actions").Texts(),
		before: change.Get("before"), after: change.Get("after"), imports: change.Get("importing").IsSet(),
	}
	if c.id = tfstate.Identify(t, c.before); !c.before.IsSet() {
		c.id = tfstate.Identify(t, c.after)
	}
	return c
}

func (p *Plan) addCode(prefix string, module value.Value) {
	for _, block := range module.Get("resources").Items() {
		p.code[prefix+block.Get("address").Text()] = block
	}
	for _, call := range module.Get("module_calls").Members() {
		p.addCode(prefix+"module."+call.Name+".", call.Value.Get("module"))
	}
}

func does(actions ...string) func(plannedChange) bool {
	return func(c plannedChange) bool {
		return slices.ContainsFunc(c.actions, func(action string) bool { return slices.Contains(actions, action) })
	}
}

// Apply marks the missing and unmanaged resources that the plan settles.
func (p *Plan) Apply(report *drift.Report) {
	for _, r := range report.With(drift.Unmanaged) {
		if _, found := p.changes.find(r, func(c plannedChange) bool { return c.imports }); found {
			r.ResolvedByPlan = "imports it"
		}
	}
	for _, r := range report.With(drift.Missing) {
		_, created := p.changes.find(r, does("create"))
		_, removed := p.changes.find(r, does("delete", "forget"))
		_, dropped := p.dropped.find(r, does("delete"))
		// A refresh-only plan drops it too, but then the code still asks for it.
		block := p.code[tfstate.BlockAddress(r.Address)]
		repeated := (block.Get("count_expression").Exists() || block.Get("for_each_expression").Exists()) && len(p.changes) > 0
		switch {
		case created:
			r.ResolvedByPlan = "creates it again"
		case removed || dropped && (!block.Exists() || repeated):
			r.ResolvedByPlan = "drops it from the state"
		}
	}
}

// Review marks the changes that the plan undoes or adopts. inCode says whether --config shows a path to be set.
func (p *Plan) Review(r *drift.Resource, live value.Value, inCode func(value.Path) bool) {
	planned, found := p.changes.find(r, func(c plannedChange) bool { return c.before.IsSet() })
	if !found {
		return
	}
	differences := func(a, b value.Value) func(value.Path) bool {
		changes, _, _ := drift.Compare(r.Type, normalize.Pair{State: a, Live: b}, func(string) string { return "" })
		return func(path value.Path) bool {
			return slices.ContainsFunc(changes, func(c drift.Change) bool { return c.Path.Overlaps(path) })
		}
	}
	rewrites, leavesApart := differences(planned.after, planned.before), differences(planned.after, live)
	expressions := p.code[tfstate.BlockAddress(planned.address)].Get("expressions")
	var outcomes []string
	for i := range r.Changes {
		switch change := &r.Changes[i]; {
		case does("delete", "forget")(planned):
			change.ResolvedByPlan = "replaces or removes the resource"
		case rewrites(change.Path):
			change.ResolvedByPlan = "undoes it"
		case !leavesApart(change.Path) && (enforced(schema.Of(r.Type), expressions, change.Path) || inCode(change.Path)):
			change.ResolvedByPlan = "adopts it"
		}
		outcomes = append(outcomes, r.Changes[i].ResolvedByPlan)
	}
	if !slices.Contains(outcomes, "") {
		r.ResolvedByPlan = strings.Join(slices.Compact(slices.Sorted(slices.Values(outcomes))), " and ")
	}
}

// enforced reports whether the code decides the value at a path. A plan also agrees with the
// cloud where the code leaves a computed attribute out, but that mends nothing.
func enforced(block *schema.Field, expressions value.Value, path value.Path) bool {
	field := block.Find(path[0].Name)
	written := expressions.Get(field.Name)
	if !written.Exists() || len(path) == 1 || written.Kind() != value.List {
		return written.Exists() || !field.Computed
	}
	return slices.ContainsFunc(written.Items(), func(item value.Value) bool { return enforced(field, item, path[1:]) })
}
