package tfconfig

import (
	"errors"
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
}

var backendFileEndings = []string{".tfbackend", ".hcl", ".conf", ".config", ".cfg", ".tfconf", ".tfvars"}

// BackendFiles returns the files in and below the root module's folder that hold only arguments, with one of the
// given names among them. It passes over the folders of other code, and the files of the module's variables.
func (c *Config) BackendFiles(names []string) []BackendFile {
	var files []BackendFile
	c.walkOwn(c.Folder, func(path string) {
		if !slices.Contains(backendFileEndings, filepath.Ext(path)) {
			return
		}
		body, err := c.Files.Assignments(path)
		if err != nil || len(body.Blocks) > 0 {
			return
		}
		below, _ := filepath.Rel(c.Folder, path) // it was found there
		setsVariables := isVarFile(path) && c.takes(path) && !strings.Contains(below, "backend")
		isSet := func(name string) bool { return body.Attributes[name] != nil }
		if slices.ContainsFunc(names, isSet) && !setsVariables {
			files = append(files, BackendFile{path, literals(body)})
		}
	})
	return files
}

// BrokenBackendFile is named as a backend file, but says nothing that can be read.
type BrokenBackendFile struct {
	Path string
	Err  error
}

// ErrNoArguments is the fault of an empty backend file.
var ErrNoArguments = errors.New("it sets nothing")

// BrokenBackendFiles returns those in and below the root module's folder. Each may stand for an environment.
func (c *Config) BrokenBackendFiles() []BrokenBackendFile {
	var files []BrokenBackendFile
	c.walkOwn(c.Folder, func(path string) {
		below, _ := filepath.Rel(c.Folder, path) // it was found there
		mayBeOne := slices.Contains(backendFileEndings, filepath.Ext(path)) && strings.Contains(below, "backend")
		if !mayBeOne {
			return
		}
		body, err := c.Files.Assignments(path)
		if err == nil && len(body.Attributes)+len(body.Blocks) == 0 {
			err = ErrNoArguments
		}
		if err != nil {
			files = append(files, BrokenBackendFile{path, err})
		}
	})
	return files
}
