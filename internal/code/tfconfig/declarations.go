package tfconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Declarations is a module's code with its override files merged in. Code in JSON has the native syntax's form.
type Declarations struct {
	// Resources has resources as TYPE.NAME and data sources as data.TYPE.NAME. Providers are NAME or NAME.ALIAS.
	Resources, Providers            map[string]*hclsyntax.Block
	Variables, Outputs, Calls       map[string]*hclsyntax.Block
	Locals                          map[string]*hclsyntax.Attribute
	Moved, Removed, Imports, Checks []*hclsyntax.Block
	// Others has the blocks that take values and leave nothing in a state: ephemeral resources and actions.
	Others []*hclsyntax.Block
	// Backend is the backend block or the cloud block, or nil.
	Backend *hclsyntax.Block
}

// Declarations returns what the module declares. The caller must not change it.
func (m *Module) Declarations() *Declarations { return m.declarations() }

func declare(bodies []hcl.Body) *Declarations {
	d := &Declarations{
		Resources: map[string]*hclsyntax.Block{},
		Providers: map[string]*hclsyntax.Block{},
		Variables: map[string]*hclsyntax.Block{},
		Outputs:   map[string]*hclsyntax.Block{},
		Calls:     map[string]*hclsyntax.Block{},
		Locals:    map[string]*hclsyntax.Attribute{},
	}
	for _, body := range bodies {
		for _, block := range nativeBlocks(body) {
			d.add(block)
		}
	}
	return d
}

func (d *Declarations) add(block *hclsyntax.Block) {
	name := strings.Join(block.Labels, ".")
	merge := func(into map[string]*hclsyntax.Block, name string) { into[name] = overridden(into[name], block) }
	switch block.Type {
	case "resource":
		merge(d.Resources, name)
	case "data":
		merge(d.Resources, "data."+name)
	case "provider":
		alias := block.Body.Attributes["alias"]
		if alias != nil {
			name += "." + constant(alias.Expr)
		}
		merge(d.Providers, name)
	case "variable":
		merge(d.Variables, name)
	case "output":
		merge(d.Outputs, name)
	case "module":
		merge(d.Calls, name)
	case "locals":
		maps.Copy(d.Locals, block.Body.Attributes)
	case "moved":
		d.Moved = append(d.Moved, block)
	case "check":
		d.Checks = append(d.Checks, block)
	case "removed":
		d.Removed = append(d.Removed, block)
	case "import":
		d.Imports = append(d.Imports, block)
	case "ephemeral", "action":
		d.Others = append(d.Others, block)
	case "terraform":
		for _, inner := range block.Body.Blocks {
			if inner.Type == "backend" || inner.Type == "cloud" {
				d.Backend = inner
			}
		}
	}
}

// overridden merges as Terraform does: an argument replaces its namesake, and a block all those of its name.
// Only lifecycle is merged argument by argument.
func overridden(original, override *hclsyntax.Block) *hclsyntax.Block {
	if original == nil {
		return override
	}
	merged, body := *original, *original.Body
	merged.Body = &body
	body.Attributes = maps.Clone(body.Attributes)
	maps.Copy(body.Attributes, override.Body.Attributes)
	body.Blocks = slices.DeleteFunc(slices.Clone(body.Blocks), func(block *hclsyntax.Block) bool {
		return len(BlocksNamed(override.Body, NameOf(block))) > 0
	})
	for _, block := range override.Body.Blocks {
		earlier := BlocksNamed(original.Body, "lifecycle")
		if block.Type == "lifecycle" && len(earlier) > 0 {
			block = overridden(earlier[0], block)
		}
		body.Blocks = append(body.Blocks, block)
	}
	return &merged
}

// NameOf returns a nested block's type, or that of the blocks which a dynamic one makes.
func NameOf(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// BlocksNamed returns a body's blocks of one name, static and dynamic.
func BlocksNamed(body *hclsyntax.Body, name string) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, block := range body.Blocks {
		if NameOf(block) == name {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// Unquoted returns the expression that a string holds, where JSON and Terraform 0.11 write a type or an address so.
func Unquoted(expression hclsyntax.Expression) hclsyntax.Expression {
	quoted := constant(expression)
	if quoted == "" {
		return expression
	}
	if inner, err := ParseExpression([]byte(quoted), expression.Range().Filename); err == nil {
		return inner
	}
	return expression
}

// Assignments returns what a file of variables' values sets.
func (f *Files) Assignments(path string) (*hclsyntax.Body, error) {
	body, err := f.body(path)
	if err != nil {
		return nil, err
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		return native, nil
	}
	document, err := f.Document(path)
	if err != nil {
		return nil, err
	}
	return bodyOf(document, nil), nil
}
