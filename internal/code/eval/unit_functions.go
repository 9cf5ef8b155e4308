package eval

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"driftscan/internal/base/secret"
	"driftscan/internal/code/tfconfig"
)

// functions are Terragrunt's own. Those that run a program or ask a cloud, such as run_cmd, are left unknown.
func (f *unitFile) functions() map[string]function.Function {
	repository := func() string { return tfconfig.Repository(f.folder()) }
	all := map[string]function.Function{
		"get_terragrunt_dir":          pathFunction(f.folder),
		"get_original_terragrunt_dir": pathFunction(func() string { return tfconfig.Absolute(f.Config.Folder) }),
		"get_repo_root":               pathFunction(repository),
		"get_path_from_repo_root":     pathFunction(func() string { return between(repository(), f.folder()) }),
		"get_path_to_repo_root":       pathFunction(func() string { return between(f.folder(), repository()) }),
		"get_parent_terragrunt_dir":   f.ofParent(func(parent string) string { return parent }),
		"path_relative_to_include":    f.ofParent(func(parent string) string { return between(parent, f.folder()) }),
		"path_relative_from_include":  f.ofParent(func(parent string) string { return between(f.folder(), parent) }),
		"find_in_parent_folders":      ofTexts(0, 2, f.findInParentFolders),
		"get_env":                     ofTexts(1, 2, f.getEnv),
		"read_tfvars_file":            ofTexts(1, 1, f.readVarFile),
		"read_terragrunt_config":      defineRaw(1, 2, f.readConfig),
		"mark_as_read":                defineUnary(func(path cty.Value) cty.Value { return path }),

		"get_terraform_commands_that_need_vars": listFunction("apply console destroy import plan push refresh"),
	}
	for name, inner := range f.fileFunctions() {
		if strings.HasPrefix(name, "file") || name == "templatefile" || name == "abspath" {
			all[name] = f.fromOwnFolder(inner)
		}
	}
	return all
}

func pathFunction(path func() string) function.Function {
	return define(func([]cty.Value) (cty.Value, error) { return cty.StringVal(filepath.ToSlash(path())), nil })
}

func listFunction(words string) function.Function {
	return define(func([]cty.Value) (cty.Value, error) {
		var items []cty.Value
		for word := range strings.FieldsSeq(words) {
			items = append(items, cty.StringVal(word))
		}
		return cty.ListVal(items), nil
	})
}

func between(start, end string) string {
	relative, _ := filepath.Rel(start, end) // both are absolute
	return relative
}

// ofTexts makes a function of strings, some of which are optional.
func ofTexts(least, most int, impl func(args []string) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.String},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if len(args) < least || len(args) > most {
				return cty.NilVal, errArgument
			}
			texts := make([]string, len(args))
			for i, arg := range args {
				texts[i] = arg.AsString()
			}
			return impl(texts)
		},
	})
}

// ownPath is for Terraform's functions, whose paths start at the file that calls them even if that is included.
func (f *unitFile) ownPath(name string) string {
	return from(tfconfig.Absolute(filepath.Dir(f.path)), name)
}

func (f *unitFile) fromOwnFolder(inner function.Function) function.Function {
	return defineRaw(1, math.MaxInt, func(args []cty.Value) (cty.Value, error) {
		if name := textOf(args[0]); name != "" && !strings.HasPrefix(name, "~") {
			args = slices.Clone(args)
			args[0] = cty.StringVal(f.ownPath(name)).WithSameMarks(args[0])
		}
		return inner.Call(args)
	})
}

// ofParent makes a function of an included file's folder. With several includes, its argument names one.
func (f *unitFile) ofParent(result func(parent string) string) function.Function {
	return ofTexts(0, 1, func(args []string) (cty.Value, error) {
		parent := f
		switch {
		case len(f.includes) == 1:
			parent = f.includes[0]
		case len(f.includes) > 1 && len(args) == 1 && f.included(args[0]) != nil:
			parent = f.included(args[0])
		case len(f.includes) > 1:
			return cty.NilVal, errArgument
		}
		return cty.StringVal(filepath.ToSlash(result(tfconfig.Absolute(filepath.Dir(parent.path))))), nil
	})
}

func (f *unitFile) findInParentFolders(args []string) (cty.Value, error) {
	name := tfconfig.UnitFile
	if len(args) > 0 && args[0] != "" {
		name = args[0]
	}
	for folder := f.folder(); folder != filepath.Dir(folder) && f.mayRead(filepath.Dir(folder)); {
		folder = filepath.Dir(folder)
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return cty.StringVal(filepath.ToSlash(filepath.Join(folder, name))), nil
		}
	}
	if len(args) == 2 {
		return cty.StringVal(args[1]), nil
	}
	return cty.NilVal, fs.ErrNotExist
}

// getEnv masks whatever the environment gives, since a pull request can name any variable. What looks like a secret
// is not taken at all, so that it cannot reach a path or a backend's address.
func (f *unitFile) getEnv(args []string) (cty.Value, error) {
	text := f.Getenv(args[0])
	switch {
	case text == "" && len(args) == 2:
		return cty.StringVal(args[1]), nil
	case text == "" || secret.Likely(args[0], text):
		return cty.UnknownVal(cty.String), nil
	default:
		return cty.StringVal(text).Mark(likelySensitive), nil
	}
}

func (f *unitFile) readVarFile(args []string) (cty.Value, error) {
	body, err := f.parseUnitFile(f.fromUnit(args[0]))
	switch {
	case errors.Is(err, errOutside):
		return cty.UnknownVal(cty.String), nil
	case err != nil:
		return cty.NilVal, err
	}
	return pureFunctions()["jsonencode"].Call([]cty.Value{f.constants(body)})
}

// configAt returns the file that read_terragrunt_config reads for a name, which may be a unit's folder.
func (f *unitFile) configAt(name string) (*unitFile, error) {
	path := f.fromUnit(name)
	if tfconfig.IsUnit(path) {
		path = filepath.Join(path, tfconfig.UnitFile)
	}
	return f.openUnitFile(path)
}

func (f *unitFile) readConfig(args []cty.Value) (cty.Value, error) {
	if !args[0].IsKnown() {
		return cty.DynamicVal, nil
	}
	other, err := f.configAt(textOf(args[0]))
	switch {
	case errors.Is(err, fs.ErrNotExist) && len(args) == 2:
		return args[1], nil
	case errors.Is(err, errOutside):
		return cty.DynamicVal, nil
	case err != nil:
		return cty.NilVal, err
	}
	return other.exposed([]string{""}), nil
}
