package eval

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// NewFiles returns the files on the disk, in which a folder with a terragrunt.hcl loads as that unit.
func NewFiles(getenv func(string) string) *tfconfig.Files {
	return tfconfig.NewFilesWithUnits(func(folder string, files *tfconfig.Files) (*tfconfig.Unit, error) {
		config := &tfconfig.Config{Folder: folder, Files: files, DataFolder: tfconfig.DataFolder(folder, "")}
		return newEvaluation(Inputs{Config: config, Getenv: getenv}).readUnit()
	})
}

func (e *Evaluation) openUnit() (err error) {
	e.unit, err = e.openUnitFile(filepath.Join(e.Config.Folder, tfconfig.UnitFile))
	return err
}

// readUnit works out what it takes to load a unit's module and to find its state. No state is at hand yet.
func (e *Evaluation) readUnit() (*tfconfig.Unit, error) {
	if err := e.openUnit(); err != nil {
		return nil, err
	}
	f := e.unit
	source, backend := f.blockArgument("terraform", "", "source"), toValue(f.setting("remote_state"))
	unit := &tfconfig.Unit{
		Source: textOf(source), HidesSource: !source.IsKnown(),
		BackendKind: backend.Get("backend").Text(), BackendArguments: backend.Get("config"),
		Outputs: map[string]value.Value{},
	}
	if backend.Kind() != value.Null && unit.BackendKind == "" {
		return nil, fmt.Errorf("%s: the backend of its remote_state could not be worked out", f.path)
	}
	f.addGenerated(unit)
	for _, included := range f.includes {
		unit.Includes = append(unit.Includes, included.path)
	}
	f.extraSources() // these and the inputs tell which files and dependencies it has
	for _, layer := range f.layers() {
		if written := layer.body.Attributes["inputs"]; written != nil {
			layer.valueOf(written)
		}
	}
	unit.Paths, unit.Dependencies = slices.Sorted(maps.Keys(e.unitPaths)), slices.Sorted(maps.Keys(e.dependencies))
	return unit, nil
}

// generateBlocks returns them by label, be they blocks or the attribute of that name.
func (f *unitFile) generateBlocks() cty.Value {
	all := map[string]cty.Value{}
	for _, layer := range slices.Backward(f.layers()) {
		if written := layer.body.Attributes["generate"]; written != nil {
			blocks := unmarked(layer.valueOf(written))
			if !isSet(blocks) || !isMapping(blocks) {
				return cty.DynamicVal
			}
			maps.Copy(all, blocks.AsValueMap())
		}
		for _, block := range tfconfig.BlocksNamed(layer.body, "generate") {
			settings := map[string]cty.Value{}
			maps.Copy(settings, layer.blockValue(block).AsValueMap())
			if contents := block.Body.Attributes["contents"]; contents != nil && f.Config.Unit == nil {
				settings["contents"] = layer.generatedText(contents)
			}
			all[labelOf(block)] = cty.ObjectVal(settings)
		}
	}
	return cty.ObjectVal(all)
}

// generatedText puts a reference to nothing in the place of each part that is unknown or may be secret,
// so that the rest of the code can be read. A backend's place is needed, and is in no finding.
func (f *unitFile) generatedText(contents *hclsyntax.Attribute) cty.Value {
	whole := f.valueOf(contents)
	template, isTemplate := contents.Expr.(*hclsyntax.TemplateExpr)
	isPlain := whole.IsKnown() && !whole.IsMarked()
	if !isTemplate || isPlain {
		return whole
	}
	text := ""
	for _, part := range template.Parts {
		found, line := f.top.evaluate(part), text[strings.LastIndexByte(text, '\n')+1:]
		mayBeSecret := found.IsMarked() && !hasBackend(text)
		switch {
		case found.IsKnown() && !mayBeSecret:
			text += textOf(found)
		case strings.Count(line, `"`)%2 == 1:
			text += "${unknown.value}"
		default:
			text += "unknown.value"
		}
	}
	return cty.StringVal(text)
}

func hasBackend(code string) bool { return strings.Contains(code, `backend "`) }

func (f *unitFile) addGenerated(unit *tfconfig.Unit) {
	blocks := unmarked(f.setting("generate"))
	if !blocks.IsKnown() {
		unit.HidesCode = true
		return
	}
	for _, block := range blocks.Elements() {
		settings := toValue(block)
		name, text := settings.Get("path").Text(), settings.Get("contents").Text()
		extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
		isCode, isVariables := extension == ".tf" || extension == ".tofu", extension == ".tfvars"
		isInFolder, hasItsEnding := filepath.Base(name) == filepath.Clean(name), isCode || isVariables
		isReadByTerraform := isInFolder && hasItsEnding
		mayBeSecret := block.ContainsMarked() && !hasBackend(text)
		switch {
		case settings.Get("disable").True():
		case name != "" && !isReadByTerraform:
		case name == "" || !settings.IsWhollyKnown() || mayBeSecret || !tfconfig.IsValid(name, text):
			unit.HidesCode, unit.HidesVariables = unit.HidesCode || !isVariables, unit.HidesVariables || isVariables
		default:
			unit.Generated = append(unit.Generated, tfconfig.Generated{
				Name: filepath.Base(name), Text: text, Yields: settings.Get("if_exists").Text() == "skip",
			})
		}
	}
}
