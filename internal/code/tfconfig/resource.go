package tfconfig

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// Resource is a resource block, followed by its overrides.
type Resource struct {
	blocks []*hcl.Block
	// of is the type of the instance that it was found for.
	of *catalog.Type
	// installedBy is the user's call of the installed module that has it, or nil.
	installedBy *hcl.Block
}

// Find returns the block at an instance's address, unless it plainly names another resource.
func (c *Config) Find(instance *tfstate.Instance) *Resource {
	calls, address := splitAddress(instance.Address)
	module := c.root
	var installedBy *hcl.Block
	for _, call := range calls {
		caller := module
		module = module.calls[call]
		if module == nil {
			return nil
		}
		if installedBy == nil && module.isInstalled {
			installedBy = caller.Blocks["module."+call][0]
		}
	}
	blocks := module.Blocks[address]
	if len(blocks) == 0 {
		return nil
	}
	argument, name := namingArgument(instance)
	if argument != "" && len(blocks) == 1 {
		written := literalArgument(blocks[0], argument)
		if written != "" && written != name {
			return nil
		}
	}
	return &Resource{blocks: blocks, of: instance.ID.Type, installedBy: installedBy}
}

// namingArgument returns the argument that names a resource, and its value. A grant has none.
func namingArgument(instance *tfstate.Instance) (argument, name string) {
	if instance.ID.Type.IsGrant() {
		return "", ""
	}
	first := instance.ID.Arguments()[0]
	return first.Name, first.Value
}

// splitAddress returns the names of the module calls in an address, and TYPE.NAME.
func splitAddress(address string) (calls []string, block string) {
	block = tfstate.BlockAddress(address)
	for strings.HasPrefix(block, "module.") {
		var call string
		call, block, _ = strings.Cut(strings.TrimPrefix(block, "module."), ".")
		calls = append(calls, call)
	}
	return calls, block
}

// own returns a range of the block, or the call in its place if the block is not in the user's own files.
func (r *Resource) own(where hcl.Range) hcl.Range {
	if r.installedBy != nil {
		return r.installedBy.DefRange
	}
	return where
}

// Range returns where the block starts.
func (r *Resource) Range() hcl.Range { return r.own(r.blocks[0].DefRange) }

// Found is the deepest argument or block on a path that the code has. With none, it is the resource block.
type Found struct {
	Range hcl.Range
	// Missing is how many of the path's last steps the code lacks.
	Missing int
	// Dynamic is set inside a dynamic block, which may have no items. Evaluated is set for an
	// argument that is no constant, and so may be null.
	Dynamic, Evaluated bool
}

// Locate follows a path into the code.
func (r *Resource) Locate(path value.Path) Found {
	path = r.Spelling(path)
	best := Found{Range: r.Range(), Missing: len(path)}
	for _, block := range r.blocks {
		found := locate(block.Body, path)
		if found.Missing < len(path) && found.Missing <= best.Missing {
			best = found
		}
	}
	best.Range = r.own(best.Range)
	return best
}

// Sets reports whether the code has a top-level argument or block.
func (r *Resource) Sets(name string) bool { return r.Locate(value.Path{{Name: name}}).Missing == 0 }

// Spelling returns a path as this code would set it.
func (r *Resource) Spelling(path value.Path) value.Path {
	if short, ok := r.of.ShortPath(path); ok && !r.Sets(path[0].Name) {
		return short
	}
	return path
}

func locate(body hcl.Body, path value.Path) Found {
	step := path[0]
	blocks := blocksNamed(body, step.Name)
	written := argument(body, step.Name)
	endsHere := len(path) == 1 || len(blocks) == 0
	if written != nil && endsHere {
		found := Found{Range: written.NameRange, Evaluated: mayBeNull(written.Expr)}
		entries, _ := hcl.ExprMap(written.Expr)
		for _, entry := range entries {
			if step.Key.Kind() == value.String && constant(entry.Key) == step.Key.Text() {
				found.Range = entry.Key.Range()
			}
		}
		return found
	}
	if len(blocks) == 0 {
		return Found{Missing: len(path)}
	}
	block := pickItem(blocks, step)
	found := Found{Range: block.DefRange, Missing: len(path) - 1}
	if len(path) > 1 {
		inner := locate(block.Body, path[1:])
		if inner.Missing < found.Missing {
			found = inner
		}
	}
	found.Dynamic = found.Dynamic || block.Type == "content"
	return found
}

// blocksNamed returns the blocks of one name, and the content of dynamic ones.
func blocksNamed(body hcl.Body, name string) []*hcl.Block {
	headers := []hcl.BlockHeaderSchema{{Type: name}, {Type: "dynamic", LabelNames: []string{"name"}}}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: headers})
	var blocks []*hcl.Block
	for _, block := range content.Blocks {
		if block.Type == name {
			blocks = append(blocks, block)
		} else if block.Labels[0] == name {
			blocks = append(blocks, blocksNamed(block.Body, "content")...)
		}
	}
	return blocks
}

// pickItem prefers the block that spells the step's key out, and else goes by position.
func pickItem(blocks []*hcl.Block, step value.Step) *hcl.Block {
	for _, block := range blocks {
		arguments, _ := block.Body.JustAttributes()
		for _, found := range arguments {
			if step.Key.Kind() == value.String && resource.Relative(constant(found.Expr)) == step.Key.Text() {
				return block
			}
		}
	}
	return blocks[min(step.Position, len(blocks)-1)]
}

// IgnoresChanges returns the entry of lifecycle.ignore_changes that covers a path, if one does. r may be nil.
func (r *Resource) IgnoresChanges(path value.Path) (Position, bool) {
	if r == nil {
		return Position{}, false
	}
	var list *hcl.Attribute
	for _, block := range r.blocks { // an override replaces the list
		for _, lifecycle := range blocksNamed(block.Body, "lifecycle") {
			found := argument(lifecycle.Body, "ignore_changes")
			if found != nil {
				list = found
			}
		}
	}
	if list == nil {
		return Position{}, false
	}
	if hcl.ExprAsKeyword(list.Expr) == "all" {
		return PositionOf(r.own(list.Range)), true
	}
	entries, _ := hcl.ExprList(list.Expr)
	for _, entry := range entries {
		if covers(entrySteps(entry), r.Spelling(path)) {
			return PositionOf(r.own(entry.Range())), true
		}
	}
	return Position{}, false
}

// entrySteps reads a[0].b["k"], and Terraform 0.11's "a.0.b.k".
func entrySteps(entry hcl.Expression) []string {
	traversal, problems := hcl.RelTraversalForExpr(entry)
	if problems.HasErrors() {
		return strings.FieldsFunc(constant(entry), func(r rune) bool { return strings.ContainsRune(`.[]"`, r) })
	}
	var steps []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			steps = append(steps, step.Name)
		case hcl.TraverseIndex:
			steps = append(steps, text(step.Key))
		}
	}
	return steps
}

func covers(entry []string, path value.Path) bool {
	if len(entry) == 0 || len(path) == 0 || entry[0] != path[0].Name {
		return false
	}
	if len(entry) == 1 {
		return true
	}
	step := path[0]
	isBlockItem := len(path) > 1 && entry[1] == strconv.Itoa(step.Position)
	isKey := step.Key.Exists() && entry[1] == step.Key.Text()
	if !isBlockItem && !isKey {
		return false
	}
	return len(entry) == 2 || covers(entry[2:], path[1:])
}
