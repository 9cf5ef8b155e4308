package gate

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

const planAdvice = "make it with `terraform plan -out=tfplan && terraform show -json tfplan`"

// loadPlan reads what `terraform show -json` prints of a plan.
func loadPlan(types *catalog.Catalog, path string) (*Plan, error) {
	file, err := textio.Open(path, maxFileSize)
	var plan *Plan
	if err == nil {
		defer file.Close()
		plan, err = readPlan(types, file)
	}
	switch {
	case isPastLimit(err):
		return nil, fmt.Errorf("plan %s: %w: plan less at once, with -target", path, err)
	case err != nil:
		return nil, fmt.Errorf("plan %s: %w: %s", path, err, planAdvice)
	default:
		plan.path = path
		return plan, nil
	}
}

// isPastLimit tells a file that is too large from one that was made wrongly.
func isPastLimit(err error) bool {
	return errors.As(err, new(textio.TooLarge)) || errors.Is(err, value.ErrValueTooLarge)
}

// planFile is the reading of one plan. It holds one resource's JSON at a time.
type planFile struct {
	value.Stream
	types   *catalog.Catalog
	plan    *Plan
	isPlan  bool
	errored string
}

func readPlan(types *catalog.Catalog, file io.Reader) (*Plan, error) {
	text := textio.Decode(file, maxFileSize)
	if err := recognizeStart(text); err != nil {
		return nil, err
	}
	plan := &Plan{
		changes: newChangeIndex(), dropped: newChangeIndex(), claimants: map[string]plannedChange{},
		code: map[string]value.Value{}, prior: map[catalog.ID]bool{}, refreshOnly: true,
	}
	f := planFile{Stream: value.NewStream(text), types: types, plan: plan}
	err := f.Members(f.member)
	switch {
	case err != nil:
		return nil, value.Explain(err)
	case !f.isPlan:
		return nil, errors.New("it is not the JSON of a plan")
	case !f.AtEnd():
		return nil, errors.New("more follows the plan's JSON")
	case f.errored == "true":
		return nil, errors.New("planning failed, so it cannot be applied")
	}
	plan.useCode(nil)
	return plan, nil
}

// recognizeStart names the files that are often given in place of a plan's JSON.
func recognizeStart(text *bufio.Reader) error {
	const wrapperMark = "[command]"
	start, _ := text.Peek(len(wrapperMark)) // an error comes again when the text is read
	switch {
	case bytes.HasPrefix(start, []byte("PK")):
		return errors.New("it is a binary plan")
	case string(start) == wrapperMark:
		return errors.New("it holds the log of setup-terraform's wrapper, which `terraform_wrapper: false` turns off")
	default:
		return nil
	}
}

func (f *planFile) member(name string) (err error) {
	switch name {
	case "planned_values":
		f.isPlan = true
		return f.SkipValue()
	case "resource_changes":
		f.isPlan = true
		return f.Items(f.resourceChange)
	case "resource_drift":
		return f.Items(f.resourceDrift)
	case "prior_state":
		return f.Members(f.priorState)
	case "variables":
		f.plan.variables, err = f.Value()
		return err
	case "errored":
		return f.Text(&f.errored)
	case "configuration":
		return f.Members(f.configuration)
	default:
		return f.SkipValue()
	}
}

// priorState reads a member of the prior state, or of one of the modules that it nests.
func (f *planFile) priorState(name string) error {
	switch name {
	case "values", "root_module":
		return f.Members(f.priorState)
	case "child_modules":
		return f.Items(func() error { return f.Members(f.priorState) })
	case "resources":
		return f.Items(func() error {
			entry, err := f.entry()
			f.notePrior(entry, entry.Get("values"))
			return err
		})
	default:
		return f.SkipValue()
	}
}

func (f *planFile) notePrior(entry, attributes value.Value) {
	if t := f.types.Find(entry.Get("type").Text()); t != nil && attributes.IsSet() {
		f.plan.prior[indexKey(t.Identify(attributes))] = true
	}
}

// entry reads a resource's change or code. It returns an absent value for one that no finding can be about.
func (f *planFile) entry() (value.Value, error) {
	var members []value.Member
	wanted := true
	err := f.Members(func(name string) error {
		if !wanted {
			return f.SkipValue()
		}
		member, err := f.Value()
		members = append(members, value.Member{Name: name, Value: member})
		switch name {
		case "mode":
			wanted = member.Text() == "managed"
		case "type":
			wanted = f.types.Find(member.Text()) != nil || f.types.Claimant(member.Text()) != nil
		case "deposed":
			wanted = member.IsEmpty()
		}
		return err
	})
	if !wanted {
		return value.Value{}, err
	}
	return value.NewObject(members...), err
}

func (f *planFile) resourceChange() error {
	f.plan.refreshOnly = false
	entry, err := f.entry()
	f.notePrior(entry, entry.At("change.before"))
	name := entry.Get("type").Text()
	t, claimant := f.types.Find(name), f.types.Claimant(name)
	if t != nil {
		f.plan.listed = append(f.plan.listed, newPlannedChange(t.Identify, entry))
	}
	if claimant != nil {
		f.plan.claimants[entry.Get("address").Text()] = newPlannedChange(claimant.Identify, entry)
	}
	return err
}

func (f *planFile) resourceDrift() error {
	entry, err := f.entry()
	f.notePrior(entry, entry.At("change.before"))
	t := f.types.Find(entry.Get("type").Text())
	if t != nil {
		f.plan.dropped.add(newPlannedChange(t.Identify, entry))
	}
	return err
}

func newPlannedChange(identify func(value.Value) catalog.ID, entry value.Value) plannedChange {
	change := entry.Get("change")
	c := plannedChange{
		address: entry.Get("address").Text(), module: entry.Get("module_address").Text(),
		actions: change.Get("actions").Texts(), imports: change.Get("importing").IsSet(),
		before: change.Get("before"), after: change.Get("after"),
	}
	if c.before.IsSet() {
		c.id = identify(c.before)
	} else {
		c.id = identify(c.after)
	}
	return c
}

func (f *planFile) configuration(name string) (err error) {
	switch name {
	case "provider_config":
		f.plan.providers, err = f.Value()
		return err
	case "root_module":
		return f.module("")
	default:
		return f.SkipValue()
	}
}

// module reads the code of the module whose addresses start with prefix.
func (f *planFile) module(prefix string) error {
	block := func() error {
		entry, err := f.entry()
		if entry.Exists() {
			f.plan.code[prefix+entry.Get("address").Text()] = entry
		}
		return err
	}
	call := func(name string) error { return f.moduleCall(prefix + "module." + name + ".") }
	return f.Members(func(name string) error {
		switch name {
		case "resources":
			return f.Items(block)
		case "module_calls":
			return f.Members(call)
		default:
			return f.SkipValue()
		}
	})
}

func (f *planFile) moduleCall(prefix string) error {
	return f.Members(func(name string) error {
		if name == "module" {
			return f.module(prefix)
		}
		return f.SkipValue()
	})
}
