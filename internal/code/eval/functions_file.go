package eval

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"driftscan/internal/code/tfconfig"
)

// fileFunctions read only inside the configuration's repository. Any other file's content is unknown.
func (e *Evaluation) fileFunctions() map[string]function.Function {
	all := map[string]function.Function{
		"file":         e.ofFile(func(content string) string { return content }),
		"filebase64":   e.ofFile(inBase64),
		"fileexists":   define(e.fileExists, cty.String),
		"fileset":      define(e.fileSet, cty.String, cty.String),
		"templatefile": define(e.templateFile, cty.String, cty.DynamicPseudoType),
		"templatestring": define(func(args []cty.Value) (cty.Value, error) {
			return e.render(args[0].AsString(), "a template", args[1])
		}, cty.String, cty.DynamicPseudoType),
		"pathexpand": define(expandPath, cty.String),
		"abspath": textChange(func(path string) string {
			absolute, _ := filepath.Abs(e.locate(path)) // only a working folder that is gone fails
			return filepath.ToSlash(absolute)
		}),
	}
	for name, digest := range digests {
		all["file"+name] = e.ofFile(digest)
	}
	return all
}

// expandPath does not know the home folder of whoever runs Terraform.
func expandPath(args []cty.Value) (cty.Value, error) {
	if strings.HasPrefix(args[0].AsString(), "~") {
		return cty.UnknownVal(cty.String), nil
	}
	return args[0], nil
}

// locate returns a path of the code's as seen from the working folder.
func (e *Evaluation) locate(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return e.Config.Locate(path)
}

// mayRead leaves out Git's own folder, in which a CI job keeps its token.
func (e *Evaluation) mayRead(path string) bool {
	if e.readable == nil {
		installed := filepath.Join(e.Config.DataFolder, "modules")
		e.readable = []string{tfconfig.Repository(e.Config.Folder), tfconfig.Resolved(installed)}
	}
	path = e.Config.Files.RealPath(path)
	isOurs := slices.ContainsFunc(e.readable, func(folder string) bool { return tfconfig.IsInside(path, folder) })
	return isOurs && !slices.Contains(strings.Split(filepath.ToSlash(path), "/"), ".git")
}

// read returns a file's bytes as they are, since a hash of them must be Terraform's.
func (e *Evaluation) read(name string) (content string, isKnown bool, err error) {
	path := e.locate(name)
	if strings.HasPrefix(name, "~") || !e.mayRead(path) {
		return "", false, nil
	}
	e.DataFiles[path] = true
	if edited, ok := e.Config.Files.Edited(path); ok {
		return string(edited), true, nil
	}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		err = errArgument
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxTextLength {
		return "", false, err
	}
	raw, err := os.ReadFile(path)
	return string(raw), err == nil, err
}

func (e *Evaluation) ofFile(result func(content string) string) function.Function {
	return define(func(args []cty.Value) (cty.Value, error) {
		content, isKnown, err := e.read(args[0].AsString())
		if !isKnown {
			return cty.UnknownVal(cty.String), err
		}
		text := result(content)
		if !utf8.ValidString(text) {
			return cty.NilVal, errArgument
		}
		return cty.StringVal(text), nil
	}, cty.String)
}

func (e *Evaluation) fileExists(args []cty.Value) (cty.Value, error) {
	path := e.locate(args[0].AsString())
	if strings.HasPrefix(args[0].AsString(), "~") || !e.mayRead(path) {
		return cty.UnknownVal(cty.Bool), nil
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return cty.False, nil
	case err != nil || !info.Mode().IsRegular():
		return cty.NilVal, errArgument
	default:
		return cty.True, nil
	}
}

func (e *Evaluation) fileSet(args []cty.Value) (cty.Value, error) {
	folder := e.locate(args[0].AsString())
	pattern := filepath.ToSlash(filepath.Join(folder, args[1].AsString()))
	base, pattern := doublestar.SplitPattern(pattern)
	if !e.mayRead(base) {
		return cty.UnknownVal(cty.Set(cty.String)), nil
	}
	found, err := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	if err != nil || len(found) == 0 {
		return cty.SetValEmpty(cty.String), err
	}
	names := make([]cty.Value, len(found))
	for i, name := range found {
		relative, _ := filepath.Rel(folder, filepath.Join(base, name)) // both start alike
		names[i] = cty.StringVal(filepath.ToSlash(relative))
	}
	return cty.SetVal(names), nil
}

func (e *Evaluation) templateFile(args []cty.Value) (cty.Value, error) {
	content, isKnown, err := e.read(args[0].AsString())
	if !isKnown {
		return cty.DynamicVal, err
	}
	return e.render(content, e.locate(args[0].AsString()), args[1])
}

func (e *Evaluation) render(text, name string, variables cty.Value) (cty.Value, error) {
	if !isMapping(variables) {
		return cty.NilVal, errArgument
	}
	for name := range variables.AsValueMap() {
		if !hclsyntax.ValidIdentifier(name) {
			return cty.NilVal, errArgument
		}
	}
	if e.templates[text] == nil {
		template, err := tfconfig.ParseTemplate([]byte(text), name, hcl.InitialPos)
		if err != nil {
			return cty.NilVal, err
		}
		e.templates[text] = template
	}
	const roundsEach = 1000 // so that templates that call each other soon end
	e.budget.spend(roundsEach)
	e.budget.roundsInAll -= roundsEach
	if e.budget.isSpent() {
		return cty.DynamicVal, nil
	}
	e.provideFunctions(e.analyze(e.templates[text]).calls)
	context := e.context.NewChild()
	context.Variables = map[string]cty.Value{}
	maps.Copy(context.Variables, variables.AsValueMap())
	result, problems := e.templates[text].Value(context)
	if problems.HasErrors() {
		return cty.NilVal, problems
	}
	return result, nil
}
