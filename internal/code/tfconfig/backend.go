package tfconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// Backend returns the kind of the root module's backend, or "", and its arguments. Only literals are known.
func (c *Config) Backend() (kind string, arguments value.Value) {
	block := c.root.Declarations().Backend
	switch {
	case c.Unit != nil && c.Unit.BackendKind != "":
		return c.Unit.BackendKind, c.Unit.completing(block)
	case block == nil:
		return "", value.Value{}
	case len(block.Labels) == 0:
		return block.Type, literals(block.Body)
	default:
		return block.Labels[0], literals(block.Body)
	}
}

// completing returns the arguments of remote_state over those of the module's own backend block, which may be nil.
func (u *Unit) completing(block *hclsyntax.Block) value.Value {
	arguments := value.NewObject()
	if block != nil && slices.Contains(block.Labels, u.BackendKind) && u.BackendArguments.Kind() == value.Object {
		arguments = literals(block.Body)
	}
	for _, argument := range u.BackendArguments.Members() {
		arguments = arguments.With(argument.Name, argument.Value)
	}
	return arguments
}

func literals(body *hclsyntax.Body) value.Value {
	var members []value.Member
	for name, written := range body.Attributes {
		members = append(members, value.Member{Name: name, Value: literal(written.Expr)})
	}
	for _, block := range body.Blocks {
		members = append(members, value.Member{Name: block.Type, Value: literals(block.Body)})
	}
	return value.NewObject(members...)
}

func literal(expression hclsyntax.Expression) value.Value {
	switch e := expression.(type) {
	case *hclsyntax.TupleConsExpr:
		items := make([]value.Value, len(e.Exprs))
		for i, item := range e.Exprs {
			items[i] = literal(item)
		}
		return value.NewList(items...)
	case *hclsyntax.ObjectConsExpr:
		var members []value.Member
		for _, item := range e.Items {
			members = append(members, value.Member{Name: constant(item.KeyExpr), Value: literal(item.ValueExpr)})
		}
		return value.NewObject(members...)
	case *hclsyntax.FunctionCallExpr:
		return value.Unread()
	case *hclsyntax.LiteralValueExpr:
		if e.Val.Type() == cty.Bool {
			return value.NewBool(e.Val.True())
		}
	}
	if len(expression.Variables()) > 0 {
		return value.Unread()
	}
	return value.NewString(constant(expression))
}

// BackendFile is one that -backend-config could name.
type BackendFile struct {
	Path      string
	Arguments value.Value
	// Err says why it cannot be read.
	Err error
	// IsNamedAsOne is set if its path, from the root module's folder, has the word "backend".
	IsNamedAsOne bool
}

var backendFileEndings = []string{".tfbackend", ".hcl", ".conf", ".config", ".cfg", ".tfconf", ".tfvars"}

// PossibleBackendFiles returns the files in and below the root module's folder that have a backend file's ending.
// It passes over the folders of other code, the files of the module's variables, and those with blocks of their own.
func (c *Config) PossibleBackendFiles() []BackendFile {
	isOtherBlock := func(block *hclsyntax.Block) bool { return block.Type != "workspaces" }
	var files []BackendFile
	c.walkOwn(c.Folder, func(path string) {
		if !slices.Contains(backendFileEndings, filepath.Ext(path)) {
			return
		}
		below, _ := filepath.Rel(c.Folder, path) // it was found there
		file := BackendFile{Path: path, IsNamedAsOne: strings.Contains(below, "backend")}
		body, err := c.Files.Assignments(path)
		switch {
		case !file.IsNamedAsOne && isVarFile(path) && c.takes(path):
			return
		case err != nil:
			file.Err = err
		case slices.ContainsFunc(body.Blocks, isOtherBlock):
			return
		default:
			file.Arguments = literals(body)
		}
		files = append(files, file)
	})
	return files
}
