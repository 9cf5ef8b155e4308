package eval

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// Terragrunt's extra_arguments, which can give variables beside the inputs.

// extraArguments returns the blocks that count for an apply or a plan. A later file's replaces its namesake.
func (f *unitFile) extraArguments() []cty.Value {
	var labels []string
	byLabel := map[string]cty.Value{}
	for _, layer := range slices.Backward(f.layers()) {
		for _, terraform := range tfconfig.BlocksNamed(layer.body, "terraform") {
			for _, block := range tfconfig.BlocksNamed(terraform.Body, "extra_arguments") {
				if !slices.Contains(labels, labelOf(block)) {
					labels = append(labels, labelOf(block))
				}
				byLabel[labelOf(block)] = layer.blockValue(block)
			}
		}
	}
	var blocks []cty.Value
	for _, label := range labels {
		commands := toValue(byLabel[label]).Get("commands")
		isForApply := slices.Contains(commands.Texts(), "apply") || slices.Contains(commands.Texts(), "plan")
		if isForApply || !commands.IsWhollyKnown() {
			blocks = append(blocks, byLabel[label])
		}
	}
	return blocks
}

// extraSources returns what extra_arguments set in the environment, and what on the command line.
func (f *unitFile) extraSources() (environment, flags []source) {
	for _, block := range f.extraArguments() {
		settings := toValue(block)
		if settings.Get("env_vars").Kind() == value.Unknown {
			environment = append(environment, source{isUnknown: true})
		}
		for _, variable := range settings.Get("env_vars").Members() {
			if name, isVariable := strings.CutPrefix(variable.Name, "TF_VAR_"); isVariable {
				environment = append(environment, source{
					Assignment: Assignment{Name: name, Text: variable.Value.Text()},
					isUnknown:  !variable.Value.IsWhollyKnown(), isExtra: true,
				})
			}
		}
		flags = append(flags, f.flagSources(settings.Get("arguments"))...)
		for _, setting := range []string{"required_var_files", "optional_var_files"} {
			if !settings.Get(setting).IsWhollyKnown() {
				flags = append(flags, source{isUnknown: true})
				continue
			}
			for _, file := range settings.Get(setting).Texts() {
				if _, err := os.Stat(f.varFile(file)); err == nil || setting == "required_var_files" {
					flags = append(flags, f.fileSource(file))
				}
			}
		}
	}
	return environment, flags
}

func (f *unitFile) flagSources(arguments value.Value) (sources []source) {
	if !arguments.IsWhollyKnown() {
		return []source{{isUnknown: true}}
	}
	words := arguments.Texts()
	for i, word := range words {
		flag, text, isJoined := strings.Cut(word, "=")
		if !isJoined && i+1 < len(words) {
			text = words[i+1]
		}
		switch flag {
		case "-var-file", "--var-file":
			sources = append(sources, f.fileSource(text))
		case "-var", "--var":
			assignment, err := ParseAssignment(text)
			sources = append(sources, source{Assignment: assignment, isUnknown: err != nil, isExtra: true})
		}
	}
	return sources
}

func (f *unitFile) varFile(name string) string {
	if filepath.IsAbs(name) {
		return f.Config.Near(name)
	}
	return f.Config.Locate(name)
}

// fileSource is unknown for a file that cannot be read, as when a hook would decrypt it.
func (f *unitFile) fileSource(name string) source {
	path := f.varFile(name)
	if _, err := f.parseUnitFile(path); err != nil {
		f.problem(f.body.SrcRange, "A file of variables in extra_arguments cannot be read")
		return source{isUnknown: true}
	}
	return source{Assignment: Assignment{File: path}, isAutomatic: true}
}
