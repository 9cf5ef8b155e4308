// Command assettable makes the table that ties Cloud Asset Inventory's types to the provider's.
//
//	go run ./tools/assettable PROVIDER_SOURCE NAME_FORMATS > table.tsv && mv table.tsv internal/types/assettypes/
//
// PROVIDER_SOURCE is a checkout of hashicorp/terraform-provider-google, last at v7.45.0. The tool reads its
// *_meta.yaml files, and the import ids in its manual. NAME_FORMATS has Google's documented names, one
// {"resourceType", "nameFormats"} to a line, as GoogleCloudPlatform/k8s-config-connector keeps them in
// docs/ai/metadata.
//
// decisions.txt says which asset types are parts, contents or settings. Any other that the provider knows becomes a
// resource, so read the table's diff. `make e2e` has the provider take each row's import id.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"driftscan/internal/types/assettypes"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "assettable:", err)
		os.Exit(1)
	}
}

func run(arguments []string) error {
	if len(arguments) != 2 {
		return errors.New("give the folder of the provider's source, and the file of the names' formats")
	}
	types, typesErr := readProvider(arguments[0])
	assets, assetsErr := readFormats(arguments[1])
	decided, decisionsErr := parseDecisions(decisionsText)
	if err := errors.Join(typesErr, assetsErr, decisionsErr); err != nil {
		return err
	}
	rows, err := join(assets, types, decided)
	if err != nil {
		return err
	}
	fmt.Println("# Made by tools/assettable. Columns: asset type, role, name, types, import id, has grants.")
	for _, row := range rows {
		fmt.Println(row)
	}
	return nil
}

// join returns a row for each form that has a type, and one for each other asset type.
func join(assets []assetType, types []providerType, decided decisions) ([]assettypes.Row, error) {
	var rows []assettypes.Row
	var problems []error
	for _, asset := range assets {
		role, before := decided.roles[asset.name], len(rows)
		for _, form := range asset.forms {
			row := assettypes.Row{AssetType: asset.name, Role: role, Form: form}
			if role != assettypes.Setting && decided.fill(&row, types) {
				rows = append(rows, row)
			}
		}
		if len(rows) > before {
			continue
		}
		isKnown := slices.ContainsFunc(types, func(t providerType) bool { return t.assetType == asset.name })
		if role == "" && isKnown && len(asset.forms) > 0 {
			problems = append(problems, fmt.Errorf("%s fits no import id: decide it in decisions.txt", asset.name))
		}
		if role == "" {
			role = assettypes.Untyped
		}
		rows = append(rows, assettypes.Row{AssetType: asset.name, Role: role})
	}
	return rows, errors.Join(problems...)
}

// fill finds the types for a row's form, and reports whether there are any.
func (d decisions) fill(row *assettypes.Row, types []providerType) bool {
	for _, t := range types {
		if t.imports(row.AssetType, row.Form) {
			row.Types, row.Import = append(row.Types, t.name), assettypes.ByName
		}
	}
	slices.SortFunc(row.Types, d.plainestFirst)
	for _, chosen := range d.types[row.AssetType] {
		if strings.Contains(row.Form, chosen.fragment) {
			others := slices.DeleteFunc(row.Types, func(name string) bool { return name == chosen.name })
			row.Types, row.Import = append([]string{chosen.name}, others...), chosen.importID
		}
	}
	if len(row.Types) == 0 {
		return false
	}
	row.Types = append(row.Types, d.also[row.AssetType]...)
	if row.Role == "" {
		row.Role = assettypes.Resource
	}
	hasGrants := func(t providerType) bool { return t.name == row.Types[0] && t.hasGrants }
	row.HasGrants = slices.ContainsFunc(types, hasGrants) && !d.noGrants[row.AssetType]
	return true
}
