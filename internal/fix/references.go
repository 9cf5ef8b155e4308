package fix

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/schema"
)

// referenceFor returns the reference that code should have in the place of a string, or "".
type referenceFor func(text string) string

// speller knows the references for an attribute's values at one site.
type speller func(field *schema.Field, text string) string

func (s speller) of(field *schema.Field) referenceFor {
	if field == nil {
		return nil
	}
	return func(text string) string { return s(field, text) }
}

// speller refers to no resource of the subject's own type, which is the only way that a cycle could start.
func (p *proposer) speller(site eval.Site) speller {
	return func(field *schema.Field, text string) string {
		targets := p.ID.Type.Attribute(field.Path).RefersTo
		if len(targets) == 0 || text == "" {
			return ""
		}
		referents := site.Referents()
		for _, target := range targets {
			typeName, attribute, _ := strings.Cut(target, ".")
			for _, referent := range referents {
				has := referent.Attributes.Get(attribute).Text()
				isIt := has == text || normalize.IsLink(has) && normalize.IsLink(text) && normalize.SameLink(has, text)
				if isIt && referent.Type == typeName && typeName != p.ID.Type.Name {
					return referent.Address + "." + attribute
				}
			}
		}
		return ""
	}
}

// reliesOnDefault returns a file of variables that is not in use and leaves a variable at its default, or "".
func reliesOnDefault(code *eval.Evaluation, variable string) (file string) {
	if variable == "" {
		return ""
	}
	inUse := eval.AutomaticVarFiles(code.Config)
	for _, assignment := range code.Assignments {
		inUse = append(inUse, filepath.Clean(assignment.File))
	}
	declared := code.Config.Root().Declarations().Variables
	_ = filepath.WalkDir(code.Config.Folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && path != code.Config.Folder && isAnothersFolder(path) {
			return fs.SkipDir // what cannot be read is nobody's file
		}
		if !strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".tfvars") || slices.Contains(inUse, path) {
			return nil
		}
		values, err := code.Config.Files.Assignments(path)
		if err == nil && values.Attributes[variable] == nil {
			for name := range values.Attributes {
				if declared[name] != nil {
					file = filepath.ToSlash(path)
					return fs.SkipAll
				}
			}
		}
		return nil
	})
	return file
}

// isAnothersFolder knows hidden folders, and those with code of their own.
func isAnothersFolder(folder string) bool {
	code, _ := filepath.Glob(filepath.Join(folder, "*.tf")) // an odd name matches nothing
	return strings.HasPrefix(filepath.Base(folder), ".") || len(code) > 0
}
