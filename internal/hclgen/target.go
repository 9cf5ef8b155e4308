package hclgen

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/base/textio"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Target is the module that the code is to join. Its zero value, with a provider, is a new one.
type Target struct {
	Provider schema.Provider
	// Taken has the addresses in use, those of variables ("var.NAME") too.
	Taken map[string]bool
	// Files has the names of the folder's files.
	Files             []string
	HasTerraformBlock bool

	imports   map[string]bool
	gitignore string
	// locals has the folder's local values, with the text of those that are plain strings.
	locals map[string]string
	// hasCode is set if the folder has any Terraform file.
	hasCode            bool
	providerHasProject bool
}

// Inspect finds out what new code must not collide with, in a folder that may not exist yet and in the states.
func Inspect(folder string, states []*tfstate.State, provider schema.Provider) (Target, error) {
	target := Target{Provider: provider, Taken: map[string]bool{}}
	for _, state := range states {
		for _, instance := range state.Instances {
			target.Taken[tfstate.BlockAddress(instance.Address)] = true
		}
		for _, other := range state.Unsupported {
			target.Taken[tfstate.BlockAddress(other.Address)] = true
		}
	}
	module, err := tfconfig.LoadModule(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return target, nil
	} else if err != nil {
		return Target{}, err
	}
	for address := range module.Blocks {
		target.Taken[address] = true
	}
	target.Files, target.HasTerraformBlock = module.Files, module.HasTerraformBlock
	target.locals, target.hasCode = module.Locals, module.HasCode
	target.providerHasProject = module.ProviderHasProject
	target.imports = map[string]bool{}
	for _, id := range module.Imports {
		target.imports[id] = true
	}
	const maxGitignoreSize = 1 << 20
	rules, _ := textio.ReadFile(filepath.Join(folder, ".gitignore"), maxGitignoreSize) // unreadable, it covers nothing
	target.gitignore = string(rules)
	return target, nil
}

// AlreadyImported is why a resource that the folder Imports is not written.
const AlreadyImported = "named by an import block in --out"

// Imports reports whether one of the folder's import blocks has an id, as after an earlier run.
func (t Target) Imports(importID string) bool { return t.imports[importID] }

// WhyNot says why a resource cannot join the module, or returns "".
func (t Target) WhyNot(id catalog.ID) string {
	switch {
	case t.Imports(id.ImportID()), t.Imports(ImportID(id, t.Provider)):
		return AlreadyImported
	case t.Provider.Schema(id.Type.Name) == nil:
		return fmt.Sprintf("provider %d has no %s (see --provider-version)", t.Provider.Major, id.Type.Name)
	default:
		return ""
	}
}

// HasBlockLike reports whether an address of one of the objects' types is taken.
func (t Target) HasBlockLike(objects []catalog.Object) bool {
	types := map[string]bool{}
	for address := range t.Taken {
		name, _, _ := strings.Cut(address, ".")
		types[name] = true
	}
	return slices.ContainsFunc(objects, func(o catalog.Object) bool { return types[o.ID.Type.Name] })
}

// gitIgnores reports whether the folder's .gitignore covers a file in that folder.
func (t Target) gitIgnores(name string) bool {
	covered := false
	for line := range strings.Lines(t.gitignore) {
		pattern, negated := strings.CutPrefix(strings.TrimRight(line, " \r\n"), "!")
		matches, _ := path.Match(strings.TrimPrefix(strings.TrimPrefix(pattern, "**/"), "/"), name)
		if matches {
			covered = !negated
		}
	}
	return covered
}
