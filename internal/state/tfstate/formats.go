package tfstate

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
)

func (p *parser) resourceV4() error {
	var module, mode, resourceType, name, provider string
	var objects []*object
	err := p.Members(func(key string) error {
		switch key {
		case "module":
			return p.Text(&module)
		case "mode":
			return p.Text(&mode)
		case "type":
			return p.Text(&resourceType)
		case "name":
			return p.Text(&name)
		case "provider":
			v, err := p.Value()
			provider = v.Text()
			p.noteProvider(v)
			return err
		case "instances":
			return p.Items(func() error {
				o := new(object)
				objects = append(objects, o)
				return p.Members(func(key string) error { return p.instanceV4(o, resourceType, key) })
			})
		default:
			return p.Skip()
		}
	})
	for _, o := range objects {
		o.Provider = provider
		p.add(o, module, mode, resourceType, name)
	}
	return err
}

func (p *parser) noteProvider(address value.Value) {
	p.state.ByTofu = p.state.ByTofu || strings.Contains(address.Text(), "opentofu.org/")
}

func (p *parser) instanceV4(o *object, resourceType, key string) error {
	switch key {
	case "attributes":
		return p.attributes(o, resourceType, nested)
	case "attributes_flat":
		return p.attributes(o, resourceType, flat)
	case "schema_version", "private":
		return p.provenance(o, key)
	case "index_key", "status", "deposed", "sensitive_attributes":
	default:
		return p.Skip()
	}
	v, err := p.Value()
	switch key {
	case "index_key":
		o.key = v
	case "status":
		o.Tainted = v.Text() == "tainted"
	case "deposed":
		o.isDeposed = !v.IsEmpty()
	default:
		for _, steps := range v.Items() {
			var names []string
			for _, step := range steps.Items() {
				if step.Get("type").Text() == "get_attr" {
					names = append(names, step.Get("value").Text())
				}
			}
			o.markSensitive(strings.Join(names, "."))
		}
	}
	return err
}

// markSensitive drops indexes and keys: once items move, the secret may be in any of them.
func (o *object) markSensitive(path string) {
	if !slices.Contains(o.Sensitive, path) {
		o.Sensitive = append(o.Sensitive, strings.Clone(path))
	}
}

func (p *parser) moduleV3() error {
	type entry struct {
		key     string
		objects []*object
	}
	var module []string
	var entries []entry
	err := p.Members(func(key string) error {
		switch key {
		case "path":
			path, err := p.Value()
			for _, name := range path.Texts()[min(1, len(path.Items())):] { // the first is "root"
				module = append(module, "module."+name)
			}
			return err
		case "resources":
			return p.Members(func(key string) error {
				objects, err := p.resourceV3(key)
				entries = append(entries, entry{key, objects})
				return err
			})
		default:
			return p.Skip()
		}
	})
	for _, e := range entries {
		parts := strings.Split(e.key, ".")
		if parts[0] == "data" || len(parts) < 2 {
			continue
		}
		for _, o := range e.objects {
			if len(parts) > 2 {
				o.key, _ = value.ParseNumber(parts[2])
			}
			p.add(o, strings.Join(module, "."), "managed", parts[0], parts[1])
		}
	}
	return err
}

func (p *parser) resourceV3(key string) (objects []*object, err error) {
	resourceType, _, _ := strings.Cut(key, ".")
	read := func(deposed bool) error {
		if p.PeekKind() == 'n' {
			return p.Skip()
		}
		o := &object{isDeposed: deposed}
		objects = append(objects, o)
		return p.Members(func(key string) error { return p.instanceV3(o, resourceType, key) })
	}
	err = p.Members(func(key string) error {
		switch key {
		case "primary":
			return read(false)
		case "deposed":
			return p.Items(func() error { return read(true) })
		default:
			return p.Skip()
		}
	})
	return objects, err
}

func (p *parser) instanceV3(o *object, resourceType, key string) error {
	switch key {
	case "id":
		id, err := p.Value()
		o.naming = append(o.naming, value.Member{Name: "id", Value: id})
		return err
	case "attributes":
		return p.attributes(o, resourceType, flat)
	case "meta":
		return p.provenance(o, key)
	case "tainted":
		tainted, err := p.Value()
		o.Tainted = tainted.True()
		return err
	default:
		return p.Skip()
	}
}

func (p *parser) shownValues(key string) error {
	if key == "root_module" {
		return p.shownModule()
	}
	return p.Skip()
}

type shownResource struct {
	object
	mode, resourceType, name string
}

// shownModule builds addresses from their parts, since Terraform 0.12 printed them without module or index.
func (p *parser) shownModule() error {
	var module string
	var resources []*shownResource
	err := p.Members(func(key string) error {
		switch key {
		case "address":
			return p.Text(&module)
		case "child_modules":
			return p.Items(p.shownModule)
		case "resources":
			return p.Items(func() error {
				r := new(shownResource)
				resources = append(resources, r)
				return p.Members(func(key string) error { return p.shownMember(r, key) })
			})
		default:
			return p.Skip()
		}
	})
	for _, r := range resources {
		p.add(&r.object, module, r.mode, r.resourceType, r.name)
	}
	return err
}

func (p *parser) shownMember(r *shownResource, key string) error {
	if key == "schema_version" {
		return p.provenance(&r.object, key)
	}
	if key == "values" {
		return p.attributes(&r.object, r.resourceType, shown)
	}
	v, err := p.Value()
	switch key {
	case "mode":
		r.mode = v.Text()
	case "type":
		r.resourceType = v.Text()
	case "name":
		r.name = v.Text()
	case "provider_name":
		r.Provider = v.Text()
		p.noteProvider(v)
	case "index":
		r.key = v
	case "tainted":
		r.Tainted = v.True()
	case "deposed_key":
		r.isDeposed = !v.IsEmpty()
	case "sensitive_values":
		r.markShownSensitive("", v)
	}
	return err
}

func (o *object) markShownSensitive(path string, marks value.Value) {
	if marks.True() {
		o.markSensitive(strings.TrimPrefix(path, "."))
	}
	for _, item := range marks.Items() {
		o.markShownSensitive(path, item)
	}
	for _, m := range marks.Members() {
		o.markShownSensitive(path+"."+m.Name, m.Value)
	}
}
