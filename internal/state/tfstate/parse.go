package tfstate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// MaxSize is the largest state that Parse reads, in bytes.
const MaxSize = 1 << 30

const pullAdvice = "get the state with `terraform state pull > FILE`"

// Files that a search for states may come across, and that hold none.
var (
	ErrEmpty = errors.New("it is empty, as a backend migration or a failed download leaves a state file: " + pullAdvice)

	ErrBackendPointer = errors.New("it is not a state but the pointer to one, which `terraform init` writes: " +
		"run `driftscan report` without --state in that Terraform folder, or " + pullAdvice)
)

// parser streams a state, so that resources of other types cost no memory.
type parser struct {
	value.Stream
	types   *catalog.Catalog
	state   *State
	seen    map[string]bool // top-level keys
	version value.Value
	scratch []byte
	// unreadable is why a resource could not be understood. It counts once the file has proved to be a state.
	unreadable error
}

// Parse reads a state of format 3 or 4, or the output of `terraform show -json`.
// It keeps the resources of the catalog's types, and counts the others. The caller names the source in errors.
func Parse(types *catalog.Catalog, source string, r io.Reader) (*State, error) {
	return parseInto(&State{Source: source}, types, r)
}

// ParseAll is Parse, but it also fills in Objects.
func ParseAll(types *catalog.Catalog, source string, r io.Reader) (*State, error) {
	return parseInto(&State{Source: source, Objects: map[string]*Object{}}, types, r)
}

func parseInto(state *State, types *catalog.Catalog, r io.Reader) (*State, error) {
	if err := parse(types, state, r); err != nil {
		return nil, err
	}
	return state, nil
}

func parse(types *catalog.Catalog, state *State, r io.Reader) error {
	text := textio.Decode(r, MaxSize)
	const sniffed = 4096
	start, err := text.Peek(sniffed)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if err := recognizeStart(start, len(start) < sniffed); err != nil {
		return err
	}
	p := parser{Stream: value.NewStream(text), types: types, state: state, seen: map[string]bool{}}
	if err := p.Members(p.topLevel); err != nil {
		return cmp.Or(p.recognizeKeys(false), fmt.Errorf("%w: %s", value.Explain(err), pullAdvice))
	}
	if err := p.recognizeKeys(true); err != nil {
		return err
	}
	if !p.AtEnd() {
		return errors.New("more follows its JSON, as when a file is appended to: " + pullAdvice)
	}
	return p.unreadable
}

func (p *parser) topLevel(key string) (err error) {
	switch key {
	case "version":
		p.version, err = p.Value()
	case "lineage":
		err = p.Text(&p.state.Lineage)
	case "terraform_version":
		err = p.Text(&p.state.WrittenBy)
	case "serial":
		err = p.Text(&p.state.Serial)
	case "resources":
		err = p.Items(p.resourceV4)
	case "outputs":
		p.seen["other"] = true
		err = p.outputs()
	case "modules":
		err = p.Items(p.moduleV3)
	case "values":
		err = p.Members(p.shownValues)
	case "backend", "format_version", "planned_values", "resource_changes", "encrypted_data", "encryption_version",
		"driftscan_snapshot", "asset_type", "summary", "provider_schemas", "checks":
		err = p.Skip()
	default:
		p.seen["other"] = true
		return p.Skip()
	}
	p.seen[key] = true
	return err
}

func (p *parser) outputs() (err error) {
	if p.state.Objects == nil {
		return p.Skip()
	}
	p.state.Outputs, err = p.Value()
	return err
}

// object is an instance as it is read, before its resource's type is sure to be known.
type object struct {
	Object
	isDeposed bool
	// naming has the attributes that its id may be read from.
	naming []value.Member
	key    value.Value
}

// wanted reports whether attributes of the type must be kept. JSON tools sort keys, so the type may come last.
func (p *parser) wanted(resourceType string) bool {
	keepsAll := p.state.Objects != nil
	return keepsAll || resourceType == "" || p.types.Find(resourceType) != nil || p.types.Claimant(resourceType) != nil
}

func (p *parser) attributes(o *object, resourceType string, encoding encoding) error {
	if !p.wanted(resourceType) || p.PeekKind() == 'n' {
		return p.Members(func(name string) error {
			if name != "id" {
				return p.Skip()
			}
			id, err := p.Value()
			o.naming = append(o.naming, value.Member{Name: name, Value: id})
			return err
		})
	}
	p.scratch = append(p.scratch[:0], '{')
	err := p.Members(func(name string) error {
		raw, err := p.ReadValue()
		if err != nil {
			return err
		}
		if len(p.scratch) > 1 {
			p.scratch = append(p.scratch, ',')
		}
		p.scratch = value.AppendCompact(append(value.NewString(name).AppendJSON(p.scratch), ':'), raw)
		if p.types.Names(name) {
			v, _ := value.Parse(raw) // what is too deep to parse names nothing
			o.naming = append(o.naming, value.Member{Name: name, Value: v})
		}
		return nil
	})
	o.attributes, o.encoding = bytes.Clone(append(p.scratch, '}')), encoding
	return err
}

func (p *parser) add(o *object, module, mode, resourceType, name string) {
	address := resourceType + "." + name
	if mode == "data" {
		address = "data." + address
	}
	if module != "" {
		address = module + "." + address
	}
	if o.key.IsSet() {
		address += KeySuffix(o.key)
	}
	stored := o.Object
	stored.Type, stored.IsData = resourceType, mode == "data"
	if p.state.Objects != nil && !o.isDeposed {
		p.state.Objects[address] = &stored
	}
	isUnknownMode := mode != "managed" && mode != ""
	switch {
	case mode == "data" || mode == "ephemeral":
	case resourceType == "" || isUnknownMode:
		p.unreadable = errors.New("one of its resources has no type, or a mode that is not known: " + pullAdvice)
	default:
		instance := Instance{Object: &stored, Address: address, State: p.state, Deposed: o.isDeposed}
		p.addManaged(instance, value.NewObject(o.naming...))
	}
}

// addManaged takes the attributes that the instance's id may be read from.
func (p *parser) addManaged(instance Instance, naming value.Value) {
	t, claimant := p.types.Find(instance.Type), p.types.Claimant(instance.Type)
	if claimant != nil && instance.attributes != nil && !instance.Deposed {
		claiming := instance
		claiming.ID, claiming.Claimant = claimant.Identify(naming), claimant
		p.state.Claimants = append(p.state.Claimants, &claiming)
	}
	switch {
	case t != nil && t.HasReader():
		instance.ID = t.Identify(naming)
		p.state.Instances = append(p.state.Instances, &instance)
		if !instance.ID.IsNamed() || instance.attributes == nil {
			p.unreadable = fmt.Errorf("%s has no attributes that name it: %s", instance.Address, pullAdvice)
		}
	case instance.Deposed:
	case t != nil:
		instance.ID = t.Identify(naming)
		instance.ID.Name = cmp.Or(instance.ID.Name, instance.Address)
		p.state.Instances = append(p.state.Instances, &instance)
	default:
		id := strings.Clone(naming.Get("id").Text())
		p.state.Unsupported = append(p.state.Unsupported, Unsupported{instance.Type, instance.Address, id})
	}
}
