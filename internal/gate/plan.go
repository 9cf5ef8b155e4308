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
	"driftscan/internal/terraform/schema"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/textio"
	"driftscan/internal/value"
)

// Plan is what `terraform show -json` prints of a plan, for the supported types.
type Plan struct {
	changes changeIndex
	// dropped are the resources that the plan's refresh found gone.
	dropped changeIndex
	// natAddresses has the changes to google_compute_router_nat_address resources, by address.
	natAddresses map[string]plannedChange
	// code has the resource blocks, by address without keys.
	code map[string]plannedBlock
	// refreshOnly is a guess: such a plan has no resource changes at all.
	refreshOnly bool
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
	plan := &Plan{changes: changeIndex{}, dropped: changeIndex{}, natAddresses: map[string]plannedChange{}, code: map[string]plannedBlock{}, refreshOnly: true}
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
	root := new(plannedModule)
	collect := func(index changeIndex, planned bool) error {
		return stream.Items(func() error {
			entry, err := stream.Value()
			p.refreshOnly = p.refreshOnly && !planned
			switch t := resource.Type(entry.Get("type").Text()); {
			case entry.Get("mode").Text() != "managed" || !entry.Get("deposed").IsEmpty():
			case t.Supported():
				index.add(newPlannedChange(t, entry))
			case t == tfstate.NATAddressType && planned:
				p.natAddresses[entry.Get("address").Text()] = newPlannedChange(resource.NAT, entry)
			}
			return err
		})
	}
	err := stream.Members(func(key string) error {
		switch isPlan = isPlan || key == "planned_values" || key == "resource_changes"; key {
		case "resource_changes":
			return collect(p.changes, true)
		case "resource_drift":
			return collect(p.dropped, false)
		case "variables":
			var err error
			root.inputs, err = stream.Value()
			return err
		case "errored":
			return stream.Text(&errored)
		case "configuration":
			configuration, err := stream.Value()
			p.addCode("", configuration.Get("root_module"), root)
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

func (p *Plan) addCode(prefix string, code value.Value, module *plannedModule) {
	module.variables = code.Get("variables")
	for _, block := range code.Get("resources").Items() {
		p.code[prefix+block.Get("address").Text()] = plannedBlock{block, module}
	}
	for _, call := range code.Get("module_calls").Members() {
		p.addCode(prefix+"module."+call.Name+".", call.Value.Get("module"), &plannedModule{inputs: call.Value.Get("expressions"), caller: module})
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
		count := block.At("count_expression.constant_value")
		unwanted := !block.Exists() || !p.refreshOnly && strings.Contains(r.Address, "[") || count.IsSet() && count.IsEmpty()
		switch {
		case created:
			r.ResolvedByPlan = "creates it again"
		case removed || dropped && unwanted:
			r.ResolvedByPlan = "drops it from the state"
		}
	}
}

// Review marks the changes that the plan undoes or adopts. block is the resource's code under --config, or nil.
func (p *Plan) Review(r *drift.Resource, live value.Value, block *tfconfig.Resource) {
	own, _ := p.changes.find(r, func(c plannedChange) bool { return c.before.IsSet() })
	var outcomes []string
	for i, change := range r.Changes {
		planned := own
		if change.SetBy != "" {
			planned = p.natAddresses[change.SetBy]
		}
		if planned.before.IsSet() {
			r.Changes[i].ResolvedByPlan = p.resolution(planned, r, change.Values, live, block)
		}
		outcomes = append(outcomes, r.Changes[i].ResolvedByPlan)
	}
	if !slices.Contains(outcomes, "") {
		r.ResolvedByPlan = strings.Join(slices.Compact(slices.Sorted(slices.Values(outcomes))), " and ")
	}
}

func (p *Plan) resolution(planned plannedChange, r *drift.Resource, change drift.Values, live value.Value, block *tfconfig.Resource) string {
	code, path := p.code[tfstate.BlockAddress(planned.address)], change.Path
	if short, ok := tfconfig.DefaultPoolPath(path); ok && code.At("expressions.node_config").Exists() {
		pool := live.Get("node_pool").Filter(func(pool value.Value) bool { return value.Equal(pool.Get("name"), change.Path[0].Key) })
		path, live = short, live.With("node_config", pool.At("node_config"))
	}
	differsAfter := func(other value.Value) bool {
		changes, _, _ := drift.Compare(r.Type, normalize.Pair{State: planned.after, Live: other}, func(string) string { return "" })
		return slices.ContainsFunc(changes, func(c drift.Change) bool { return c.Path.Overlaps(path) })
	}
	dynamic := block != nil && block.Locate(change.Path).Dynamic
	switch {
	case does("delete", "forget")(planned):
		return "replaces or removes the resource"
	case differsAfter(planned.before):
		return "undoes it"
	case !differsAfter(live) && code.says(schema.Of(r.Type), path, r.WholeBlock(change).Live, dynamic):
		return "adopts it"
	default:
		return ""
	}
}
