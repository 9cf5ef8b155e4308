package tfconfig

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// Resource is a resource block, followed by its overrides.
type Resource struct{ blocks []*hcl.Block }

// Range returns where the block starts.
func (r *Resource) Range() hcl.Range { return r.blocks[0].DefRange }

// Locate returns the deepest argument or block on a path that the code has, and how many of the
// path's steps it covers. With none, that is the resource block.
func (r *Resource) Locate(path value.Path) (hcl.Range, int) {
	best, depth := r.Range(), 0
	for _, spelling := range spellings(path) {
		for _, block := range r.blocks {
			if where, steps := locate(block.Body, spelling); steps > 0 && steps+len(path)-len(spelling) >= depth {
				best, depth = where, steps+len(path)-len(spelling)
			}
		}
	}
	return best, depth
}

// spellings adds the cluster's own node_config, which is how code sets that of its default pool.
func spellings(path value.Path) []value.Path {
	if len(path) > 1 && path[0].Name == "node_pool" && path[0].Key.Text() == "default-pool" && path[1].Name == "node_config" {
		return []value.Path{path, path[1:]}
	}
	return []value.Path{path}
}

func locate(body hcl.Body, path value.Path) (hcl.Range, int) {
	step := path[0]
	if found := argument(body, step.Name); found != nil && (len(path) == 1 || len(blocksNamed(body, step.Name)) == 0) {
		entries, _ := hcl.ExprMap(found.Expr)
		for _, entry := range entries {
			if step.Key.Kind() == value.String && constant(entry.Key) == step.Key.Text() {
				return entry.Key.Range(), len(path)
			}
		}
		return found.NameRange, len(path)
	}
	blocks := blocksNamed(body, step.Name)
	if len(blocks) == 0 {
		return hcl.Range{}, 0
	}
	block := pickItem(blocks, step)
	if len(path) > 1 {
		if where, steps := locate(block.Body, path[1:]); steps > 0 {
			return where, steps + 1
		}
	}
	return block.DefRange, 1
}

// blocksNamed returns the blocks of one name, and the content of dynamic ones.
func blocksNamed(body hcl.Body, name string) []*hcl.Block {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: name}, {Type: "dynamic", LabelNames: []string{"name"}}}})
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

// constant returns the text of an expression that needs no evaluation, or "".
func constant(expression hcl.Expression) string {
	if v, problems := expression.Value(nil); !problems.HasErrors() {
		return text(v)
	}
	return ""
}

func text(v cty.Value) string {
	switch {
	case !v.IsKnown() || v.IsNull():
		return ""
	case v.Type() == cty.String:
		return v.AsString()
	case v.Type() == cty.Number:
		return v.AsBigFloat().Text('f', -1)
	default:
		return ""
	}
}

// IgnoresChanges returns the entry of lifecycle.ignore_changes that covers a path, if one does.
func (r *Resource) IgnoresChanges(path value.Path) (hcl.Range, bool) {
	var list *hcl.Attribute
	for _, block := range r.blocks { // an override replaces the list
		for _, lifecycle := range blocksNamed(block.Body, "lifecycle") {
			if found := argument(lifecycle.Body, "ignore_changes"); found != nil {
				list = found
			}
		}
	}
	if list == nil {
		return hcl.Range{}, false
	}
	if hcl.ExprAsKeyword(list.Expr) == "all" {
		return list.Range, true
	}
	entries, _ := hcl.ExprList(list.Expr)
	for _, entry := range entries {
		if slices.ContainsFunc(spellings(path), func(path value.Path) bool { return covers(entrySteps(entry), path) }) {
			return entry.Range(), true
		}
	}
	return hcl.Range{}, false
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
	return (isBlockItem || step.Key.Exists() && entry[1] == step.Key.Text()) && (len(entry) == 2 || covers(entry[2:], path[1:]))
}
