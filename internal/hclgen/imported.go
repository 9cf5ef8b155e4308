package hclgen

import (
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Imported is all that code needs to adopt a resource whose type has no reader.
type Imported struct {
	ID       catalog.ID
	ImportID string
	// Risk, if set, is marked in the code.
	Risk string
	// Arguments plan no change to the live resource, once the paths in Ignored are in ignore_changes.
	Arguments value.Value
	Ignored   []catalog.Remark
	// Schema is the running provider's, and Live all that it has read.
	Schema *schema.Field
	Live   value.Value
}

func importedDraft(imported *Imported, name string, provider schema.Provider) *draft {
	d := &draft{name: name, live: imported.Live, importID: imported.ImportID}
	d.Draft = catalog.Draft{
		Object: imported.object(), Provider: provider, Schema: imported.Schema,
		Values: imported.Arguments, Ignored: slices.Clone(imported.Ignored),
	}
	d.markRisk(imported.Risk)
	return d
}

func (i *Imported) object() catalog.Object { return catalog.Object{ID: i.ID, Data: i.Live} }

var generatedName = regexp.MustCompile(`^[0-9a-f-]*[0-9][0-9a-f-]*$`)

// importedLabel names a block after its resource, or a grant's after its resource, role and member.
func importedLabel(o catalog.Object) string {
	path, grant, isGrant := strings.Cut(o.ID.Name, " ")
	name := resource.LastSegment(path)
	if isGrant {
		role, member, _ := strings.Cut(grant, " ")
		member, _, _ = strings.Cut(member[strings.IndexByte(member, ':')+1:], "@")
		return strings.Join([]string{name, role[strings.LastIndexAny(role, "./")+1:], member}, " ")
	}
	for _, attribute := range []string{"display_name", "name"} {
		if given := o.Data.Get(attribute).Text(); generatedName.MatchString(name) && given != "" {
			return resource.LastSegment(given)
		}
	}
	return name
}
