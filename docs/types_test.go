package docs

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/catalog"
	"driftscan/internal/flatten"
	"driftscan/internal/normalize"
	"driftscan/internal/permissions"
	"driftscan/internal/services"
)

func code(names ...string) string { return "`" + strings.Join(names, "`, `") + "`" }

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

func typeIndex() string {
	table := "| Type | Read | Id |\n|---|---|---|\n"
	for _, t := range ownTypes() {
		when := "With `--all`"
		if t.Default {
			when = "Always"
		}
		table += fmt.Sprintf("| [`%s`](#%s) | %s | `%s` |\n", t.Name, t.Name, when, idForm(t))
	}
	return table
}

func grantIndex() string {
	table := "| Types | A member's id |\n|---|---|\n"
	for _, t := range services.All().Types() {
		if stem, isMember := strings.CutSuffix(t.Name, "_iam_member"); isMember {
			form := strings.Replace(idForm(t), "*", "ROLE MEMBER", 1)
			table += fmt.Sprintf("| `%s`, `%s_iam_binding`, `%s_iam_policy` | `%s` |\n", t.Name, stem, stem, form)
		}
	}
	return table
}

func typeSections() string {
	var sections []string
	for _, t := range ownTypes() {
		parts := []string{"### " + t.Name + "\n", riskTable(t), neverComparedTable(t), ruleTable(t.Rules)}
		sections = append(sections, slices.DeleteFunc(parts, func(part string) bool { return part == "" })...)
	}
	return strings.Join(sections, "\n")
}

func riskTable(t *catalog.Type) string {
	var rows string
	for _, risk := range t.Risks {
		rows += fmt.Sprintf("| %s | %s |\n", risk.Phrase, code(risk.Paths...))
	}
	return withHeader("| Risk | At |\n|---|---|\n", rows)
}

func neverComparedTable(t *catalog.Type) string {
	byReason := map[string][]string{}
	for path, reason := range flatten.NeverRead(t) {
		byReason[reason] = append(byReason[reason], path)
	}
	var rows string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		slices.Sort(byReason[reason])
		rows += fmt.Sprintf("| %s | %s |\n", code(byReason[reason]...), sentence(reason))
	}
	return withHeader("| Not compared | Why |\n|---|---|\n", rows)
}

func ruleTable(rules []normalize.Rule) string {
	var rows string
	for _, rule := range rules {
		where := "Every attribute"
		if len(rule.Paths) > 0 {
			where = code(rule.Paths...)
		}
		rows += fmt.Sprintf("| `%s` | %s | %s |\n", rule.Name, where, strings.ReplaceAll(rule.Why, "|", `\|`))
	}
	return withHeader("| Rule | At | Why |\n|---|---|---|\n", rows)
}

func withHeader(header, rows string) string {
	if rows == "" {
		return ""
	}
	return header + rows
}

func defaultAccess() []permissions.API { return permissions.For(services.All().Defaults().Types()) }

func fullAccess() []permissions.API { return permissions.For(services.All().Types()) }

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func permissionTable() string {
	cell := func(names []string) string {
		if len(names) == 0 {
			return ""
		}
		return code(names...)
	}
	table := "| API | Every scan | Also with `--all` |\n|---|---|---|\n"
	for _, api := range fullAccess() {
		added := without(api.Permissions, permissions.Names(defaultAccess()))
		table += fmt.Sprintf("| `%s` | %s | %s |\n", api.Name, cell(without(api.Permissions, added)), cell(added))
	}
	return table + "\nWith `--all`, these must be enabled: " + code(permissions.MustBeEnabled(fullAccess())...) + ".\n"
}

// roleLists returns the local values of the example role.
func roleLists() string {
	list := func(name string, items []string) string {
		return "  " + name + " = [\n    \"" + strings.Join(items, "\",\n    \"") + "\",\n  ]\n"
	}
	always := permissions.Names(defaultAccess())
	return "locals {\n" + strings.Join([]string{
		list("permissions", always),
		list("permissions_for_all", without(permissions.Names(fullAccess()), always)),
		list("apis_for_all", permissions.MustBeEnabled(fullAccess())),
	}, "\n") + "}\n"
}
