package eval

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/secret"
	"driftscan/internal/code/tfconfig"
)

// unitFile is one of Terragrunt's files, as one unit reads it. It is a module that declares only locals,
// so that its expressions are evaluated and traced like any others.
type unitFile struct {
	*module
	path string
	body *hclsyntax.Body
	// child is the file that includes it, or else itself. Most paths start at that one's folder.
	child    *unitFile
	includes []*unitFile
	// label and strategy are those of the block that includes it.
	label, strategy string
}

var errOutside = errors.New("it lies outside the repository")

// parseUnitFile also notes the file as one that the unit is read from.
func (e *Evaluation) parseUnitFile(path string) (*hclsyntax.Body, error) {
	if !e.mayRead(path) {
		return nil, fmt.Errorf("%s: %w", path, errOutside)
	}
	e.unitPaths[path] = true
	return e.Config.Files.Assignments(path)
}

func (e *Evaluation) newUnitFile(path string) (*unitFile, error) {
	body, err := e.parseUnitFile(path)
	if err != nil {
		return nil, err
	}
	declared := &tfconfig.Declarations{Locals: map[string]*hclsyntax.Attribute{}}
	for _, block := range tfconfig.BlocksNamed(body, "locals") {
		maps.Copy(declared.Locals, block.Body.Attributes)
	}
	f := &unitFile{module: e.moduleOf(declared, filepath.ToSlash(path)+": "), path: path, body: body}
	f.file, f.child = f, f
	f.context = e.context.NewChild()
	f.context.Functions = f.functions()
	e.unitFiles = append(e.unitFiles, f)
	return f, nil
}

// openUnitFile reads a unit's own file, or one that read_terragrunt_config names, with those that it includes.
func (e *Evaluation) openUnitFile(path string) (*unitFile, error) {
	if known := e.opened[path]; known != nil {
		return known, nil
	}
	f, err := e.newUnitFile(path)
	if err != nil {
		return nil, err
	}
	e.opened[path] = f
	for _, block := range tfconfig.BlocksNamed(f.body, "include") {
		where, name := tfconfig.PositionOf(block.DefRange()), textOf(f.argument(block, "path"))
		if name == "" {
			delete(e.opened, path)
			return nil, fmt.Errorf("%s: the file to include is not in the repository, or its path is not known", where)
		}
		included, err := e.newUnitFile(f.fromUnit(name))
		if err != nil {
			delete(e.opened, path)
			return nil, fmt.Errorf("%s: %w", where, err)
		}
		included.child, included.label = f, labelOf(block)
		included.strategy = textOf(f.argument(block, "merge_strategy"))
		f.includes = append(f.includes, included)
	}
	return f, nil
}

func labelOf(block *hclsyntax.Block) string {
	if len(block.Labels) == 0 {
		return ""
	}
	return block.Labels[0]
}

// argument is null if the block leaves it out.
func (f *unitFile) argument(block *hclsyntax.Block, name string) cty.Value {
	written := block.Body.Attributes[name]
	if written == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return f.valueOf(written)
}

func (f *unitFile) valueOf(written *hclsyntax.Attribute) cty.Value {
	name := fmt.Sprintf("%s at %d", written.Name, written.NameRange.Start.Byte)
	return f.onceAs(name, written.Name, written.NameRange, func() cty.Value { return f.top.bounded(written.Expr) })
}

// folder is what get_terragrunt_dir gives.
func (f *unitFile) folder() string { return tfconfig.Absolute(filepath.Dir(f.child.path)) }

func (f *unitFile) fromUnit(path string) string { return f.Config.Near(from(f.folder(), path)) }

func from(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, filepath.FromSlash(path))
}

// layers returns the files whose settings are merged, the one that wins first.
func (f *unitFile) layers() []*unitFile {
	layers := []*unitFile{f}
	for _, included := range slices.Backward(f.includes) {
		if included.strategy != "no_merge" {
			layers = append(layers, included)
		}
	}
	return layers
}

func (f *unitFile) included(label string) *unitFile {
	for _, included := range f.includes {
		if included.label == label {
			return included
		}
	}
	return nil
}

// unitRoots start the references that Terragrunt has. Any other is a fault, which try may catch.
var unitRoots = []string{"local", "dependency", "feature", "include", "values"}

// member is module.member for the names that Terragrunt has.
func (f *unitFile) member(root, name string, below []string) cty.Value {
	switch {
	case root == "local":
		return f.local(name)
	case root == "dependency":
		return f.child.dependency(name)
	case root == "feature":
		return f.child.feature(name)
	case root == "include" && f.included(name) != nil:
		return f.included(name).exposed(below)
	case root == "include" && f.included("") != nil:
		return f.included("").setting(name)
	default:
		return cty.DynamicVal
	}
}

var exposedSettings = []string{"locals", "inputs", "dependency", "remote_state", "generate", "terraform"}

// exposed returns the file as another sees it, with only the wanted settings, or with all if one is "".
func (f *unitFile) exposed(wanted []string) cty.Value {
	if slices.Contains(wanted, "") {
		wanted = slices.Concat(exposedSettings, slices.Sorted(maps.Keys(f.body.Attributes)))
	}
	return objectOf(wanted, f.setting)
}

func objectOf(names []string, valueOf func(name string) cty.Value) cty.Value {
	members := map[string]cty.Value{}
	for _, name := range names {
		members[name] = valueOf(name)
	}
	return cty.ObjectVal(members)
}

func (f *unitFile) setting(name string) cty.Value {
	return f.once(name, f.body.SrcRange, func() cty.Value {
		switch name {
		case "locals":
			return objectOf(slices.Sorted(maps.Keys(f.declared.Locals)), f.local)
		case "inputs":
			return f.allInputs()
		case "dependency":
			return objectOf(slices.Sorted(maps.Keys(f.labelled(name))), f.child.dependency)
		case "generate":
			return f.generateBlocks()
		case "terraform":
			return cty.ObjectVal(map[string]cty.Value{"source": f.blockArgument(name, "", "source")})
		}
		for _, layer := range f.layers() {
			if written := layer.body.Attributes[name]; written != nil {
				return layer.valueOf(written)
			}
			if blocks := tfconfig.BlocksNamed(layer.body, name); len(blocks) > 0 {
				return layer.blockValue(blocks[0])
			}
		}
		return cty.NullVal(cty.DynamicPseudoType)
	})
}

func (f *unitFile) blockValue(block *hclsyntax.Block) cty.Value {
	names := slices.Sorted(maps.Keys(block.Body.Attributes))
	return objectOf(names, func(name string) cty.Value { return f.argument(block, name) })
}

// labelled returns the labels that the merged files' blocks of a type have.
func (f *unitFile) labelled(blockType string) map[string]bool {
	labels := map[string]bool{}
	for _, layer := range f.layers() {
		for _, block := range tfconfig.BlocksNamed(layer.body, blockType) {
			labels[labelOf(block)] = true
		}
	}
	return labels
}

// blockArgument returns an argument from the first of the merged files that has it in such a block, or null.
func (f *unitFile) blockArgument(blockType, label, name string) cty.Value {
	for _, layer := range f.layers() {
		for _, block := range tfconfig.BlocksNamed(layer.body, blockType) {
			if labelOf(block) == label && block.Body.Attributes[name] != nil {
				return layer.argument(block, name)
			}
		}
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func (f *unitFile) feature(name string) cty.Value {
	if f.Getenv("TG_FEATURE") != "" || !f.labelled("feature")[name] {
		return cty.DynamicVal
	}
	return cty.ObjectVal(map[string]cty.Value{"value": f.blockArgument("feature", name, "default")})
}

// dependency takes outputs only from a state. One that only mock_outputs has is unknown.
func (f *unitFile) dependency(name string) cty.Value {
	argument := func(argument string) cty.Value { return f.blockArgument("dependency", name, argument) }
	path := textOf(argument("config_path"))
	if path == "" || textOf(argument("skip_outputs")) == "true" || textOf(argument("enabled")) == "false" {
		return cty.DynamicVal
	}
	folder := f.fromUnit(path)
	if filepath.Base(folder) == tfconfig.UnitFile {
		folder = filepath.Dir(folder)
	}
	f.dependencies[folder] = true
	if f.Config.Unit == nil || len(f.Config.Unit.Outputs[folder].Members()) == 0 {
		return cty.DynamicVal
	}
	outputs := map[string]cty.Value{}
	for _, mock := range toValue(argument("mock_outputs")).Members() {
		outputs[mock.Name] = cty.DynamicVal
	}
	for _, output := range f.Config.Unit.Outputs[folder].Members() {
		outputs[output.Name] = ToCty(output.Value.Get("value"))
		if output.Value.Get("sensitive").True() || secret.IsArgument(output.Name) {
			outputs[output.Name] = outputs[output.Name].Mark(likelySensitive)
		}
	}
	return cty.ObjectVal(map[string]cty.Value{
		"outputs": cty.ObjectVal(outputs), "inputs": cty.DynamicVal, "config_path": argument("config_path"),
	})
}

// stackValues returns what `terragrunt stack generate` has written for the unit.
func (f *unitFile) stackValues() cty.Value {
	return f.once("values", hcl.Range{Filename: f.path}, func() cty.Value {
		body, err := f.parseUnitFile(f.fromUnit("terragrunt.values.hcl"))
		if err != nil {
			return cty.DynamicVal
		}
		return f.constants(body)
	})
}

func (f *unitFile) constants(body *hclsyntax.Body) cty.Value {
	names := slices.Sorted(maps.Keys(body.Attributes))
	return objectOf(names, func(name string) cty.Value { return f.top.constant(body.Attributes[name].Expr) })
}

// noteBesideInputs notes all that takes values and is no variable: the source, backend, generated files and hooks.
func (f *unitFile) noteBesideInputs() {
	for _, layer := range f.layers() {
		for _, block := range layer.body.Blocks {
			if block.Type != "locals" && block.Type != "feature" {
				layer.top.noteBlock("the "+block.Type+" block in "+filepath.ToSlash(layer.path), block)
			}
		}
		for name, written := range layer.body.Attributes {
			if name != "inputs" || f.Config.LacksCode() {
				f.noteOpaque("the "+name+" in "+filepath.ToSlash(layer.path), layer.top.inputsOf(written.Expr))
			}
		}
	}
}
