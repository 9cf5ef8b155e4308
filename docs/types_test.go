package docs

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/types/assettypes"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/permissions"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

func code(names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// ownTypes leaves out the grants' types, which are all alike.
func ownTypes() []*catalog.Type {
	return slices.DeleteFunc(services.All().Types(), (*catalog.Type).IsGrant)
}

// idForm returns the form of a type's ids, with a word in capitals for each part.
func idForm(t *catalog.Type) string {
	return placeholder.ReplaceAllStringFunc(cmp.Or(t.Identity.Report, t.Identity.Path), func(found string) string {
		return strings.ToUpper(strings.Trim(found, "{.}"))
	})
}

var placeholder = regexp.MustCompile(`\{[^}]+\}`)

// row returns one line of a table.
func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func header(titles ...string) string {
	return row(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

func typeIndex(isDefault bool) string {
	table := header("Type", "Id")
	for _, t := range ownTypes() {
		if t.Default == isDefault {
			table += row(code(t.Name), code(idForm(t)))
		}
	}
	return table
}

func grantIndex() string {
	table := header("Types", "RESOURCE")
	for _, t := range services.All().Types() {
		stem, isMember := strings.CutSuffix(t.Name, "_iam_member")
		if isMember {
			holder := strings.TrimSuffix(idForm(t), " *")
			table += row(code(stem+"_iam_*"), code(holder))
		}
	}
	return table
}

// neverReadInAny returns the attributes that every type has, and none compares.
func neverReadInAny() []string {
	paths := slices.Sorted(maps.Keys(neverRead(ownTypes()[0])))
	for _, t := range ownTypes() {
		reasons := neverRead(t)
		paths = slices.DeleteFunc(paths, func(path string) bool { return reasons[path] == "" })
	}
	return paths
}

func neverComparedTable() string {
	everywhere := neverReadInAny()
	const steers = "It only steers the provider"
	reasons := []string{steers}
	places := map[string][]string{steers: {"every type's " + code(append([]string{"timeouts"}, everywhere...)...)}}
	for _, t := range ownTypes() {
		byReason := map[string][]string{}
		for path, reason := range neverRead(t) {
			if !slices.Contains(everywhere, path) {
				byReason[sentence(reason)] = append(byReason[sentence(reason)], path)
			}
		}
		for _, reason := range slices.Sorted(maps.Keys(byReason)) {
			reasons = append(reasons, without([]string{reason}, reasons)...)
			places[reason] = append(places[reason], code(t.Name)+": "+code(abbreviated(t, byReason[reason])...))
		}
	}
	table := header("Why", "Attributes")
	for _, reason := range reasons {
		table += row(reason, strings.Join(places[reason], "; "))
	}
	return table
}

// abbreviated writes paths that end alike as one "*.BLOCK.NAME", if no other attribute of the type ends so.
func abbreviated(t *catalog.Type, paths []string) []string {
	byEnding := map[string][]string{}
	t.Schema().Walk(func(field *schema.Field) bool {
		ending := lastTwoSteps.FindString(field.Path)
		byEnding[ending] = append(byEnding[ending], field.Path)
		return true
	})
	var short []string
	for _, path := range paths {
		ending := lastTwoSteps.FindString(path)
		alike := byEnding[ending]
		if len(alike) > 1 && len(without(alike, paths)) == 0 {
			path = "*" + ending
		}
		short = append(short, path)
	}
	slices.Sort(short)
	return slices.Compact(short)
}

var lastTwoSteps = regexp.MustCompile(`\.\w+\.\w+$`)

// entry is a risk, with every type that has it.
type entry struct {
	// cells say what it is. Types share an entry if these are equal.
	cells        []string
	types, paths []string
}

type entries []*entry

func (all *entries) add(t *catalog.Type, paths []string, cells ...string) {
	i := slices.IndexFunc(*all, func(e *entry) bool { return slices.Equal(e.cells, cells) })
	if i < 0 {
		i = len(*all)
		*all = append(*all, &entry{cells: cells})
	}
	e := (*all)[i]
	e.types = append(e.types, without([]string{t.Name}, e.types)...)
	e.paths = append(e.paths, without(paths, e.paths)...)
}

// rows keeps the entries of the same types together, and names those types once.
func (all entries) rows() string {
	var typeCells []string
	byTypes := map[string]entries{}
	for _, e := range all {
		cell := e.typeCell()
		if byTypes[cell] == nil {
			typeCells = append(typeCells, cell)
		}
		byTypes[cell] = append(byTypes[cell], e)
	}
	var rows string
	for _, cell := range typeCells {
		for _, e := range byTypes[cell] {
			rows += row(slices.Concat([]string{cell}, e.cells, []string{code(e.paths...)})...)
			cell = ""
		}
	}
	return rows
}

func (e *entry) typeCell() string {
	const mostNamed = 8
	switch {
	case len(e.types) == len(ownTypes()):
		return "Every type"
	case len(e.types) > mostNamed:
		return fmt.Sprintf("%d types", len(e.types))
	default:
		return code(e.types...)
	}
}

func riskTable() string {
	var risks entries
	for _, t := range ownTypes() {
		for _, risk := range t.Risks {
			risks.add(t, risk.Paths, risk.Phrase)
		}
	}
	return header("Types", "Risk", "At") + risks.rows()
}

func defaultAccess() []permissions.API { return permissions.For(services.All().Defaults().Types()) }

func fullAccess() []permissions.API { return permissions.For(services.All().Types()) }

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func requiredAPIs() string {
	return "With `--all`, these APIs must be enabled: " + code(permissions.MustBeEnabled(fullAccess())...) + ".\n"
}

// roleLists returns the local values of the example role.
func roleLists() string {
	list := func(name string, items []string) string {
		return "  " + name + " = [\n    \"" + strings.Join(items, "\",\n    \"") + "\",\n  ]\n"
	}
	always := permissionsOf(defaultAccess())
	isAbove := func(t *catalog.Type) bool { return !t.CanBeIn("a-project") }
	inProject := permissionsOf(permissions.For(slices.DeleteFunc(services.All().Types(), isAbove)))
	return "locals {\n" + strings.Join([]string{
		list("permissions", always),
		list("permissions_for_all", without(inProject, always)),
		list("permissions_above_projects", without(permissionsOf(fullAccess()), inProject)),
		list("permissions_for_discover", permissions.ToDiscover.Permissions),
		list("apis_for_all", permissions.MustBeEnabled(fullAccess())),
	}, "\n") + "}\n"
}

func discoverCoverage() string {
	resources, grants, assets := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, row := range assettypes.Rows() {
		assets[row.AssetType] = true
		if row.Role.CanBeUnmanaged() && services.All().Find(row.Type()) == nil {
			resources[row.Type()] = true
		}
		if row.HasGrants && services.All().Find(row.GrantType()) == nil {
			grants[row.GrantType()] = true
		}
	}
	const text = "Beyond the readers' types, it finds resources of %d types, and grants on %d. " +
		"It knows %d asset types.\n"
	return fmt.Sprintf(text, len(resources), len(grants), len(assets))
}

// neverRead maps a type's settable attributes that are never compared to the reason.
func neverRead(t *catalog.Type) map[string]string {
	reasons := map[string]string{}
	t.Schema().Walk(func(field *schema.Field) bool {
		attribute := t.Attribute(field.Path)
		if attribute.Never != "" && field.Settable() {
			reasons[field.Path] = attribute.Never
		}
		return attribute.Never == "" && attribute.Holds == ""
	})
	return reasons
}

func permissionsOf(apis []permissions.API) []string {
	var names []string
	for _, api := range apis {
		names = append(names, api.Permissions...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
