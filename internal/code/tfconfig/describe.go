package tfconfig

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Setting is the named thing in the code that a place lies in.
type Setting struct {
	// Name is as a sentence would have it, such as "the input timeout of module.lb".
	Name string
	// Resource is TYPE.NAME, if the place is in a resource block.
	Resource string
}

// SettingAt says what a place in the configuration's code, or in a file of variables, belongs to.
func (c *Config) SettingAt(place Position) Setting {
	path := filepath.FromSlash(place.File)
	body, err := c.Files.body(path)
	if err != nil {
		return Setting{Name: "the code"}
	}
	extension := filepath.Ext(strings.TrimSuffix(path, ".json"))
	if native, isNative := body.(*hclsyntax.Body); isNative && c.Unit != nil && extension == ".hcl" {
		return unitSettingAt(native, place.Line)
	}
	if extension != ".tf" && extension != ".tofu" {
		values, _ := c.Files.Assignments(path) // it has just been read
		name := argumentOn(values, place.Line)
		if name != "" {
			return Setting{Name: "the variable " + name}
		}
		return Setting{Name: "the file of variables"}
	}
	for _, block := range nativeBlocks(body) {
		if hasLine(hcl.RangeOver(block.DefRange(), block.Body.SrcRange), place.Line) {
			return settingIn(block, argumentOn(block.Body, place.Line))
		}
	}
	return Setting{Name: "the code"}
}

func unitSettingAt(body *hclsyntax.Body, line int) Setting {
	for _, block := range body.Blocks {
		if hasLine(block.Range(), line) {
			return settingIn(block, argumentOn(block.Body, line))
		}
	}
	if inputs := body.Attributes["inputs"]; inputs != nil {
		entries, _ := hcl.ExprMap(inputs.Expr) // a call of merge has none
		for _, entry := range entries {
			if hasLine(entry.Value.Range(), line) && hcl.ExprAsKeyword(entry.Key) != "" {
				return Setting{Name: "the input " + hcl.ExprAsKeyword(entry.Key)}
			}
		}
	}
	return Setting{Name: "the inputs"}
}

func settingIn(block *hclsyntax.Block, argument string) Setting {
	name := strings.Join(block.Labels, ".")
	switch {
	case block.Type == "resource":
		return Setting{Name: "the block of " + name, Resource: name}
	case block.Type == "variable" && argument == "type":
		return Setting{Name: "the optional default in the type of the variable " + name}
	case block.Type == "variable":
		return Setting{Name: "the default of the variable " + name}
	case block.Type == "locals" && argument != "":
		return Setting{Name: "the local value " + argument}
	case block.Type == "module" && argument != "":
		return Setting{Name: "the input " + argument + " of module." + name}
	case block.Type == "module":
		return Setting{Name: "the inputs of module." + name}
	default:
		return Setting{Name: strings.TrimSpace("the " + block.Type + " block " + name)}
	}
}

// argumentOn returns the one argument that has a part on a line, or "".
func argumentOn(body *hclsyntax.Body, line int) string {
	if body == nil {
		return ""
	}
	var names []string
	for name, written := range body.Attributes {
		if hasLine(written.SrcRange, line) {
			names = append(names, name)
		}
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

func hasLine(where hcl.Range, line int) bool {
	return where.Start.Line <= line && line <= where.End.Line
}
