// Package assettypes ties Cloud Asset Inventory's types to the provider's, and knows which assets nobody made by hand.
package assettypes

import (
	"cmp"
	_ "embed"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Role says what an asset is to whoever manages a project.
type Role string

// Only a Resource or a Part can be a finding. The rest is counted, but for Bulk, which is not even listed.
const (
	Resource Role = "resource"
	// Part is one finding with its parent, if no state has that either.
	Part     Role = "part"
	Contents Role = "contents"
	Bulk     Role = "bulk"
	Setting  Role = "setting"
	// Untyped has no type in the provider, or no name in a project.
	Untyped Role = "untyped"
)

// IsValid reports whether it is one of the roles.
func (r Role) IsValid() bool {
	return slices.Contains([]Role{Resource, Part, Contents, Bulk, Setting, Untyped}, r)
}

// CanBeUnmanaged reports whether it is a finding that no state has such an asset.
func (r Role) CanBeUnmanaged() bool { return r == Resource || r == Part }

// The values of Row.Import that are no templates.
const (
	ByName   = "="
	NoImport = "-"
)

// Row is one form of an asset type's names. An asset type that has no Types has one row, with no form.
type Row struct {
	AssetType string
	Role      Role
	// Form starts with "projects/", and has * for each placeholder.
	Form string
	// Types are Terraform's. The first is the one to report and to write, and the others can manage the asset too.
	Types []string
	// Import is the template of the import id, in which $1 is the form's first placeholder.
	Import string
	// HasGrants is set if the first type has an _iam_member type.
	HasGrants bool

	segments []string
}

// String returns the row's line of the table.
func (r Row) String() string {
	columns := []string{r.AssetType, string(r.Role), r.Form, strings.Join(r.Types, ","), r.Import, ""}
	if r.HasGrants {
		columns[5] = "grants"
	}
	return strings.TrimRight(strings.Join(columns, "\t"), "\t")
}

// Type returns the Terraform type, or "".
func (r *Row) Type() string { return cmp.Or(r.Types...) }

// IsPart reports whether the row has that role.
func (r *Row) IsPart() bool { return r.Role == Part }

// GrantType returns the type as which a grant on such an asset is reported.
func (r *Row) GrantType() string { return r.Type() + "_iam_member" }

// Values returns what stands for the form's placeholders in a name, or nil if the name has another form.
func (r *Row) Values(name string) []string {
	if strings.Count(name, "/") != len(r.segments)-1 {
		return nil
	}
	var values []string
	for i, segment := range strings.Split(name, "/") {
		if r.segments[i] == "*" && segment != "" {
			values = append(values, segment)
		} else if r.segments[i] != segment {
			return nil
		}
	}
	return values
}

// ImportID returns the id by which the provider imports the asset of that name, or "" if it cannot.
func (r *Row) ImportID(name string) string {
	values := r.Values(name)
	switch {
	case r.Import == NoImport || values == nil:
		return ""
	case r.Import == ByName:
		return name
	default:
		return os.Expand(r.Import, func(number string) string {
			n, _ := strconv.Atoi(number) // a test checks the templates
			return values[n-1]
		})
	}
}

//go:embed table.tsv
var table string

// Rows returns the whole table. The caller must not change it.
var Rows = sync.OnceValue(func() []*Row {
	var rows []*Row
	for line := range strings.Lines(table) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		columns := append(strings.Split(strings.TrimSpace(line), "\t"), "", "", "", "")
		rows = append(rows, &Row{
			AssetType: columns[0],
			Role:      Role(columns[1]),
			Form:      columns[2],
			Types:     strings.FieldsFunc(columns[3], func(r rune) bool { return r == ',' }),
			Import:    columns[4],
			HasGrants: columns[5] != "",
			segments:  strings.Split(columns[2], "/"),
		})
	}
	return rows
})

// rowsUnder has the rows of each asset type, and of each service.
var rowsUnder = sync.OnceValue(func() map[string][]*Row {
	index := map[string][]*Row{}
	for _, row := range Rows() {
		service, _, _ := strings.Cut(row.AssetType, "/")
		index[service] = append(index[service], row)
		index[row.AssetType] = append(index[row.AssetType], row)
	}
	return index
})

// Find returns an asset's row, or nil. Compute files some regional and global resources under each other's asset
// types, so the name has the last word.
func Find(assetType, name string) *Row {
	service, _, _ := strings.Cut(assetType, "/")
	for _, key := range []string{assetType, service} {
		for _, row := range rowsUnder()[key] {
			if row.Values(name) != nil {
				return row
			}
		}
	}
	return nil
}

// Has reports whether resources or grants of a Terraform type can be found.
func Has(typeName string) bool {
	return slices.ContainsFunc(Rows(), func(row *Row) bool {
		isResource := row.Type() == typeName && row.Role.CanBeUnmanaged()
		isGrant := row.HasGrants && row.GrantType() == typeName
		return isResource || isGrant
	})
}
