package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"driftscan/internal/types/assettypes"
)

//go:embed decisions.txt
var decisionsText string

// decisions are by asset type, but for older.
type decisions struct {
	roles    map[string]assettypes.Role
	types    map[string][]chosenType
	also     map[string][]string
	noGrants map[string]bool
	older    map[string]bool
}

type chosenType struct{ fragment, name, importID string }

func parseDecisions(text string) (decisions, error) {
	d := decisions{
		roles: map[string]assettypes.Role{}, types: map[string][]chosenType{}, also: map[string][]string{},
		noGrants: map[string]bool{}, older: map[string]bool{},
	}
	inFull := func(short string) string { return strings.Replace(short, "/", ".googleapis.com/", 1) }
	for line := range strings.Lines(strings.ReplaceAll(text, "\n  ", " ")) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "type" && len(words) == 5:
			asset, importID := inFull(words[1]), strings.ReplaceAll(words[4], "+", " ")
			d.types[asset] = append(d.types[asset], chosenType{words[2], "google_" + words[3], importID})
		case words[0] == "also" && len(words) == 3:
			d.also[inFull(words[1])] = append(d.also[inFull(words[1])], "google_"+words[2])
		case words[0] == "older" && len(words) == 2:
			d.older["google_"+words[1]] = true
		case words[0] == "no-grants" && len(words) == 2:
			d.noGrants[inFull(words[1])] = true
		case assettypes.Role(words[0]).IsValid():
			for _, short := range words[1:] {
				d.roles[inFull(short)] = assettypes.Role(words[0])
			}
		default:
			return d, fmt.Errorf("decisions.txt: %q is no decision", strings.TrimSpace(line))
		}
	}
	return d, nil
}

// plainestFirst orders the types of one form. A longer name is that of a variant, such as "_with_rules".
func (d decisions) plainestFirst(a, b string) int {
	rank := func(name string) int {
		if d.older[name] {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
